/* Times the chart on a profile, without GTK: building it, painting at every zoom, and hovering. */

#include <time.h>

#include "formats/bd-load.h"
#include "paint/lanes/bd-chart-lanes.h"
#include "paint/lanes/bd-lane-layout.h"

#define WIDTH 1920
#define HEIGHT 1080
#define ZOOM_PER_FRAME 1.35
#define CLOSEST_NS 2000
#define N_ANCHORS 3
#define N_HOVERS 20

typedef struct
{
  double sum_ms;
  double worst_ms;
  guint n_runs;
} Tally;

/* CPU time, which other programs disturb less than they do the clock. */
static double
now_ms (void)
{
  struct timespec time;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void
tally_since (Tally *self, double start_ms)
{
  double ms = now_ms () - start_ms;

  *self = (Tally){ self->sum_ms + ms, MAX (self->worst_ms, ms), self->n_runs + 1 };
}

static void
measure_frame (BdTextCache *labels,
               cairo_t *cr,
               const GPtrArray *lanes,
               const BdLaneViewport *view,
               Tally *frames,
               Tally *hovers)
{
  double start_ms = now_ms ();
  g_autoptr (BdLaneLayout) layout = bd_lane_layout_new (lanes, view);

  bd_lane_layout_paint (layout, cr, bd_palette_get (FALSE, FALSE), labels);
  tally_since (frames, start_ms);

  for (int i = 0; i < N_HOVERS; i++)
    {
      BdLaneSpot spot;

      start_ms = now_ms ();
      bd_lane_layout_pick (layout, WIDTH * i / N_HOVERS, HEIGHT * (i * 7 % N_HOVERS) / N_HOVERS,
                           &spot);
      g_free (bd_lane_spot_describe (spot));
      tally_since (hovers, start_ms);
    }
}

static BdLaneViewport
get_whole_view (const BdChart *chart, BdTextCache *labels)
{
  int row_height = bd_text_cache_get_row_height (labels);
  int titles_width = bd_lane_layout_suggest_titles_width (WIDTH, row_height);

  return (BdLaneViewport){ bd_time_axis (chart->profile->range, WIDTH - titles_width), titles_width,
                           HEIGHT, row_height };
}

/* Zooms in on calls of the busiest thread, so that the view is never empty. */
static void
measure_zooms (const char *name, BdChartLanes *chart_lanes, BdTextCache *labels, cairo_t *cr)
{
  const BdChart *chart = bd_chart_lanes_get_chart (chart_lanes);
  const BdCallSequence *calls = chart->threads[chart->order[0]].calls;
  g_autoptr (GPtrArray) lanes = bd_chart_lanes_list (chart_lanes);
  Tally frames = { 0 }, hovers = { 0 };

  for (guint64 i = 1; i <= N_ANCHORS && calls->n_calls > 0; i++)
    {
      gint64 anchor_ns = calls->calls[calls->n_calls * i / (N_ANCHORS + 1)].start_ns;
      BdLaneViewport view = get_whole_view (chart, labels);

      while (view.axis.visible.end_ns - view.axis.visible.start_ns > CLOSEST_NS)
        {
          measure_frame (labels, cr, lanes, &view, &frames, &hovers);
          bd_time_axis_zoom (&view.axis, ZOOM_PER_FRAME, bd_time_axis_to_x (&view.axis, anchor_ns));
        }
    }

  g_print ("  %-9s frame %.1f ms (worst %.1f), hover %.3f ms (worst %.2f)\n", name,
           frames.sum_ms / frames.n_runs, frames.worst_ms, hovers.sum_ms / hovers.n_runs,
           hovers.worst_ms);
}

static void
fold_threads (BdChartLanes *lanes, BdLaneFold fold)
{
  for (BdTrackIndex track = 0; track < bd_chart_lanes_get_chart (lanes)->profile->n_tracks; track++)
    bd_chart_lanes_get_thread (lanes, track)->fold = fold;
}

static void
measure_chart (const BdProfile *profile, const BdQuery *query, cairo_t *cr)
{
  g_autoptr (BdTextCache) labels = bd_text_cache_new (NULL);
  g_autoptr (BdCallPathTable) paths =
      bd_call_path_table_new (profile, query, NULL); /* the window has them */
  double start_ms = now_ms ();
  g_autoptr (BdChart) chart = bd_chart_new (profile, query, NULL, NULL);
  g_autoptr (BdChartLanes) lanes = bd_chart_lanes_new (chart);
  g_autoptr (GPtrArray) list = bd_chart_lanes_list (lanes);
  BdLaneViewport view = get_whole_view (chart, labels);
  double built_ms = now_ms ();
  Tally first = { 0 }, hovers = { 0 };
  guint64 n_calls = 0;

  measure_frame (labels, cr, list, &view, &first, &hovers);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    n_calls += chart->threads[track].calls->n_calls;

  g_print ("%s: %" G_GUINT64_FORMAT " calls in %u threads, built in %.0f ms, first frame %.1f ms\n",
           bd_profile_get_string (profile, profile->metrics[query->metric].id), n_calls,
           profile->n_tracks, built_ms - start_ms, first.worst_ms);

  measure_zooms ("open", lanes, labels, cr);
  fold_threads (lanes, BD_LANE_COLLAPSED);
  measure_zooms ("collapsed", lanes, labels, cr);
  fold_threads (lanes, BD_LANE_UNFOLDED);
  measure_zooms ("unfolded", lanes, labels, cr);

  start_ms = now_ms ();
  bd_chart_lanes_take_matches (lanes, bd_chart_matches_new (chart, "e", NULL));
  g_print ("  searched in %.0f ms\n", now_ms () - start_ms);
  measure_zooms ("dimmed", lanes, labels, cr);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) profile = argc == 2 ? bd_load_file (argv[1], NULL, NULL, &error) : NULL;

  if (profile == NULL || !profile->has_time || profile->n_tracks == 0)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-chart TIMED-PROFILE");
      return 2;
    }

  g_autoptr (BdQuery) query = bd_query_new (profile);
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (image);

  query->hide_idle = TRUE;
  measure_chart (profile, query, cr);

  query->metric = bd_profile_find_metric (profile, BD_METRIC_TIME);
  if (query->metric != BD_NONE && query->metric != profile->default_metric)
    measure_chart (profile, query, cr);

  cairo_destroy (cr);
  cairo_surface_destroy (image);
  return 0;
}
