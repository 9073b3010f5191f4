#include "config.h"

#include "widgets/time/bd-timeline.h"

#include <glib/gi18n.h>

#include "paint/lanes/bd-activity-lanes.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "session/bd-job.h"

#define MAX_HEIGHT 120
#define MIN_LANES_HEIGHT 40
#define USUAL_LANE_HEIGHT 26
#define HEADING_MARGIN 8
#define BADGE_PADDING 6

/* One key press moves by this share of the range. */
#define KEY_STEP 0.1

struct _BdTimeline
{
  BdLaneView parent_instance;

  BdProfile *profile;
  BdQuery *query;
  BdActivity *activity; /* NULL until its job is done */
  const GArray *marks;  /* likewise; borrowed from the profile */
  BdJob *summary_job;
  BdJob *marks_job;
  guint cursor; /* the lane that the keys act on */
};

G_DEFINE_FINAL_TYPE (BdTimeline, bd_timeline, BD_TYPE_LANE_VIEW)

static const BdLaneLayout *
get_layout (BdTimeline *self)
{
  return bd_lane_view_get_layout (BD_LANE_VIEW (self));
}

/* Returns NULL where there is no lane. */
static const BdLanePlace *
pick_place (BdTimeline *self, double y)
{
  BdLaneSpot spot;

  bd_lane_layout_pick (get_layout (self), 0, y, &spot);
  return bd_lane_layout_find (get_layout (self), spot.lane);
}

static gboolean
is_over_names (BdTimeline *self, double x)
{
  return x < get_layout (self)->view.titles_width;
}

/* Sets @range to the part of the recording that is selected, and returns whether a range is. */
static gboolean
get_range (BdTimeline *self, BdRange *range)
{
  BdTimeAxis axis = BD_LANE_VIEW (self)->axis;
  BdRange selected = bd_lane_view_get_range (BD_LANE_VIEW (self));

  bd_time_axis_show (&axis, selected);
  *range = axis.visible;
  return !bd_range_is_same (selected, BD_RANGE_ALL);
}

static char *
describe_lane (BdTimeline *self, guint lane)
{
  const BdActivityLane *row = &self->activity->lanes[lane];
  g_autofree char *name = bd_wording_track_distinctly (self->profile, row->track);
  g_autofree char *process = bd_wording_process (self->profile, row->track);
  g_autofree char *amount =
      bd_wording_amount (self->profile, self->query->metric, row->busy_weight);
  g_autofree char *text = g_strdup_printf ("%s · %s · %s", name, process, amount);

  return bd_format_printable (text);
}

static char *
describe_range (BdTimeline *self)
{
  BdRange range;

  if (!get_range (self, &range))
    return g_strdup (_ ("The whole recording is selected."));

  gint64 origin_ns = self->profile->range.start_ns;
  g_autofree char *start = bd_format_duration ((double) (range.start_ns - origin_ns));
  g_autofree char *end = bd_format_duration ((double) (range.end_ns - origin_ns));

  /* Translators: each %s is a time, such as "1.20 s". */
  return g_strdup_printf (_ ("The time from %s to %s is selected."), start, end);
}

static char *
bd_timeline_describe (BdLaneView *view)
{
  BdTimeline *self = BD_TIMELINE (view);
  g_autofree char *range = describe_range (self);
  g_autofree char *lane =
      self->cursor < BD_LANE_VIEW (self)->lanes->len ? describe_lane (self, self->cursor) : NULL;

  return g_strjoin (" ", range, lane, NULL);
}

