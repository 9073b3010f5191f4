#pragma once

#include "io/bd-byte-source.h"

/* A zip or tar file. Nothing is ever unpacked under a name. Immutable and reference-counted. */
typedef struct BdArchive BdArchive;

/* Looks at the start of *@source, which is decoded. For an archive it takes the source and sets
 * @archive; otherwise *@source is replaced by one that starts from the beginning again. Compressed
 * or piped archives are spooled to an unlinked temporary file, under the limit on unpacking.
 */
gboolean bd_archive_detect (BdByteSource **source,
                            BdArchive **archive,
                            GCancellable *cancellable,
                            GError **error);
BdArchive *bd_archive_ref (BdArchive *self);
void bd_archive_unref (BdArchive *self);

typedef struct
{
  guint position;
  const char *name; /* relative UTF-8 with “/” between its parts, none of them “.” or “..” */
  guint64 size_bytes;
} BdArchiveEntry;

/* Takes @content, and frees it before it returns. */
typedef gboolean (*BdArchiveFunc) (const BdArchiveEntry *entry,
                                   BdByteSource *content,
                                   gpointer user_data,
                                   GError **error);

/* Visits the regular files, less what file managers leave behind, until @func fails. */
gboolean
bd_archive_foreach (BdArchive *self, BdArchiveFunc func, gpointer user_data, GError **error);

/* The source keeps the archive alive. */
BdByteSource *bd_archive_open_entry (BdArchive *self, guint position, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdArchive, bd_archive_unref)
