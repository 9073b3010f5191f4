#pragma once

#include "formats/common/bd-mappings.h"
#include "profile/bd-builder.h"
#include "symbols/bd-evidence.h"
#include "symbols/bd-symbol-search.h"

/* The reader of jitdump files, in which a JIT compiler says when it put which code where. */

/* A JIT compiler announces its `jit-PID.dump` by mapping it. */
gboolean bd_jitdump_is_path (BdSlice path);

/* Finds the file that @announcement maps and that fits @evidence, and adds its code to @mappings.
 * @clock is the recording's. What goes wrong costs only names, and becomes a warning.
 */
void bd_jitdump_load (const BdMapping *announcement,
                      const BdEvidence *evidence,
                      BdClock clock,
                      BdSymbolSearch *search,
                      BdBuilder *builder,
                      BdMappings *mappings);
