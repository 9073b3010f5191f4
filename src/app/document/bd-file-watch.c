#include "app/document/bd-file-watch.h"

#include <gio/gio.h>

#include "io/bd-file-facts.h"

struct _BdFileWatch
{
  char *path; /* NULL if there is nothing to watch */
  struct stat seen;
  GSList *monitors;
  BdFileWatchFunc changed;
  gpointer owner;
};

BdFileVersion *
bd_file_version_new (const char *path)
{
  BdFileVersion *self = g_atomic_rc_box_new0 (BdFileVersion);

  self->path = g_strdup (path);
  self->taken_us = g_get_monotonic_time ();
  if (!g_str_equal (path, "-"))
    bd_outer_file_stat (path, &self->status);

  return self;
}

BdFileVersion *
bd_file_version_ref (BdFileVersion *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
version_clear (gpointer self)
{
  g_free (((BdFileVersion *) self)->path);
}

void
bd_file_version_unref (BdFileVersion *self)
{
  g_atomic_rc_box_release_full (self, version_clear);
}

static gboolean
is_same_version (const struct stat *a, const struct stat *b)
{
  return a->st_ino == b->st_ino && a->st_size == b->st_size &&
         a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

gboolean
bd_file_watch_take_change (BdFileWatch *self)
{
  struct stat now;

  /* A profiler empties its file when it starts, long before there is anything to read. */
  if (self->path == NULL || stat (self->path, &now) != 0 || now.st_size == 0 ||
      is_same_version (&now, &self->seen))
    return FALSE;

  self->seen = now;
  return TRUE;
}

static void
monitor_changed_cb (BdFileWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT && bd_file_watch_take_change (self))
    self->changed (self->owner);
}

static void
add_monitor (BdFileWatch *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor == NULL)
    return;

  g_signal_connect_swapped (monitor, "changed", G_CALLBACK (monitor_changed_cb), self);
  self->monitors = g_slist_prepend (self->monitors, monitor);
}

BdFileWatch *
bd_file_watch_new (const BdFileVersion *version, BdFileWatchFunc changed, gpointer owner)
{
  BdFileWatch *self = g_new0 (BdFileWatch, 1);

  self->seen = version->status;
  self->changed = changed;
  self->owner = owner;
  if (!S_ISREG (version->status.st_mode))
    return self;

  self->path = bd_outer_file_dup_path (version->path);
  add_monitor (self, self->path);

  /* A monitor does not follow a link. */
  g_autofree char *target = realpath (self->path, NULL);

  if (target != NULL && !g_str_equal (target, self->path))
    add_monitor (self, target);

  return self;
}

void
bd_file_watch_free (BdFileWatch *self)
{
  for (GSList *link = self->monitors; link != NULL; link = link->next)
    {
      g_signal_handlers_disconnect_by_data (link->data, self);
      g_file_monitor_cancel (link->data);
    }

  g_slist_free_full (self->monitors, g_object_unref);
  g_free (self->path);
  g_free (self);
}
