#pragma once

#include <gelf.h>

#include "symbols/bd-symbol-match.h"

/* An ELF file in memory. It holds no descriptor. Like all of libelf, it is for one thread at a
 * time.
 */
typedef struct
{
  Elf *elf;
  char *build_id; /* lower-case hex digits; empty if it has none */
  BdSymbolFile *file;

  /* private */
  gboolean is_mapped;
  gpointer image;
  GSList *inflated; /* the bytes of sections */
} BdElfFile;

/* libelf needs this before its first use. bd_elf_file_open() does it by itself. */
void bd_elf_start_library (void);

/* A file that is no ELF file at all fails with BD_ERROR_UNKNOWN_FORMAT. */
BdElfFile *bd_elf_file_open (const BdSymbolFile *file, GError **error);

/* Unpacks the DWARF sections that are compressed with zlib, three times as fast as libdw would. One
 * that cannot be is left as it is.
 */
void bd_elf_file_inflate_dwarf (BdElfFile *self);

/* Lets go of the parts of the file that have been read. They come back if they are used again.
 * @self may be NULL.
 */
void bd_elf_file_drop_pages (const BdElfFile *self);

/* Returns the symbols that are packed into `.gnu_debugdata` (MiniDebugInfo), or NULL. */
BdElfFile *bd_elf_file_open_embedded (const BdElfFile *self);
void bd_elf_file_free (BdElfFile *self);

/* Returns NULL for a section that is missing or that has no bytes in this file. */
Elf_Scn *bd_elf_file_find_section (const BdElfFile *self, const char *name);

/* Tells a binary from a separate debug file, which keeps its addresses but not its offsets. */
gboolean bd_elf_file_has_code (const BdElfFile *self);
gboolean bd_elf_file_has_dwarf (const BdElfFile *self);

/* Returns the address of the first loaded segment, to which BD_ADDRESS_RELATIVE counts. */
guint64 bd_elf_file_get_base (const BdElfFile *self);

/* Converts a file offset through the loaded segment that holds it. Returns FALSE if none does. */
gboolean bd_elf_file_convert_offset (const BdElfFile *self, guint64 offset, guint64 *address);

/* Tells whether one loaded segment, rounded to whole pages, covers these bytes of the file. */
gboolean bd_elf_file_has_pages (const BdElfFile *self, guint64 offset, guint64 size_bytes);

/* Returns what Breakpad and Firefox use as the build id of a file that has none, or NULL. */
char *bd_elf_file_dup_text_hash (const BdElfFile *self);

/* Returns @bytes as lower-case hex digits. */
char *bd_elf_format_id (const guint8 *bytes, gsize n_bytes);

/* Offers the functions in the symbol tables of @file, whose names live as long as it does. */
void bd_elf_symbols_offer (const BdElfFile *file, BdSymbolMatch *match);

/* Gives names such as "memcpy@plt" to the unnamed addresses in the stubs of an x86-64 @binary. */
void bd_elf_symbols_name_stubs (const BdElfFile *binary, BdLookup *lookup);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdElfFile, bd_elf_file_free)
