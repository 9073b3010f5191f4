#pragma once

#include "io/bd-archive.h"
#include "io/bd-input.h"

/* A file that may hold symbols: one on disk, or a member of an archive. It need not exist. */
typedef struct
{
  char *path;
  char *full_path;   /* goes on into the archive, if @path is one */
  char *label;       /* the same as valid UTF-8, for people to read */
  gboolean is_given; /* it lies in a place that the user named */

  /* private */
  BdArchive *archive;
  guint position;
} BdSymbolFile;

BdSymbolFile *bd_symbol_file_new (const char *path, gboolean is_given);
BdSymbolFile *bd_symbol_file_ref (const BdSymbolFile *self);
void bd_symbol_file_unref (BdSymbolFile *self);

/* Returns an empty array of BdSymbolFile. */
GPtrArray *bd_symbol_files_new (void);

/* Returns a new read-only descriptor, or -1. Profiles name any path they like, so all but regular
 * files count as absent (G_IO_ERROR_NOT_FOUND). A member is unpacked to a file without a name.
 */
int bd_symbol_file_open (const BdSymbolFile *self, GError **error);

/* Returns the file's content, decompressed and as UTF-8. */
BdInput *bd_symbol_file_read (const BdSymbolFile *self, GCancellable *cancellable, GError **error);

/* Maps the file into memory, decoded as by bd_symbol_file_read(). @text is valid as long as the
 * result. */
GBytes *bd_symbol_file_map (const BdSymbolFile *self, BdSlice *text, GError **error);

/* Returns the BdSymbolFiles of a zip or tar file that the user gave, or NULL if it is neither. */
GPtrArray *bd_symbol_archive_list (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSymbolFile, bd_symbol_file_unref)
