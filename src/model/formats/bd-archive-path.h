#pragma once

#include "formats/bd-members.h"

/* Paths that go on into an archive as into a folder, as "runs.zip/old" and "runs.zip/old/1.json"
 * do. Whatever takes a path takes a member too.
 */

/* The last few archives that a session opened, so that their members load without a second survey.
 * An archive from a pipe always stays, since it cannot be read again. Reference-counted, and safe
 * from any thread.
 */
typedef struct BdOpenArchives BdOpenArchives;

BdOpenArchives *bd_open_archives_new (void);
BdOpenArchives *bd_open_archives_ref (BdOpenArchives *self);
void bd_open_archives_unref (BdOpenArchives *self);

/* What a path leads to. */
typedef struct
{
  BdByteSource *source; /* decoded, for a file that is no archive; then the others are NULL */

  char *archive_path;
  GPtrArray *profiles; /* the BdMembers at or below the path: at least one */
  GPtrArray *others;   /* those that are no profiles */
  GPtrArray *members;  /* all of the archive, which the other two lists borrow from */
} BdArchivePath;

/* @path may be "-". An error does not name it. Clear @self even after a failure. */
gboolean bd_archive_path_open (BdArchivePath *self,
                               BdOpenArchives *archives,
                               const char *path,
                               GCancellable *cancellable,
                               GError **error);

/* Like bd_archive_path_open(), but it gives no source, and leaves a pipe's bytes to the next who
 * opens it.
 */
gboolean bd_archive_path_look (BdArchivePath *self,
                               BdOpenArchives *archives,
                               const char *path,
                               GError **error);

void bd_archive_path_clear (BdArchivePath *self);

/* Returns the path of one of the members. Free it with g_free(). */
char *bd_archive_path_dup_path (const BdArchivePath *self, const BdMember *member);

/* Returns the decoded content of the only profile here. Several are a BD_ERROR_BAD_QUERY that lists
 * them.
 */
BdByteSource *bd_archive_path_steal_source (BdArchivePath *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdOpenArchives, bd_open_archives_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdArchivePath, bd_archive_path_clear)
