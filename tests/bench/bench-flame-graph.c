/* Times the layout and the painter of the flame graph on a profile, without GTK. */

#include <time.h>

#include "formats/bd-load.h"
#include "paint/flame/bd-flame-painter.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_FRAMES 40
#define N_PICKS 2000

/* CPU time, which other programs disturb less than they do the clock. */
static double
now_ms (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static double
time_frame (const BdFlamePainter *painter, cairo_t *cr, const BdFlameView *view)
{
  double start_ms = now_ms ();
  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (painter->tree, view);

  bd_flame_painter_paint (painter, cr, layout);
  return now_ms () - start_ms;
}

static double
time_pick (BdCallTree *tree, const BdFlameView *view)
{
  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (tree, view);
  double start_ms = now_ms ();

  for (int i = 0; i < N_PICKS; i++)
    bd_flame_layout_pick (layout, i % WIDTH, i * 7 % HEIGHT);

  return (now_ms () - start_ms) / N_PICKS;
}

static void
measure_flame_graph (const BdBreakdown *breakdown, gboolean inverted, cairo_t *cr)
{
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, inverted, NULL);
  g_autoptr (BdTextCache) labels = bd_text_cache_new (NULL);
  BdFlamePainter painter = { tree, bd_palette_get (FALSE, FALSE), labels };
  BdFlameView view = { BD_FLAME_EXTENT_ALL, WIDTH, HEIGHT, bd_text_cache_get_row_height (labels) };
  double first_ms = time_frame (&painter, cr, &view);
  double pick_ms = time_pick (tree, &view);
  double sum_ms = 0;
  double worst_ms = 0;

  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      double ms = time_frame (&painter, cr, &view);

      sum_ms += ms;
      worst_ms = MAX (worst_ms, ms);
      view.extent = bd_flame_extent_zoom (view.extent, 1.1, 0.4);
    }

  g_print ("%-9s first frame %.1f ms, zoom frame %.1f ms (worst %.1f), hit test %.4f ms\n",
           inverted ? "inverted" : "top-down", first_ms, sum_ms / N_FRAMES, worst_ms, pick_ms);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) profile = argc == 2 ? bd_load_file (argv[1], NULL, NULL, &error) : NULL;

  if (profile == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-flame-graph PROFILE");
      return 2;
    }

  g_autoptr (BdQuery) query = bd_query_new (profile);

  query->hide_idle = TRUE;

  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (image);

  measure_flame_graph (breakdown, FALSE, cr);
  measure_flame_graph (breakdown, TRUE, cr);

  cairo_destroy (cr);
  cairo_surface_destroy (image);
  return 0;
}
