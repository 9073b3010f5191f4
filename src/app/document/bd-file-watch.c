#include "document/bd-file-watch.h"

#include <gio/gio.h>
#include <sys/stat.h>

struct _BdFileWatch
{
  char *path;
  struct stat seen;
  GFileMonitor *monitor; /* NULL if there is nothing to watch */
  BdFileWatchFunc changed;
  gpointer owner;
};

static gboolean
is_same_version (const struct stat *a, const struct stat *b)
{
  return a->st_ino == b->st_ino && a->st_size == b->st_size &&
         a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static void
monitor_changed_cb (BdFileWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  struct stat now;

  /* A profiler empties its file when it starts, long before there is anything to read. */
  if (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT || stat (self->path, &now) != 0 ||
      now.st_size == 0 || is_same_version (&now, &self->seen))
    return;

  self->seen = now;
  self->changed (self->owner);
}

BdFileWatch *
bd_file_watch_new (const char *path, BdFileWatchFunc changed, gpointer owner)
{
  BdFileWatch *self = g_new0 (BdFileWatch, 1);

  self->path = g_strdup (path);
  self->changed = changed;
  self->owner = owner;
  if (g_str_equal (path, "-") || stat (path, &self->seen) != 0 || !S_ISREG (self->seen.st_mode))
    return self;

  /* A monitor does not follow a link. */
  g_autofree char *target = realpath (path, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (target != NULL ? target : path);

  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_swapped (self->monitor, "changed", G_CALLBACK (monitor_changed_cb), self);

  return self;
}

void
bd_file_watch_free (BdFileWatch *self)
{
  if (self->monitor != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->monitor, self);
      g_file_monitor_cancel (self->monitor);
      g_object_unref (self->monitor);
    }

  g_free (self->path);
  g_free (self);
}
