#include "config.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-marker-fields.h"
#include "analysis/events/bd-requests.h"
#include "app/pages/chart/bd-chart-page-private.h"
#include "paint/bd-screenshot.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "profile/bd-series-lookup.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-chart-text.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-packet-details.h"

#define MAX_LISTED_FRAMES 30
#define MAX_LISTED_FIELDS 12
#define PICTURE_HEIGHT 400

static void
add_category (GtkBox *box, const BdProfile *profile, BdCategoryIndex category)
{
  if (category != BD_NONE && category != 0)
    bd_details_add_field (box, _ ("Category"),
                          bd_profile_get_string (profile, profile->categories[category].name));
}

static void
add_button (GtkBox *box, const char *label, const char *action)
{
  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name", action,
                                     "hexpand", TRUE, NULL));
}

static void
add_buttons (GtkBox *box)
{
  GtkBox *buttons = g_object_new (GTK_TYPE_BOX, "spacing", 6, "margin-top", 10, NULL);

  add_button (buttons, _ ("Zoom"), "win.chart-zoom-to-selection");
  add_button (buttons, _ ("Select Range"), "win.chart-select-range");
  gtk_box_append (box, GTK_WIDGET (buttons));
}

static void
add_stack (GtkBox *box, const char *heading, const GPtrArray *names, guint first)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint end = MIN (names->len, first + MAX_LISTED_FRAMES);

  if (first >= end)
    return;

  for (guint i = first; i < end; i++)
    {
      g_autofree char *name = bd_excerpt_line (names->pdata[i]);

      g_string_append_printf (text, i > first ? "\n%s" : "%s", name);
    }
  if (end < names->len)
    g_string_append (text, "\n…");

  bd_details_add_heading (box, heading);
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", text->str, "xalign", 0.0, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL));
}

static void
add_payload (GtkBox *box, const BdProfile *profile, BdTrackIndex track, const BdMarker *marker)
{
  g_autoptr (GArray) fields = bd_marker_list_fields (marker, profile, track);

  for (guint i = 0; i < MIN (fields->len, MAX_LISTED_FIELDS); i++)
    bd_details_add_field (box, g_array_index (fields, BdField, i).label,
                          g_array_index (fields, BdField, i).text);
  if (fields->len > MAX_LISTED_FIELDS)
    bd_details_add_note (box, _ ("The Markers view lists further fields."));
}

/* The rows within a call's time are all its own, or its callees'. */
static void
add_weight (GtkBox *box,
            const BdChart *chart,
            BdTrackIndex track,
            BdMetricIndex metric,
            const BdCall *call)
{
  const BdProfile *profile = chart->profile;
  const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);
  BdSeriesCursor cursor =
      bd_row_filter_walk (chart->filter, track, metric, (BdRange){ call->start_ns, call->end_ns });
  g_autofree char *name = bd_wording_metric (profile, metric);
  double weight = 0;

  if (series == NULL || series->times_ns == NULL)
    return;

  while (bd_series_cursor_next (&cursor))
    weight += cursor.weight;

  if (profile->metrics[metric].unit != BD_UNIT_NS ||
      weight != (double) (call->end_ns - call->start_ns))
    bd_details_take_field (box, name, bd_format_value (weight, profile->metrics[metric].unit));
}

/* The number of samples tells how far to trust a time that comes from them. */
static void
add_weights (GtkBox *box, const BdChart *chart, BdTrackIndex track, const BdCall *call)
{
  BdMetricIndex samples = bd_metric_find_sample_count (chart->profile, chart->query->metric);

  add_weight (box, chart, track, chart->query->metric, call);
  if (samples != BD_NONE)
    add_weight (box, chart, track, samples, call);
}

static void
add_call (GtkBox *box, const BdChart *chart, BdTrackIndex track, BdCallIndex index)
{
  const BdProfile *profile = chart->profile;
  const BdCallSequence *calls = chart->threads[track].calls;
  const BdCall *call = &calls->calls[index];
  const BdSpan *span = bd_call_sequence_find_span (calls, profile, index);

  bd_details_add_title (box, bd_profile_get_function_name (profile, call->function));
  bd_details_add_duration (box, _ ("Duration"), call->end_ns - call->start_ns);
  bd_details_add_duration (box, _ ("Self"), bd_call_sequence_get_self_ns (calls, index));
  bd_details_take_field (box, _ ("Start"), bd_chart_text_format_time (profile, call->start_ns));
  add_weights (box, chart, track, call);
  bd_details_take_field (box, _ ("Origin"), bd_wording_origin (profile, call->function));
  add_category (box, profile, chart->paths->categories.items[call->path]);
  bd_details_add_thread (box, profile, track);
  if (span != NULL)
    add_payload (box, profile, track, &(BdMarker){ .payload = span->payload });

  if (!bd_call_sequence_is_exact (calls, profile, index))
    bd_details_add_note (box, _ ("These times are estimated from samples. Calls in quick "
                                 "succession look like one."));
}