/* Scrolls to @lane too. Does nothing if there is no such lane. */
static void
move_cursor (BdTimeline *self, guint lane)
{
  const BdLaneLayout *layout = get_layout (self);

  if (lane >= layout->n_places)
    return;

  int above = layout->ruler_height - layout->places[lane].y;
  int below = layout->places[lane].y + layout->places[lane].height - layout->view.height;

  if (above > 0)
    bd_canvas_set_scroll (BD_CANVAS (self), layout->view.scroll_y - above);
  else if (below > 0 && layout->view.height > 0)
    bd_canvas_set_scroll (BD_CANVAS (self), layout->view.scroll_y + below);

  self->cursor = lane;
  bd_lane_view_update_description (BD_LANE_VIEW (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
update_lanes (BdTimeline *self)
{
  g_autoptr (GPtrArray) lanes = bd_activity_lanes_new (self->activity, self->query, self->marks);
  const GArray *tracks = self->query->tracks;

  bd_lane_view_set_lanes (BD_LANE_VIEW (self), lanes);
  for (guint i = 0; tracks != NULL && tracks->len == 1 && i < lanes->len; i++)
    if (self->activity->lanes[i].track == g_array_index (tracks, BdTrackIndex, 0))
      move_cursor (self, i);
}

/* If memory ran out there are no lanes, but the ruler still selects ranges. */
static void
take_activity (gpointer owner, gpointer activity, const GError *error)
{
  BdTimeline *self = owner;
  g_autoptr (BdActivity) old = self->activity;

  self->activity = activity;
  self->cursor = 0;
  update_lanes (self);
}

static gpointer
summarize (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdJobInput *input = data;

  return bd_activity_new_for_query (input->profile, input->query, cancellable, error);
}

static const BdJobKind summary_job = {
  .run = summarize,
  .done = take_activity,
  .free_input = (GDestroyNotify) bd_job_input_free,
  .free_result = (GDestroyNotify) bd_activity_free,
};

/* The marks have a job of their own, so that the graphs need not wait for them. */
static gpointer
find_marks (gpointer profile, GCancellable *cancellable, GError **error)
{
  bd_time_marks_get (profile);
  return bd_profile_ref (profile);
}

static void
marks_found_cb (gpointer owner, gpointer result, const GError *error)
{
  BdTimeline *self = owner;
  g_autoptr (BdProfile) profile = result;

  self->marks = bd_time_marks_get (profile);
  update_lanes (self);
}

static const BdJobKind marks_job = {
  .run = find_marks,
  .done = marks_found_cb,
  .free_input = (GDestroyNotify) bd_profile_unref,
  .free_result = (GDestroyNotify) bd_profile_unref,
};

void
bd_timeline_set_query (BdTimeline *self, const BdProfile *profile, const BdQuery *query)
{
  g_return_if_fail (BD_IS_TIMELINE (self));
  g_return_if_fail (profile != NULL && query != NULL);

  BdLaneView *view = BD_LANE_VIEW (self);
  g_autoptr (BdProfile) old_profile = self->profile;
  g_autoptr (BdQuery) old_query = self->query;
  gboolean is_new_metric = profile != old_profile || query->metric != old_query->metric;

  self->profile = bd_profile_ref (profile);
  self->query = bd_query_copy (query);
  bd_lane_view_set_bounds (view, profile->range);
  bd_lane_view_set_range (view, query->range);

  if (profile != old_profile)
    {
      self->marks = NULL;
      bd_job_start (self->marks_job, bd_profile_ref (profile));
    }

  /* Copies of a query share their array of tracks, so a change of range keeps the picture. */
  if (is_new_metric)
    {
      take_activity (self, NULL, NULL);
      bd_canvas_set_scroll (BD_CANVAS (self), 0);
      gtk_widget_queue_resize (GTK_WIDGET (self));
    }
  else if (query->tracks != old_query->tracks)
    {
      update_lanes (self);
    }

  bd_lane_view_update_description (view);
  if (is_new_metric || !bd_row_filter_is_same (query, old_query))
    bd_job_start (self->summary_job, bd_job_input_new (profile, query));
}

gboolean
bd_timeline_is_busy (BdTimeline *self)
{
  g_return_val_if_fail (BD_IS_TIMELINE (self), FALSE);

  return bd_job_is_running (self->summary_job) || bd_job_is_running (self->marks_job);
}

static int
bd_timeline_arrange (BdCanvas *canvas, int width, int height)
{
  int row_height = bd_canvas_get_row_height (canvas);
  const GPtrArray *lanes = BD_LANE_VIEW (canvas)->lanes;
  int n_in_view = MAX (1, MIN ((int) lanes->len, height / row_height - 1));

  for (guint i = 0; i < lanes->len; i++)
    ((BdLane *) lanes->pdata[i])->band_height = MAX (2, (height - row_height) / n_in_view);

  return BD_CANVAS_CLASS (bd_timeline_parent_class)->arrange (canvas, width, height);
}

static void
bd_timeline_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  BdTimeline *self = BD_TIMELINE (canvas);
  BdTimePainter time = bd_lane_view_get_painter (BD_LANE_VIEW (self));

  BD_CANVAS_CLASS (bd_timeline_parent_class)->paint (canvas, cr, width, height);
  if (self->profile == NULL)
    return;

  g_autofree char *metric = bd_wording_metric (self->profile, self->query->metric);

  /* Translators: heads a list of threads. %s is what they are ranked by, such as "CPU time". */
  g_autofree char *heading = g_strdup_printf (_ ("Threads · %s"), metric);

  bd_text_cache_draw (time.labels, cr, heading, BD_TEXT_STYLE_PLAIN, time.palette->dim_text,
                      (cairo_rectangle_int_t){ HEADING_MARGIN, 0, time.x - 2 * HEADING_MARGIN,
                                               get_layout (self)->ruler_height });
}

/* Writes a duration on the ruler, centred on @x. */
static void
show_badge (BdTimeline *self, GtkSnapshot *snapshot, gint64 ns, int x, BdColor fill)
{
  BdTimePainter time = bd_lane_view_get_painter (BD_LANE_VIEW (self));
  g_autofree char *text = bd_format_duration ((double) ns);
  int text_width = bd_text_cache_measure (time.labels, text);
  int width = text_width + 2 * BADGE_PADDING;
  int left = MAX (time.x, MIN (x - width / 2, time.x + (int) time.axis.width - width));
  int height = get_layout (self)->ruler_height - 1;
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (left, 0, width, height));

  bd_color_fill (fill, cr, left, 0, width, height);
  bd_text_cache_draw (time.labels, cr, text, BD_TEXT_STYLE_PLAIN,
                      bd_palette_get_label_color (time.palette, fill, FALSE),
                      (cairo_rectangle_int_t){ left + BADGE_PADDING, 0, text_width, height });
  cairo_destroy (cr);
}

/* The part of a lane's name that the ruler does not cover. */
static cairo_rectangle_int_t
get_name_area (const BdLaneLayout *layout, const BdLanePlace *place)
{
  int top = MAX (place->y, layout->ruler_height);

  return (cairo_rectangle_int_t){ 0, top, layout->view.titles_width,
                                  place->y + place->height - 1 - top };
}

static void
show_pointer (BdTimeline *self, GtkSnapshot *snapshot, const BdPointer *pointer)
{
  const BdPalette *palette = bd_canvas_get_palette (BD_CANVAS (self));
  const BdLaneLayout *layout = get_layout (self);
  const BdLanePlace *place = pick_place (self, pointer->y);
  int x = (int) pointer->x;

  if (!is_over_names (self, x))
    {
      gint64 time_ns = bd_lane_view_to_time (BD_LANE_VIEW (self), x);

      bd_snapshot_fill (snapshot, palette->text, 0.5f,
                        (cairo_rectangle_int_t){ x, 0, 1, layout->view.height });
      show_badge (self, snapshot, time_ns - layout->view.axis.bounds.start_ns, x, palette->neutral);
    }
  else if (place != NULL)
    {
      bd_snapshot_fill (snapshot, palette->text, 0.07f, get_name_area (layout, place));
    }
}

static void
bd_timeline_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BdTimeline *self = BD_TIMELINE (canvas);
  const BdPalette *palette = bd_canvas_get_palette (canvas);
  const BdPointer *pointer = bd_navigator_get_pointer (BD_NAVIGATOR (self));
  const BdLaneLayout *layout = get_layout (self);
  cairo_rectangle_int_t area;
  BdRange range;
  gboolean has_range =
      get_range (self, &range) && bd_lane_view_get_range_area (BD_LANE_VIEW (self), &area);

  /* The range's length takes the place of the ruler's labels. */
  if (has_range)
    bd_snapshot_fill (snapshot, palette->background, 1,
                      (cairo_rectangle_int_t){ area.x, 0, area.width, layout->ruler_height - 1 });
  BD_CANVAS_CLASS (bd_timeline_parent_class)->overlay (canvas, snapshot);
  if (has_range)
    show_badge (self, snapshot, range.end_ns - range.start_ns, area.x + area.width / 2,
                palette->accent);

  if (pointer != NULL)
    show_pointer (self, snapshot, pointer);
  if (gtk_widget_has_visible_focus (GTK_WIDGET (self)) && self->cursor < layout->n_places &&
      (area = get_name_area (layout, &layout->places[self->cursor])).height > 0)
    bd_snapshot_outline (snapshot, palette->accent, 2, area);
}

