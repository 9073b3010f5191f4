#include "config.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-row-filter.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "widgets/bd-plain-text.h"
#include "widgets/time/bd-timeline-private.h"

#define MAX_HEIGHT 120
#define MIN_LANES_HEIGHT 40
#define USUAL_LANE_HEIGHT 26
#define NAMES_WIDTH_IN_ROWS 12

G_DEFINE_FINAL_TYPE (BdTimeline, bd_timeline, BD_TYPE_CANVAS)

static guint
get_n_lanes (BdTimeline *self)
{
  return self->activity != NULL ? self->activity->n_lanes : 0;
}

static int
get_lane_height (BdTimeline *self, int lanes_height)
{
  int n_that_fit = lanes_height / bd_canvas_get_row_height (BD_CANVAS (self));

  return MAX (2, lanes_height / MAX (1, MIN ((int) get_n_lanes (self), n_that_fit)));
}

BdTimelinePainter
_bd_timeline_get_painter (BdTimeline *self)
{
  BdCanvas *canvas = BD_CANVAS (self);
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  int row_height = bd_canvas_get_row_height (canvas);
  int names_width = MIN (NAMES_WIDTH_IN_ROWS * row_height, width / 4);

  return (BdTimelinePainter){
    .time.palette = bd_canvas_get_palette (canvas),
    .time.labels = bd_canvas_get_labels (canvas),
    .time.axis = bd_time_axis (self->profile->range, width - names_width),
    .time.x = names_width,
    .profile = self->profile,
    .query = self->query,
    .activity = self->activity,
    .marks = (const BdTimeMark *) self->marks->data,
    .n_marks = self->marks->len,
    .height = height,
    .ruler_height = row_height,
    .lane_height = get_lane_height (self, height - row_height),
    .scroll_y = bd_canvas_get_scroll (canvas),
  };
}

gboolean
_bd_timeline_has_range (BdTimeline *self)
{
  return self->range.start_ns != BD_RANGE_ALL.start_ns || self->range.end_ns != BD_RANGE_ALL.end_ns;
}

BdRange
_bd_timeline_get_range (BdTimeline *self)
{
  BdTimeAxis axis = bd_time_axis (self->profile->range, 1);

  bd_time_axis_show (&axis, self->range);
  return axis.visible;
}

char *
_bd_timeline_describe_lane (BdTimeline *self, guint lane)
{
  const BdActivityLane *row = &self->activity->lanes[lane];
  g_autofree char *name = bd_wording_track (self->profile, row->track);
  g_autofree char *process = bd_wording_process (self->profile, row->track);
  g_autofree char *amount =
      bd_wording_amount (self->profile, self->query->metric, row->busy_weight);
  g_autofree char *text = g_strdup_printf ("%s · %s · %s", name, process, amount);

  return bd_format_printable (text);
}

static char *
describe_range (BdTimeline *self)
{
  if (!_bd_timeline_has_range (self))
    return g_strdup (_ ("The whole recording is selected."));

  BdRange range = _bd_timeline_get_range (self);
  gint64 origin_ns = self->profile->range.start_ns;
  g_autofree char *start = bd_format_duration ((double) (range.start_ns - origin_ns));
  g_autofree char *end = bd_format_duration ((double) (range.end_ns - origin_ns));

  /* Translators: each %s is a time, such as "1.20 s". */
  return g_strdup_printf (_ ("The time from %s to %s is selected."), start, end);
}

static void
update_description (BdTimeline *self)
{
  g_autofree char *range = describe_range (self);
  g_autofree char *lane = self->cursor_lane < get_n_lanes (self)
                              ? _bd_timeline_describe_lane (self, self->cursor_lane)
                              : NULL;
  g_autofree char *description = g_strjoin (" ", range, lane, NULL);

  bd_speak_description (self, description);
}