static void
add_marker (GtkBox *box, const BdProfile *profile, BdTrackIndex track, guint32 index)
{
  const BdMarker *marker = &profile->tracks[track].markers[index];

  bd_details_add_title (box, bd_profile_get_string (profile, marker->name));
  if (!(marker->flags & BD_MARKER_INSTANT))
    bd_details_add_duration (box, _ ("Duration"), marker->end_ns - marker->start_ns);

  bd_details_take_field (box, _ ("Start"), bd_chart_text_format_time (profile, marker->start_ns));
  add_category (box, profile, marker->category);
  bd_details_add_thread (box, profile, track);
  add_payload (box, profile, track, marker);

  if (marker->flags & BD_MARKER_NO_START)
    bd_details_add_note (box, _ ("It began before the recording."));
  if (marker->flags & BD_MARKER_NO_END)
    bd_details_add_note (box, _ ("It had not ended when the recording did."));
}

static void
add_time_line (GtkBox *box, const char *name, gint64 time_ns)
{
  g_autofree char *time = bd_format_duration ((double) time_ns);

  bd_details_add_line (box, name, time);
}

static void
add_stages (GtkBox *box, const BdWebEvent *event)
{
  bd_details_add_heading (box, _ ("Stages"));
  add_time_line (box, _ ("Input delay"), event->handlers.start_ns - event->range.start_ns);
  add_time_line (box, _ ("Handlers"), event->handlers.end_ns - event->handlers.start_ns);
  if (event->handlers.end_ns < event->range.end_ns)
    add_time_line (box, _ ("Presentation delay"), event->range.end_ns - event->handlers.end_ns);
  else
    bd_details_add_line (box, _ ("Presentation delay"), C_ ("duration", "unknown"));
}

static void
add_picture (GtkBox *box, BdSlice base64)
{
  cairo_surface_t *image = bd_screenshot_decode (base64, PICTURE_HEIGHT);

  if (image == NULL)
    {
      bd_details_add_note (box, _ ("This picture is damaged, too large, or not a baseline JPEG."));
      return;
    }

  int width = cairo_image_surface_get_width (image);
  g_autoptr (GtkSnapshot) snapshot = gtk_snapshot_new ();
  cairo_t *cr =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, PICTURE_HEIGHT));

  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (image);

  g_autoptr (GdkPaintable) paintable = gtk_snapshot_to_paintable (snapshot, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_PICTURE, "paintable", paintable, "alternative-text",
                                     _ ("Screenshot"), "margin-top", 10, "height-request",
                                     PICTURE_HEIGHT / 2, NULL));
}

static void
add_web_event (GtkBox *box, const BdProfile *profile, const BdWebEvent *event)
{
  BdMarker marker = bd_marker_ref_get (event->marker, profile);
  gboolean is_frame = event->kind == BD_WEB_FRAME || event->kind == BD_WEB_PARTIAL_FRAME;

  bd_details_add_title (box, bd_web_event_get_title (event));
  if (event->range.start_ns < event->range.end_ns)
    bd_details_add_duration (box, _ ("Duration"), event->range.end_ns - event->range.start_ns);
  if (is_frame && marker.end_ns > event->range.end_ns)
    bd_details_add_duration (box, _ ("On screen after"), marker.end_ns - marker.start_ns);
  bd_details_take_field (box, _ ("Start"),
                         bd_chart_text_format_time (profile, event->range.start_ns));

  if (event->kind == BD_WEB_SCREENSHOT)
    {
      add_picture (box, bd_web_event_get_picture (event, profile));
      return;
    }

  bd_details_add_thread (box, profile, event->marker.track);
  if (event->kind == BD_WEB_INTERACTION)
    add_stages (box, event);
  else if (!is_frame && event->kind != BD_WEB_DROPPED_FRAME)
    add_payload (box, profile, event->marker.track, &marker);
}

static void
add_request (GtkBox *box, const BdProfile *profile, const BdRequest *request)
{
  g_autofree char *name = bd_request_dup_short_name (request);
  const BdPacketLog *packets = bd_packet_log_get (profile);

  bd_details_add_title (box, name);
  bd_details_add_duration (box, _ ("Duration"), request->range.end_ns - request->range.start_ns);
  bd_details_take_field (box, _ ("Start"),
                         bd_chart_text_format_time (profile, request->range.start_ns));
  bd_details_add_field (box, _ ("URL"), request->url);
  bd_details_add_field (box, _ ("Method"), request->method);
  bd_details_take_field (box, _ ("Status"), bd_request_format_status (request));
  bd_details_add_field (box, _ ("Type"), request->mime_type);
  if (request->size_bytes >= 0)
    bd_details_take_field (box, _ ("Size"),
                           bd_format_value ((double) request->size_bytes, BD_UNIT_BYTES));

  bd_details_add_packets (box, packets, bd_packet_log_find (packets, request->phases),
                          BD_RANGE_ALL);
  for (BdPhase phase = 0, n_listed = 0; phase < BD_N_PHASES; phase++)
    if (bd_request_get_phase_ns (request, phase) > 0)
      {
        if (n_listed++ == 0)
          bd_details_add_heading (box, _ ("Phases"));
        add_time_line (box, bd_phase_get_label (phase), bd_request_get_phase_ns (request, phase));
      }
}

