#include "app/document/bd-file-version.h"

#include <gio/gio.h>

#include "io/bd-file-facts.h"

G_DEFINE_FINAL_TYPE (BdFileVersion, bd_file_version, G_TYPE_OBJECT)

static void
check (BdFileVersion *self)
{
  struct stat now;

  /* A profiler empties its file when it starts, long before there is anything to read. */
  if (bd_outer_file_stat (self->path, &now) != 0 || now.st_size == 0 ||
      (now.st_ino == self->seen.st_ino && now.st_size == self->seen.st_size &&
       now.st_mtim.tv_sec == self->seen.st_mtim.tv_sec &&
       now.st_mtim.tv_nsec == self->seen.st_mtim.tv_nsec))
    return;

  self->seen = now;
  self->has_changed = TRUE;
  g_signal_emit_by_name (self, "changed");
}

static void
monitor_changed_cb (BdFileVersion *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    check (self);
}

static void
add_monitor (BdFileVersion *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor == NULL)
    return;

  g_signal_connect_object (monitor, "changed", G_CALLBACK (monitor_changed_cb), self,
                           G_CONNECT_SWAPPED);
  self->monitors = g_slist_prepend (self->monitors, monitor);
}

void
bd_file_version_watch (BdFileVersion *self)
{
  if (self->monitors != NULL || !S_ISREG (self->seen.st_mode))
    return;

  g_autofree char *path = bd_outer_file_dup_path (self->path);
  g_autofree char *target = realpath (path, NULL);

  /* A monitor does not follow a link. */
  add_monitor (self, path);
  if (target != NULL && !g_str_equal (target, path))
    add_monitor (self, target);

  /* It may have changed while it, or the files after it, were being read. */
  check (self);
}

static void
bd_file_version_finalize (GObject *object)
{
  BdFileVersion *self = BD_FILE_VERSION (object);

  for (GSList *link = self->monitors; link != NULL; link = link->next)
    g_file_monitor_cancel (link->data);
  g_slist_free_full (self->monitors, g_object_unref);
  g_free (self->path);

  G_OBJECT_CLASS (bd_file_version_parent_class)->finalize (object);
}

static void
bd_file_version_class_init (BdFileVersionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = bd_file_version_finalize;
  g_signal_new ("changed", BD_TYPE_FILE_VERSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
bd_file_version_init (BdFileVersion *self)
{
  self->taken_us = g_get_monotonic_time ();
}

BdFileVersion *
bd_file_version_new (const char *path)
{
  BdFileVersion *self = g_object_new (BD_TYPE_FILE_VERSION, NULL);

  self->path = g_strdup (path);
  if (!g_str_equal (path, "-"))
    bd_outer_file_stat (path, &self->seen);

  return self;
}