/* The marks of a faded thread are not listed anywhere, so a click there picks the thread. */
static const BdTimeMark *
pick_gc (BdTimeline *self, const BdPointer *pointer)
{
  BdTimePainter time = bd_lane_view_get_painter (BD_LANE_VIEW (self));
  const BdLanePlace *place = pick_place (self, pointer->y);
  guint signal_id = g_signal_lookup ("collection-activated", BD_TYPE_TIMELINE);

  if (place == NULL || place->lane->is_faded || is_over_names (self, pointer->x) ||
      !g_signal_has_handler_pending (self, signal_id, 0, FALSE))
    return NULL;

  return bd_time_painter_pick_gc (&time, place->lane->marks, place->lane->n_marks, pointer->x,
                                  pointer->y - place->y, place->height - 1);
}

static const char *
bd_timeline_hover (BdNavigator *navigator, const BdPointer *pointer)
{
  BdTimeline *self = BD_TIMELINE (navigator);

  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (pointer == NULL)
    return NULL;
  if (is_over_names (self, pointer->x))
    return "default";

  return pick_gc (self, pointer) != NULL ? "pointer" : NULL;
}

static void
activate_lane (BdTimeline *self, guint lane, GdkModifierType modifiers)
{
  if (lane >= BD_LANE_VIEW (self)->lanes->len)
    return;

  move_cursor (self, lane);
  g_signal_emit_by_name (self, "track-activated", self->activity->lanes[lane].track,
                         (modifiers & GDK_CONTROL_MASK) != 0);
}

