#pragma once

#include "analysis/query/bd-query.h"
#include "widgets/time/bd-lane-view.h"

/* The timeline shows the whole recording as a strip of threads, busiest first, with marks for
 * their janks and garbage collections. It asks for at most
 * 120 px and scrolls by itself. Hide it for a profile without `has_time`.
 *
 * A drag selects a range, or moves an edge of the selected one; a click beside the range clears it.
 * Any other click picks the thread. From the keyboard, Left and Right move the range,
 * with Shift its end and with Ctrl its start; Escape clears it; Up, Down and Enter pick a thread.
 *
 * Signals, only for what the user does. Answer them with bd_timeline_set_query().
 *   range-selected (gint64 start_ns, gint64 end_ns)  when a drag ends; BD_RANGE_ALL to clear
 *   track-activated (guint track, gboolean toggle)   @toggle with Ctrl: add or remove the thread
 *   collection-activated (guint track, gint64 start_ns)  a click on its mark, if this is connected
 */
#define BD_TYPE_TIMELINE (bd_timeline_get_type ())
G_DECLARE_FINAL_TYPE (BdTimeline, bd_timeline, BD, TIMELINE, BdLaneView)

GtkWidget *bd_timeline_new (void);

/* Shows the metric of @query, and marks its range and threads. Neither is
 * taken. Call it on every change: it starts a job only for a new profile, metric or idle filter.
 */
void bd_timeline_set_query (BdTimeline *self, const BdProfile *profile, const BdQuery *query);

/* Whether a job is still summing up the threads or finding the marks. */
gboolean bd_timeline_is_busy (BdTimeline *self);