void
_bd_timeline_show_range (BdTimeline *self, BdRange range)
{
  self->range = range;
  update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
_bd_timeline_move_cursor (BdTimeline *self, guint lane)
{
  BdTimelinePainter painter = _bd_timeline_get_painter (self);
  int y = bd_timeline_painter_get_lane_y (&painter, lane);
  int below = y + painter.lane_height - painter.height;

  if (y < painter.ruler_height)
    bd_canvas_set_scroll (BD_CANVAS (self), painter.scroll_y + y - painter.ruler_height);
  else if (below > 0 && painter.height > 0)
    bd_canvas_set_scroll (BD_CANVAS (self), painter.scroll_y + below);

  self->cursor_lane = lane;
  update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
reveal_lone_track (BdTimeline *self)
{
  const GArray *tracks = self->query->tracks;

  if (self->activity == NULL || tracks == NULL || tracks->len != 1)
    return;

  guint lane = bd_activity_find_lane (self->activity, g_array_index (tracks, BdTrackIndex, 0));

  if (lane != BD_NONE)
    _bd_timeline_move_cursor (self, lane);
}

typedef struct
{
  BdProfile *profile;
  BdQuery *query;
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  bd_query_free (job->query);
  bd_profile_unref (job->profile);
  g_free (job);
}

static void
summarize_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  BdActivity *activity = bd_activity_new_for_query (job->profile, job->query, cancellable, &error);

  if (activity != NULL)
    g_task_return_pointer (task, activity, (GDestroyNotify) bd_activity_free);
  else
    g_task_return_error (task, error);
}

/* The task holds no reference to the widget, which must not be finalized in the worker. A widget
 * that is gone has cancelled the task.
 */
static void
summarized_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  BdTimeline *self = user_data;

  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->activity, bd_activity_free);

  /* If memory ran out there are no lanes, but the ruler still selects ranges. */
  self->activity = g_task_propagate_pointer (G_TASK (result), NULL);
  self->cursor_lane = 0;

  bd_canvas_invalidate (BD_CANVAS (self));
  update_description (self);
  reveal_lone_track (self);
}

static void
cancel_summary (BdTimeline *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

static void
restart_summary (BdTimeline *self)
{
  cancel_summary (self);

  if (self->profile != NULL)
    {
      Job job = { bd_profile_ref (self->profile), bd_query_copy (self->query) };

      self->cancellable = g_cancellable_new ();

      g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, summarized_cb, self);

      g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
      g_task_run_in_thread (task, summarize_in_thread);
    }
}

static gboolean
have_same_tracks (const BdQuery *a, const BdQuery *b)
{
  if (a->tracks == NULL || b->tracks == NULL)
    return a->tracks == b->tracks;

  return a->tracks->len == b->tracks->len &&
         (a->tracks->len == 0 ||
          memcmp (a->tracks->data, b->tracks->data, a->tracks->len * sizeof (BdTrackIndex)) == 0);
}

void
bd_timeline_set_query (BdTimeline *self, const BdProfile *profile, const BdQuery *query)
{
  g_return_if_fail (BD_IS_TIMELINE (self));

  if (profile == NULL || query == NULL)
    profile = NULL;
  if (profile == NULL && self->profile == NULL)
    return;

  g_autoptr (BdProfile) old_profile = self->profile;
  g_autoptr (BdQuery) old_query = self->query;
  gboolean is_new_metric = profile != old_profile || query->metric != old_query->metric;

  self->profile = profile != NULL ? bd_profile_ref (profile) : NULL;
  self->query = profile != NULL ? bd_query_copy (query) : NULL;

  if (profile != old_profile)
    g_array_set_size (self->marks, 0);
  if (is_new_metric)
    {
      g_clear_pointer (&self->activity, bd_activity_free);
      bd_canvas_set_scroll (BD_CANVAS (self), 0);
      bd_canvas_invalidate (BD_CANVAS (self));
      gtk_widget_queue_resize (GTK_WIDGET (self));
    }
  else if (!have_same_tracks (query, old_query))
    {
      bd_canvas_invalidate (BD_CANVAS (self));
      reveal_lone_track (self);
    }

  if (!self->is_dragging || profile != old_profile)
    _bd_timeline_show_range (self, profile != NULL ? query->range : BD_RANGE_ALL);
  if (is_new_metric || !bd_row_filter_is_same (query, old_query))
    restart_summary (self);
}

