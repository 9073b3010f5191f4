#pragma once

#include <glib.h>
#include <sys/stat.h>

/* What was at a path at one moment. Take it before the file is read, so that no change can fall
 * between the reading and the start of a watch. Immutable and reference-counted.
 */
typedef struct
{
  char *path;
  gint64 taken_us;    /* on the monotonic clock */
  struct stat status; /* for a member, its archive's; all zeros for standard input */
} BdFileVersion;

BdFileVersion *bd_file_version_new (const char *path);
BdFileVersion *bd_file_version_ref (BdFileVersion *self);
void bd_file_version_unref (BdFileVersion *self);

/* Tells when a file has been written again or replaced. Main thread only. */
typedef struct _BdFileWatch BdFileWatch;

typedef void (*BdFileWatchFunc) (gpointer owner);

/* @changed is called once the writer has finished, each time. It is never called for standard
 * input, a pipe or a file that is only deleted.
 */
BdFileWatch *
bd_file_watch_new (const BdFileVersion *version, BdFileWatchFunc changed, gpointer owner);
void bd_file_watch_free (BdFileWatch *self);

/* Tells whether the file has changed since its version, or since the last change that was told. */
gboolean bd_file_watch_take_change (BdFileWatch *self);
