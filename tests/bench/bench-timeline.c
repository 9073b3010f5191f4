/* Times the timeline's activity graph on one thread of made-up samples, without GTK: its summary,
 * and a frame at each zoom. The baseline is one plain pass over the rows in view.
 *
 * Usage: bench-timeline [MILLIONS OF SAMPLES]
 */

#include <time.h>

#include "paint/lanes/bd-time-painter.h"
#include "profile/bd-builder.h"

#define WIDTH 1700
#define HEIGHT 26
#define N_FRAMES 10
#define N_STACKS 50000
#define INTERVAL_NS 100000

/* CPU time, which other programs disturb less than they do the clock. */
static double
now_ms (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static BdProfile *
make_profile (guint32 n_samples)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autofree BdStackIndex *stacks = g_new (BdStackIndex, N_STACKS);
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdRows *rows = bd_track_builder_add_samples (bd_builder_add_track (builder));

  for (guint i = 0; i < N_STACKS; i++)
    {
      BdRole role = BD_ROLE_SCRIPT + i % 4;
      g_autofree char *name = g_strdup_printf ("f%u", i);
      g_autofree char *category = g_strdup_printf ("role %d", role);
      BdFrameIndex frame = bd_builder_add_plain_frame (
          builder, &(BdFunction){ .name = bd_builder_add_string (builder, name) },
          bd_builder_add_category (builder, bd_builder_add_string (builder, category), role));

      stacks[i] = bd_builder_add_stack (builder, BD_NONE, frame);
    }

  bd_builder_set_interval (builder, INTERVAL_NS);
  bd_rows_measure_uniformly (rows,
                             bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT), 1);
  for (guint32 row = 0; row < n_samples; row++)
    {
      bd_column_append (allocator, &rows->stacks, stacks[g_rand_int (rand) % N_STACKS]);
      bd_column_append (allocator, &rows->times_ns, (gint64) row * INTERVAL_NS);
    }

  return bd_builder_finish (builder, NULL);
}

static void
measure_zoom (const BdActivity *activity, BdMetricIndex metric, double zoom, cairo_t *cr)
{
  BdTimePainter painter = { bd_palette_get (FALSE, FALSE), NULL,
                            bd_time_axis (activity->range, WIDTH) };

  bd_time_axis_zoom (&painter.axis, zoom, WIDTH / 3.0);

  double start_ms = now_ms ();

  for (int frame = 0; frame < N_FRAMES; frame++)
    bd_time_painter_paint_activity (&painter, cr, activity, 0, 0, HEIGHT);

  double painted_ms = now_ms ();
  double n_rows =
      bd_series_cursor_sum (bd_row_filter_walk (activity->filter, 0, metric, painter.axis.visible));

  g_print ("zoom %-7g frame %6.2f ms, a pass over its %9.0f rows %7.2f ms\n", zoom,
           (painted_ms - start_ms) / N_FRAMES, n_rows, now_ms () - painted_ms);
}

int
main (int argc, char **argv)
{
  static const double zooms[] = { 1, 1.1, 10, 100, 1e4, 1e6 };
  double n_millions = argc > 1 ? g_ascii_strtod (argv[1], NULL) : 100;
  g_autoptr (BdProfile) profile = make_profile ((guint32) (CLAMP (n_millions, 0.001, 4000) * 1e6));

  if (profile == NULL)
    {
      g_printerr ("There is not enough memory for so many samples.\n");
      return 1;
    }

  g_autoptr (BdQuery) query = bd_query_new (profile);
  double start_ms = now_ms ();
  g_autoptr (BdActivity) activity = bd_activity_new_for_query (profile, query, NULL, NULL);

  g_print ("summary %.0f ms\n", now_ms () - start_ms);

  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (image);

  for (gsize i = 0; i < G_N_ELEMENTS (zooms); i++)
    measure_zoom (activity, query->metric, zooms[i], cr);

  cairo_destroy (cr);
  cairo_surface_destroy (image);
  return 0;
}
