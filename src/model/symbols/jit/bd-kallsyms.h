#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"
#include "symbols/jit/bd-runtime-code.h"

/* kallsyms is the Linux kernel's list of its symbols and their addresses. */

/* Names run-time addresses of the kernel from a kallsyms copy: one in the places or beside the
 * profile, the one in perf's cache, or that of the running kernel if it has the recorded build id.
 * @anchor may be NULL. Returns the file, or NULL if none was usable.
 *
 * @id is the kernel's. With a @module, such as "[ext4]", only that module's symbols give names.
 */
BdSymbolFile *bd_kallsyms_look_up (BdSymbolSearch *search,
                                   const BdLibraryId *id,
                                   const char *module,
                                   const BdKernelAnchor *anchor,
                                   BdLookup *lookup,
                                   BdRefusal *refusal);
