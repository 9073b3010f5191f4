#pragma once

#include <glib-object.h>
#include <sys/stat.h>

/* What was at a path at one moment, and whether the file has been written again or replaced since.
 * Take it before the file is read, so that no change can fall between the reading and the start of
 * the watch. A worker may make one; all else belongs to the main thread.
 *
 * Signal: changed (), each time that a writer has finished. It never comes for standard input, a
 * pipe or a file that is only deleted.
 */
#define BD_TYPE_FILE_VERSION (bd_file_version_get_type ())
G_DECLARE_FINAL_TYPE (BdFileVersion, bd_file_version, BD, FILE_VERSION, GObject)

struct _BdFileVersion
{
  GObject parent_instance;

  char *path;
  gint64 taken_us;      /* on the monotonic clock */
  gboolean has_changed; /* whoever has dealt with a change clears this */

  struct stat seen; /* for a member, its archive's; all zeros for standard input */
  GSList *monitors;
};

BdFileVersion *bd_file_version_new (const char *path);

/* Starts to watch the file, unless it does so already. */
void bd_file_version_watch (BdFileVersion *self);