void
bd_timeline_set_marks (BdTimeline *self, const BdTimeMark *marks, guint n_marks)
{
  g_return_if_fail (BD_IS_TIMELINE (self));

  g_array_set_size (self->marks, 0);
  g_array_append_vals (self->marks, marks, n_marks);
  g_array_sort (self->marks, bd_time_mark_compare);
  bd_canvas_invalidate (BD_CANVAS (self));
}

gboolean
bd_timeline_is_busy (BdTimeline *self)
{
  g_return_val_if_fail (BD_IS_TIMELINE (self), FALSE);

  return self->cancellable != NULL;
}

static int
bd_timeline_arrange (BdCanvas *canvas, int width, int height)
{
  BdTimeline *self = BD_TIMELINE (canvas);
  int ruler_height = bd_canvas_get_row_height (canvas);

  return ruler_height + (int) get_n_lanes (self) * get_lane_height (self, height - ruler_height);
}

static void
bd_timeline_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  BdTimeline *self = BD_TIMELINE (canvas);

  if (self->profile == NULL)
    {
      bd_color_fill (bd_canvas_get_palette (canvas)->background, cr, 0, 0, width, height);
      return;
    }

  BdTimelinePainter painter = _bd_timeline_get_painter (self);

  bd_timeline_painter_paint (&painter, cr);
}

/* Counted apart from the summary, so that the strip does not jump when that arrives. */
static int
count_threads (BdTimeline *self, int limit)
{
  int n_threads = 0;

  for (BdTrackIndex track = 0;
       self->profile != NULL && track < self->profile->n_tracks && n_threads < limit; track++)
    n_threads += bd_track_get_series (&self->profile->tracks[track], self->query->metric) != NULL;

  return n_threads;
}

static void
bd_timeline_measure (GtkWidget *widget,
                     GtkOrientation orientation,
                     int for_size,
                     int *minimum,
                     int *natural,
                     int *minimum_baseline,
                     int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;

  int row_height = bd_canvas_get_row_height (BD_CANVAS (widget));
  int room = MAX_HEIGHT - row_height;
  int n_lanes = MAX (1, count_threads (BD_TIMELINE (widget), room / row_height));
  int lanes_height = MIN (MAX (MIN_LANES_HEIGHT, n_lanes * USUAL_LANE_HEIGHT), room);

  *minimum = *natural = row_height + lanes_height / n_lanes * n_lanes;
}

static void
bd_timeline_dispose (GObject *object)
{
  cancel_summary (BD_TIMELINE (object));

  G_OBJECT_CLASS (bd_timeline_parent_class)->dispose (object);
}

static void
bd_timeline_finalize (GObject *object)
{
  BdTimeline *self = BD_TIMELINE (object);

  g_clear_pointer (&self->activity, bd_activity_free);
  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);
  g_clear_pointer (&self->marks, g_array_unref);

  G_OBJECT_CLASS (bd_timeline_parent_class)->finalize (object);
}

static void
bd_timeline_class_init (BdTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  BdCanvasClass *canvas_class = BD_CANVAS_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  object_class->dispose = bd_timeline_dispose;
  object_class->finalize = bd_timeline_finalize;
  widget_class->measure = bd_timeline_measure;
  canvas_class->arrange = bd_timeline_arrange;
  canvas_class->paint = bd_timeline_paint;
  canvas_class->overlay = _bd_timeline_overlay;

  g_signal_new ("range-selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_INT64, G_TYPE_INT64);
  g_signal_new ("track-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_UINT, G_TYPE_BOOLEAN);
  g_signal_new ("collection-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                2, G_TYPE_UINT, G_TYPE_INT64);

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
bd_timeline_init (BdTimeline *self)
{
  self->range = BD_RANGE_ALL;
  self->marks = g_array_new (FALSE, FALSE, sizeof (BdTimeMark));

  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Timeline"), -1);
  _bd_timeline_init_input (self);
}

GtkWidget *
bd_timeline_new (void)
{
  return g_object_new (BD_TYPE_TIMELINE, NULL);
}
