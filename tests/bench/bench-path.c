/* Times the picture of a profile's slowest critical path: making it, and frames at every zoom.
 *
 *   bench-path PROFILE
 */

#include "analysis/backtrack/bd-objective-list.h"
#include "formats/bd-load.h"
#include "paint/backtrack/bd-critical-path-lanes.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_FRAMES 40
#define ZOOM_STEP 10

static double
get_ms_since (gint64 start_us)
{
  return (double) (g_get_monotonic_time () - start_us) / 1000;
}

static guint32
find_slowest (const BdObjectiveList *list)
{
  const BdObjectiveGroup *slowest = list->groups.items;

  for (guint32 i = 1; i < list->groups.len; i++)
    if (list->groups.items[i].worst_ns > slowest->worst_ns)
      slowest = &list->groups.items[i];

  return slowest->occurrences[slowest->worst].objective;
}

static void
time_frames (const BdCriticalPathLanes *lanes, BdTextCache *labels, cairo_t *cr, gint64 visible_ns)
{
  BdRange bounds = lanes->path->range;
  int row_height = bd_text_cache_get_row_height (labels);
  int titles_width = bd_lane_layout_suggest_titles_width (WIDTH, row_height);
  BdLaneViewport view = { bd_time_axis (bounds, WIDTH - titles_width), titles_width, HEIGHT,
                          row_height };
  double sum_ms = 0, worst_ms = 0;

  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      gint64 start_us = g_get_monotonic_time ();
      gint64 start_ns =
          bounds.start_ns + (bounds.end_ns - bounds.start_ns - visible_ns) / N_FRAMES * frame;

      bd_time_axis_show (&view.axis, (BdRange){ start_ns, start_ns + visible_ns });

      g_autoptr (BdLaneLayout) layout = bd_lane_layout_new (lanes->list, &view);

      bd_lane_layout_paint (layout, cr, bd_palette_get (FALSE, FALSE), labels);

      double frame_ms = get_ms_since (start_us);

      sum_ms += frame_ms;
      worst_ms = MAX (worst_ms, frame_ms);
    }

  g_print ("%12.3f ms in view: mean frame %.2f ms, worst %.2f ms\n", (double) visible_ns / 1e6,
           sum_ms / N_FRAMES, worst_ms);
}

static void
time_picture (BdCriticalPathLanes *lanes)
{
  g_autoptr (BdTextCache) labels = bd_text_cache_new (NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);

  for (gint64 visible_ns = lanes->path->range.end_ns - lanes->path->range.start_ns;
       visible_ns >= 10000; visible_ns /= ZOOM_STEP)
    time_frames (lanes, labels, cr, visible_ns);

  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}

static gboolean
run (const char *file, GError **error)
{
  g_autoptr (BdProfile) profile = bd_load_file (file, NULL, NULL, error);
  const BdCausalGraph *graph = profile != NULL ? bd_causal_graph_get (profile, error) : NULL;
  g_autoptr (BdWalker) walker = graph != NULL ? bd_walker_new (graph, error) : NULL;
  g_autoptr (BdObjectiveList) list =
      walker != NULL ? bd_objective_list_new (graph, walker, NULL, error) : NULL;

  if (list == NULL || list->groups.len == 0)
    return FALSE;

  BdGoal goal = bd_goal_for_objective (graph, find_slowest (list));
  g_autoptr (BdCriticalPath) path = bd_walker_walk (walker, &goal, error);
  gint64 start_us = g_get_monotonic_time ();
  g_autoptr (BdCriticalPathLanes) lanes =
      path != NULL ? bd_critical_path_lanes_new (profile, graph, path, error) : NULL;

  if (lanes == NULL)
    return FALSE;

  g_print ("%u segments and %u blockers in %u lanes: %.1f ms\n", path->segments.len,
           path->blockers.len, lanes->list->len, get_ms_since (start_us));
  time_picture (lanes);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc < 2)
    {
      g_printerr ("Usage: bench-path PROFILE\n");
      return 2;
    }

  if (run (argv[1], &error))
    return 0;

  g_printerr ("%s\n", error != NULL ? error->message : "The profile has no objectives.");
  return 1;
}
