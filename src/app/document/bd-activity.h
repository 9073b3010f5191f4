#pragma once

#include <glib-object.h>

/* Counts the work that is under way for a document, so that a window can tell when what it shows is
 * complete. It emits `changed` when it becomes busy or idle. Main thread only.
 */
#define BD_TYPE_ACTIVITY (bd_activity_get_type ())
G_DECLARE_FINAL_TYPE (BdActivity, bd_activity, BD, ACTIVITY, GObject)

BdActivity *bd_activity_new (void);

/* These come in pairs. A BdJob calls them by itself. */
void bd_activity_begin (BdActivity *self);
void bd_activity_end (BdActivity *self);

gboolean bd_activity_is_busy (BdActivity *self);