static void
bd_timeline_click (BdNavigator *navigator, const BdPointer *pointer, int n_presses)
{
  BdTimeline *self = BD_TIMELINE (navigator);
  BdRange range = bd_lane_view_get_range (BD_LANE_VIEW (self));
  gint64 time_ns = bd_lane_view_to_time (BD_LANE_VIEW (self), pointer->x);
  const BdLanePlace *place = pick_place (self, pointer->y);
  const BdTimeMark *mark = pick_gc (self, pointer);

  if (n_presses > 1)
    return;

  if (mark != NULL)
    g_signal_emit_by_name (self, "collection-activated", mark->track, mark->range.start_ns);
  else if (!is_over_names (self, pointer->x) &&
           (time_ns < range.start_ns || time_ns > range.end_ns))
    bd_lane_view_select_range (BD_LANE_VIEW (self), BD_RANGE_ALL);
  else if (place != NULL)
    activate_lane (self, (guint) (place - get_layout (self)->places), pointer->modifiers);
}

/* With nothing selected, a plain arrow starts with a stretch at the end that it points away from.
 */
static void
nudge_range (BdTimeline *self, int direction, GdkModifierType modifiers)
{
  BdTimeAxis axis = bd_time_axis (BD_LANE_VIEW (self)->axis.bounds, 1);
  BdRange range;
  gboolean has_range = get_range (self, &range);
  gint64 step_ns =
      direction * MAX (1, (gint64) ((double) (range.end_ns - range.start_ns) * KEY_STEP));

  bd_time_axis_show (&axis, range);
  if (modifiers & GDK_SHIFT_MASK)
    bd_time_axis_show (&axis, (BdRange){ range.start_ns, range.end_ns + step_ns });
  else if (modifiers & GDK_CONTROL_MASK)
    bd_time_axis_show (&axis, (BdRange){ range.start_ns + step_ns, range.end_ns });
  else if (has_range)
    bd_time_axis_pan (&axis, direction * 0.5);
  else
    bd_time_axis_zoom (&axis, 1 / KEY_STEP, direction > 0 ? 0 : 1);

  if (!bd_range_is_same (axis.visible, range))
    bd_lane_view_select_range (BD_LANE_VIEW (self), axis.visible);
}

