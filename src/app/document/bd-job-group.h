#pragma once

#include <glib-object.h>

/* Counts the work that is under way for a document, so that a window can tell when what it shows is
 * complete. It emits `changed` when it becomes busy or idle. Main thread only.
 */
#define BD_TYPE_JOB_GROUP (bd_job_group_get_type ())
G_DECLARE_FINAL_TYPE (BdJobGroup, bd_job_group, BD, JOB_GROUP, GObject)

BdJobGroup *bd_job_group_new (void);

/* These come in pairs. A BdJob calls them by itself. */
void bd_job_group_begin (BdJobGroup *self);
void bd_job_group_end (BdJobGroup *self);

gboolean bd_job_group_is_busy (BdJobGroup *self);
