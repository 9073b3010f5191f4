#pragma once

#include "symbols/bd-evidence.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"
#include "symbols/elf/bd-elf-file.h"

/* Decides whether a file that was found by its name alone is the one that a recording means. The
 * wrong one would give believable names, so the recording's evidence and its own file's times are
 * held against the file. Files that the user pointed to are not asked where they come from.
 */

typedef enum
{
  BD_DOUBT_NONE,
  BD_DOUBT_NEWER,       /* it was written after the recording */
  BD_DOUBT_OLDER,       /* it was last written before its process started */
  BD_DOUBT_OTHER_FILE,  /* it has taken the place of the file that was mapped */
  BD_DOUBT_OTHER_OWNER, /* anyone can leave a file in /tmp */
  BD_DOUBT_OTHER_SIZE,
} BdDoubt;

/* For a binary of library @id, which has no build id. The first needs only the file's status. */
BdDoubt bd_trust_check_binary (const BdSymbolSearch *search,
                               const BdLibraryId *id,
                               const BdSymbolFile *file);
BdDoubt bd_trust_check_segments (const BdLibraryId *id, const BdElfFile *file);

/* Tells whether the evidence shows that @file is the very one that was mapped, and is unchanged. */
gboolean
bd_trust_is_proven (const BdSymbolSearch *search, const BdLibraryId *id, const BdSymbolFile *file);

/* Returns text that is the same for two recordings only if these checks treat all files alike. */
char *bd_trust_dup_key (const BdSymbolSearch *search, const BdLibraryId *id);

/* For a perf map or a jitdump, which process @pid wrote at @recorded_path. */
BdDoubt bd_trust_check_jit_file (const BdSymbolSearch *search,
                                 const BdEvidence *evidence,
                                 guint32 pid,
                                 const char *recorded_path,
                                 const BdSymbolFile *file);

/* Says why @file was refused, and what the remedy is. */
void bd_refusal_add_doubt (BdRefusal *refusal, const BdSymbolFile *file, BdDoubt doubt);
