#pragma once

#include "profile/bd-builder.h"
#include "symbols/bd-lookup.h"

/* Code that lies in no file: the kernel's, and a JIT compiler's. An importer leaves it for
 * symbolication as frames with BD_ADDRESS_ABSOLUTE, whose functions have BD_FUNCTION_UNRESOLVED and
 * one of the libraries below. Code in a file has BD_ADDRESS_FILE_OFFSET or BD_ADDRESS_RELATIVE.
 */

#define BD_KERNEL_LIBRARY_NAME "[kernel.kallsyms]"
#define BD_JIT_LIBRARY_NAME "[jit]"

/* @build_id may be empty. */
BdLibraryIndex bd_runtime_code_add_kernel (BdBuilder *builder, const char *build_id);

/* Returns `[snd_hda]` for `/lib/modules/snd-hda.ko.xz`, as `perf report` names it, or NULL if the
 * mapping at @path is no module of the kernel. Free the result with g_free().
 */
char *bd_runtime_code_dup_module_name (const char *path);

/* Its debug name is the kernel's, since the kernel's list of symbols serves its modules too. */
BdLibraryIndex bd_runtime_code_add_module (BdBuilder *builder,
                                           const char *name,
                                           const char *path,
                                           const char *build_id);

/* The anonymous code of one process, which its `perf-PID.map` names. */
BdLibraryIndex bd_runtime_code_add_jit (BdBuilder *builder, guint32 pid, BdStringId evidence);

/* Names run-time addresses from the `perf-PID.map` in which a JIT compiler lists its code, at the
 * path of @id. Where it reused an address, the last line wins.
 */
BdSymbolFile *bd_perf_map_look_up (BdSymbolSearch *search, const BdLibraryId *id, BdLookup *lookup);

/* Names run-time addresses from kallsyms, the kernel's list of its symbols: a copy in the places or
 * beside the profile, the one in perf's cache, or that of the running kernel if it has the recorded
 * build id.
 *
 * @id is the kernel's, and @anchor may be NULL. With a @module, such as "[ext4]", only that
 * module's symbols give names.
 */
BdSymbolFile *bd_kallsyms_look_up (BdSymbolSearch *search,
                                   const BdLibraryId *id,
                                   const char *module,
                                   const BdKernelAnchor *anchor,
                                   BdLookup *lookup);