static gboolean
bd_timeline_press_key (BdNavigator *navigator, guint key, GdkModifierType modifiers)
{
  BdTimeline *self = BD_TIMELINE (navigator);
  BdRange range;

  switch (key)
    {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      nudge_range (self, key == GDK_KEY_Left ? -1 : 1, modifiers);
      return TRUE;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      move_cursor (self, key == GDK_KEY_Up ? MAX (self->cursor, 1) - 1 : self->cursor + 1);
      return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_space:
      activate_lane (self, self->cursor, modifiers);
      return TRUE;
    case GDK_KEY_Escape:
      if (!get_range (self, &range))
        return FALSE;
      bd_lane_view_select_range (BD_LANE_VIEW (self), BD_RANGE_ALL);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
bd_timeline_query_tooltip (GtkWidget *widget,
                           int x,
                           int y,
                           gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
  BdTimeline *self = BD_TIMELINE (widget);
  const BdLanePlace *place = pick_place (self, y);

  if (by_keyboard || place == NULL || !is_over_names (self, x))
    return FALSE;

  g_autofree char *text = describe_lane (self, (guint) (place - get_layout (self)->places));

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

/* The threads are counted apart from the summary, so that the strip does not jump when that
 * arrives. */
static int
bd_timeline_measure_height (BdCanvas *canvas, int width)
{
  BdTimeline *self = BD_TIMELINE (canvas);
  int row_height = bd_canvas_get_row_height (canvas);
  int room = MAX_HEIGHT - row_height;
  int n_lanes = 0;

  for (BdTrackIndex track = 0;
       self->profile != NULL && track < self->profile->n_tracks && n_lanes < room / row_height;
       track++)
    n_lanes += bd_track_get_series (&self->profile->tracks[track], self->query->metric) != NULL;
  n_lanes = MAX (n_lanes, 1);

  int lanes_height = MIN (MAX (MIN_LANES_HEIGHT, n_lanes * USUAL_LANE_HEIGHT), room);

  return row_height + lanes_height / n_lanes * n_lanes;
}

static void
bd_timeline_dispose (GObject *object)
{
  BdTimeline *self = BD_TIMELINE (object);

  g_clear_pointer (&self->summary_job, bd_job_free);
  g_clear_pointer (&self->marks_job, bd_job_free);
  g_clear_pointer (&self->activity, bd_activity_free);
  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);

  G_OBJECT_CLASS (bd_timeline_parent_class)->dispose (object);
}

static void
bd_timeline_class_init (BdTimelineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  BdCanvasClass *canvas_class = BD_CANVAS_CLASS (klass);
  BdNavigatorClass *navigator_class = BD_NAVIGATOR_CLASS (klass);
  BdLaneViewClass *view_class = BD_LANE_VIEW_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_timeline_dispose;
  widget_class->query_tooltip = bd_timeline_query_tooltip;
  canvas_class->measure_height = bd_timeline_measure_height;
  canvas_class->arrange = bd_timeline_arrange;
  canvas_class->paint = bd_timeline_paint;
  canvas_class->overlay = bd_timeline_overlay;
  navigator_class->zoom_per_wheel_step = 0;
  navigator_class->takes_ctrl_keys = TRUE;
  navigator_class->hover = bd_timeline_hover;
  navigator_class->click = bd_timeline_click;
  navigator_class->open_menu = NULL;
  navigator_class->press_key = bd_timeline_press_key;
  view_class->drag = BD_LANE_DRAG_ADJUSTS;
  view_class->frame_thickness = 1;
  view_class->describe = bd_timeline_describe;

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
  self->summary_job = bd_job_new (&summary_job, NULL, self);
  self->marks_job = bd_job_new (&marks_job, NULL, self);

  gtk_widget_set_vexpand (GTK_WIDGET (self), FALSE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Timeline"), -1);
}

GtkWidget *
bd_timeline_new (void)
{
  return g_object_new (BD_TYPE_TIMELINE, NULL);
}