static void
add_event (GtkBox *box, const BdProfile *profile, const BdEventLane *lane, guint32 item)
{
  if (bd_event_lane_get_web_event (lane, item) != NULL)
    add_web_event (box, profile, bd_event_lane_get_web_event (lane, item));
  else if (bd_event_lane_get_request (lane, item) != NULL)
    add_request (box, profile, bd_event_lane_get_request (lane, item));
  else
    add_marker (box, profile, lane->track, item);
}

static void
add_counter (GtkBox *box, const BdProfile *profile, const BdLane *lane, guint32 point)
{
  const BdCounter *counter = lane->graph->counter;

  bd_details_add_title (box, lane->title);
  if (point != BD_NONE)
    {
      BdCell value = bd_cell_value (counter->values[point], counter->unit);

      bd_details_add_figure (box, _ ("Value"), &value);
      bd_details_take_field (box, _ ("Time"),
                             bd_chart_text_format_time (profile, counter->times_ns[point]));
    }

  bd_details_take_field (box, _ ("Lowest"), bd_format_value (lane->graph->lowest, counter->unit));
  bd_details_take_field (box, _ ("Highest"), bd_format_value (lane->graph->highest, counter->unit));
  bd_details_add_thread (box, profile, counter->track);
}

static void
add_track (GtkBox *box, const BdChart *chart, BdTrackIndex index)
{
  const BdProfile *profile = chart->profile;
  const BdTrack *track = &profile->tracks[index];
  const BdChartThread *thread = &chart->threads[index];
  g_autofree char *title = bd_wording_track (profile, index);

  bd_details_add_title (box, title);
  bd_details_take_field (box, _ ("Process"), bd_wording_process (profile, index));
  bd_details_add_field (
      box, _ ("Process ID"),
      bd_profile_get_string (profile, bd_profile_get_track_process (profile, index)->pid));
  if (track->kind == BD_TRACK_THREAD)
    bd_details_add_field (box, _ ("Thread ID"), bd_profile_get_string (profile, track->tid));
  bd_details_take_field (box, _ ("Time in calls"), bd_format_duration ((double) thread->busy_ns));
  bd_details_take_field (box, _ ("Markers"), bd_format_value (track->n_markers, BD_UNIT_COUNT));
}

GPtrArray *
bd_chart_details_list_stack (const BdChart *chart, BdLaneSpot spot)
{
  const BdProfile *profile = chart->profile;
  const BdChartLane *lane = bd_chart_lane_from_lane (spot.lane);
  GPtrArray *names = g_ptr_array_new ();

  if (lane->type == BD_CHART_LANE_CALLS)
    {
      const BdCall *calls = chart->threads[lane->track].calls->calls;

      for (BdCallIndex call = spot.item; call != BD_NONE; call = calls[call].parent)
        g_ptr_array_add (names,
                         bd_unconst (bd_profile_get_function_name (profile, calls[call].function)));
    }
  else if (lane->type == BD_CHART_LANE_EVENTS)
    {
      BdMarkerRef marker = bd_event_lane_get_marker (lane->look.events, spot.item);

      for (BdStackIndex stack = bd_marker_ref_get (marker, profile).stack; stack != BD_NONE;
           stack = profile->stack_parents[stack])
        g_ptr_array_add (names, bd_unconst (bd_profile_get_function_name (
                                    profile, bd_profile_get_stack_function (profile, stack))));
    }

  return names;
}

GtkWidget *
bd_chart_details_new (const BdChart *chart, BdLaneSpot spot)
{
  const BdChartLane *lane = bd_chart_lane_from_lane (spot.lane);

  if (lane == NULL ||
      (lane->type == BD_CHART_LANE_EVENTS && lane->track == BD_NONE && spot.item == BD_NONE))
    return NULL;

  GtkBox *box = bd_details_new ();

  if (lane->type == BD_CHART_LANE_COUNTER)
    add_counter (box, chart->profile, spot.lane, spot.item);
  else if (spot.item == BD_NONE)
    add_track (box, chart, lane->track);
  else
    {
      gboolean is_call = lane->type == BD_CHART_LANE_CALLS;
      g_autoptr (GPtrArray) names = bd_chart_details_list_stack (chart, spot);

      if (is_call)
        add_call (box, chart, lane->track, spot.item);
      else
        add_event (box, chart->profile, lane->look.events, spot.item);

      add_buttons (box);
      add_stack (box, is_call ? _ ("Called From") : _ ("Stack"), names, is_call ? 1 : 0);
    }

  return GTK_WIDGET (box);
}
