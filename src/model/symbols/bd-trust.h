#pragma once

#include "symbols/bd-evidence.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"
#include "symbols/elf/bd-elf-file.h"

/* Decides whether a file that was found by its name alone is the one that a recording means. The
 * wrong one would give believable names, so the recording's evidence and its own file's times are
 * held against the file. Files that the user pointed to are not asked where they come from.
 */

/* For a binary of library @id, which has no build id. One that fails adds to @refusal. */
gboolean bd_trust_check_binary (const BdSymbolSearch *search,
                                const BdLibraryId *id,
                                const BdElfFile *binary,
                                BdDiagnostic **refusal);

/* Tells whether the evidence shows that @file is the very one that was mapped, and is unchanged. */
gboolean
bd_trust_is_proven (const BdSymbolSearch *search, const BdLibraryId *id, const BdSymbolFile *file);

/* Returns text that is the same for two recordings only if these checks treat all files alike. */
char *bd_trust_dup_key (const BdSymbolSearch *search, const BdLibraryId *id);

/* Returns the files that may be the perf map or the jitdump which process @pid wrote at
 * @recorded_path: those of its name in the places and beside the profile, and then the path itself.
 * The ones that fail are left out, and add to @refusal. */
GPtrArray *bd_trust_list_jit_files (BdSymbolSearch *search,
                                    const BdEvidence *evidence,
                                    guint32 pid,
                                    const char *recorded_path,
                                    BdDiagnostic **refusal);
