#pragma once

#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"
#include "symbols/elf/bd-elf-file.h"

/* The ELF files of one library. Both have the recorded build id, if one was recorded. If none
 * was, the binary has passed the checks of bd-trust.h.
 */
typedef struct
{
  BdElfFile *binary; /* has the segments and `.eh_frame`; may be NULL */
  BdElfFile *debug;  /* a separate debug file; NULL if none was found or the binary has DWARF */
  BdDiagnostic *refusal;
} BdElfFiles;

/* Looks in the places of @search, beside the profile, at the recorded path, in the system's debug
 * folder, in perf's build-id cache and, if it is on, through debuginfod. The result is the caller's
 * own.
 */
BdElfFiles
bd_elf_files_find (BdSymbolSearch *search, const BdLibraryId *id, GCancellable *cancellable);

void bd_elf_files_clear (BdElfFiles *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdElfFiles, bd_elf_files_clear)
