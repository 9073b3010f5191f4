#include <math.h>

#include "analysis/chart/bd-activity.h"
#include "analysis/chart/bd-sample-clock.h"
#include "bd-test.h"
#include "profile/bd-builder.h"

#define MS G_GINT64_CONSTANT (1000000)

static BdStackIndex
add_stack (BdBuilder *builder, BdRole role)
{
  g_autofree char *text = g_strdup_printf ("role %d", role);
  BdStringId name = bd_builder_add_string (builder, text);
  BdFrameIndex frame = bd_builder_add_plain_frame (builder, &(BdFunction){ .name = name },
                                                   bd_builder_add_category (builder, name, role));

  return bd_builder_add_stack (builder, BD_NONE, frame);
}

/* Adds a sample for each millisecond from @start_ms up to @end_ms. */
static void
add_samples (BdBuilder *builder, BdRows *rows, BdRole role, int start_ms, int end_ms)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  for (int ms = start_ms; ms < end_ms; ms++)
    {
      bd_column_append (allocator, &rows->stacks, add_stack (builder, role));
      bd_column_append (allocator, &rows->times_ns, ms * MS);
    }
}

static BdRows *
add_thread (BdBuilder *builder)
{
  BdRows *rows = bd_track_builder_add_samples (bd_builder_add_track (builder));

  bd_rows_measure_uniformly (rows,
                             bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT), 1);
  return rows;
}

/* The first thread is mostly idle. The second runs script, sleeps, and collects garbage. */
static BdProfile *
make_profile (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdRows *idler = add_thread (builder);
  BdRows *worker = add_thread (builder);

  add_samples (builder, idler, BD_ROLE_LAYOUT, 0, 10);
  add_samples (builder, idler, BD_ROLE_IDLE, 10, 100);
  add_samples (builder, worker, BD_ROLE_SCRIPT, 0, 40);
  add_samples (builder, worker, BD_ROLE_GC, 80, 100);
  bd_builder_include_time (builder, 100 * MS);
  return bd_builder_finish (builder, NULL);
}

static void
assert_level (const BdActivity *activity, guint lane, BdRange range_ms, BdRole role, double level)
{
  BdTimeAxis axis = bd_time_axis (activity->range, 1);
  BdActivityBin levels;

  bd_time_axis_show (&axis, (BdRange){ range_ms.start_ns * MS, range_ms.end_ns * MS });
  bd_activity_get_levels (activity, lane, &axis, &levels);
  g_assert_cmpfloat_with_epsilon (levels.weights[role], level, 0.01);
}

static void
test_levels (void)
{
  g_autoptr (BdProfile) profile = make_profile ();
  g_autoptr (BdActivity) all = bd_activity_new_for_query (
      profile, &(BdQuery){ .metric = profile->default_metric }, NULL, NULL);
  g_autoptr (BdActivity) busy = bd_activity_new_for_query (
      profile, &(BdQuery){ .metric = profile->default_metric, .hide_idle = TRUE }, NULL, NULL);

  g_assert_cmpuint (all->n_lanes, ==, 2);
  g_assert_cmpuint (all->lanes[0].track, ==, 1);
  g_assert_cmpfloat (all->lanes[0].busy_weight, ==, 60);
  g_assert_cmpuint (all->lanes[1].track, ==, 0);

  assert_level (all, 0, (BdRange){ 5, 6 }, BD_ROLE_SCRIPT, 1);
  assert_level (all, 0, (BdRange){ 30, 50 }, BD_ROLE_SCRIPT, 0.5);
  assert_level (all, 0, (BdRange){ 41, 79 }, BD_ROLE_SCRIPT, 0);
  assert_level (all, 0, (BdRange){ 0, 100 }, BD_ROLE_GC, 0.2);
  assert_level (all, 1, (BdRange){ 20, 90 }, BD_ROLE_IDLE, 1);
  assert_level (busy, 1, (BdRange){ 20, 90 }, BD_ROLE_IDLE, 0);
}

/* As in the chart, whatever the gaps between the samples are. */
static void
test_a_sample_before_a_sleep_lasts_one_interval (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdRows *rows = add_thread (builder);

  for (int ms = 0; ms < 100; ms += 10)
    add_samples (builder, rows, BD_ROLE_SCRIPT, ms, ms + 1);
  bd_builder_set_interval (builder, MS);

  g_autoptr (BdProfile) profile = bd_builder_finish (builder, NULL);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdActivity) activity = bd_activity_new_for_query (profile, query, NULL, NULL);

  assert_level (activity, 0, (BdRange){ 12, 19 }, BD_ROLE_SCRIPT, 0);
}

static void
test_a_span_is_cut_to_the_markers (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("[{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":100000},"
                    "{\"ph\":\"b\",\"name\":\"load\",\"id\":1,\"pid\":1,\"tid\":1,\"ts\":20000},"
                    "{\"ph\":\"e\",\"name\":\"load\",\"id\":1,\"pid\":1,\"tid\":1,\"ts\":40000}]");
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdTransform) within =
      bd_transform_new_for_text (BD_TRANSFORM_WITHIN_MARKERS, BD_FRAMES_ALL, "load");

  bd_query_add_transform (query, within);

  g_autoptr (BdActivity) activity = bd_activity_new_for_query (profile, query, NULL, NULL);

  assert_level (activity, 0, (BdRange){ 0, 19 }, BD_ROLE_OTHER, 0);
  assert_level (activity, 0, (BdRange){ 21, 39 }, BD_ROLE_OTHER, 1);
  assert_level (activity, 0, (BdRange){ 41, 100 }, BD_ROLE_OTHER, 0);
}

static double
sum_lane (const BdActivity *activity, guint lane)
{
  g_autofree BdActivityBin *bins = bd_activity_sum_bins (activity, lane, activity->range);
  double sum = 0;

  for (guint bin = 0; bin < BD_ACTIVITY_N_BINS; bin++)
    for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
      sum += bins[bin].weights[role];

  return sum;
}

static void
assert_agrees_with_breakdown (const BdProfile *profile, BdMetricIndex metric, gboolean hide_idle)
{
  g_autoptr (BdActivity) activity = bd_activity_new_for_query (
      profile, &(BdQuery){ .metric = metric, .hide_idle = hide_idle }, NULL, NULL);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  query->metric = metric;
  query->hide_idle = hide_idle;

  for (guint i = 0; i < activity->n_lanes; i++)
    {
      const BdActivityLane *lane = &activity->lanes[i];

      bd_query_set_tracks (query, &lane->track, 1);

      g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);

      g_assert_cmpfloat_with_epsilon (sum_lane (activity, i), breakdown->total,
                                      breakdown->total * 1e-5 + 1e-9);
      g_assert_true (i == 0 || lane[-1].busy_weight >= lane->busy_weight);
    }
}

static void
test_random_weight_is_kept (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (11);

  for (int round = 0; round < 30; round++)
    {
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);

      for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
        assert_agrees_with_breakdown (profile, metric, round % 2);
    }
}

/* Bursts of samples, some at one time, with sleeps between them. A few weigh far more than the time
 * until the next, and so reach over many blocks.
 */
static BdProfile *
make_bursty_profile (GRand *rand)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdRows *rows = add_thread (builder);
  BdWeightColumn *weights =
      bd_rows_measure (rows, bd_builder_add_metric (builder, BD_METRIC_CPU, BD_UNIT_NS));
  gint64 time_ns = g_rand_boolean (rand) ? 0 : G_GINT64_CONSTANT (1700000000000000000);
  BdStackIndex stacks[BD_ACTIVITY_N_ROLES];

  for (BdRole role = 0; role < BD_ACTIVITY_N_ROLES; role++)
    stacks[role] = add_stack (builder, role);

  for (int n_left = g_rand_int_range (rand, 1, 20000); n_left > 0; n_left--)
    {
      double weight = g_rand_double_range (rand, -10, 30);

      time_ns += g_rand_int_range (rand, 0, g_rand_int_range (rand, 0, 2000) == 0 ? 100 * MS : 20);
      bd_column_append (allocator, &rows->times_ns, time_ns);
      bd_column_append (allocator, &rows->stacks,
                        stacks[g_rand_int_range (rand, 0, BD_ACTIVITY_N_ROLES)]);
      bd_column_append (allocator, weights,
                        g_rand_int_range (rand, 0, 5000) == 0 ? weight * MS : weight);
    }

  return bd_builder_finish (builder, NULL);
}

/* The quanta of a row, which lasts from @start to @end, that lie before @position. */
static gint64
count_before (gint64 quanta, double start, double end, double position)
{
  if (position <= start || position >= end)
    return position <= start ? 0 : quanta;

  return (gint64) ((double) quanta * (position - start) / (end - start));
}

/* What the header describes, row by row. */
static void
sum_rows (const BdActivity *activity,
          BdTrackIndex track,
          BdMetricIndex metric,
          BdRange range,
          gint64 sums[][BD_ACTIVITY_N_ROLES])
{
  const BdProfile *profile = activity->profile;
  const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);
  BdSampleClock clock = bd_sample_clock (profile, &profile->tracks[track], series);
  BdSeriesCursor cursor = bd_row_filter_walk (activity->filter, track, metric, BD_RANGE_ALL);
  double length_ns = (double) (range.end_ns - range.start_ns);

  while (bd_series_cursor_next (&cursor))
    {
      BdRange row = bd_sample_clock_get_range (&clock, &cursor);
      gint64 row_ns = MAX (row.end_ns - row.start_ns, 1);
      gint64 quanta = (gint64) (fabs (cursor.weight) / activity->quantum);
      BdRole role = series->idle != NULL && series->idle[cursor.row]
                        ? BD_ROLE_IDLE
                        : profile->categories[profile->stack_categories[cursor.stack]].role;

      if (profile->metrics[metric].unit == BD_UNIT_NS && series->durations_ns == NULL)
        row_ns = MAX (row_ns, (gint64) fabs (cursor.weight));
      row.start_ns = MIN (row.start_ns, activity->range.end_ns - 1);
      row.end_ns = MIN (row.start_ns + row_ns, activity->range.end_ns);

      double start = (double) (row.start_ns - range.start_ns) * BD_ACTIVITY_N_BINS / length_ns;
      double end = (double) (row.end_ns - range.start_ns) * BD_ACTIVITY_N_BINS / length_ns;

      for (int bin = (int) CLAMP (start, 0, BD_ACTIVITY_N_BINS);
           bin < BD_ACTIVITY_N_BINS && bin <= end; bin++)
        sums[bin][role] +=
            count_before (quanta, start, end, bin + 1) - count_before (quanta, start, end, bin);
    }
}

static void
assert_blocks_equal_rows (const BdProfile *profile, const BdQuery *query, GRand *rand)
{
  g_autoptr (BdActivity) activity = bd_activity_new_for_query (profile, query, NULL, NULL);

  for (guint lane = 0; lane < activity->n_lanes; lane++)
    {
      BdTimeAxis axis = bd_time_axis (activity->range, 1);

      for (int zoom = 0; zoom < 4; zoom++)
        {
          g_autofree BdActivityBin *bins = bd_activity_sum_bins (activity, lane, axis.visible);
          gint64 sums[BD_ACTIVITY_N_BINS][BD_ACTIVITY_N_ROLES] = { 0 };

          sum_rows (activity, activity->lanes[lane].track, query->metric, axis.visible, sums);
          for (guint bin = 0; bin < BD_ACTIVITY_N_BINS; bin++)
            for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
              g_assert_cmpfloat (bins[bin].weights[role], ==,
                                 (float) ((double) sums[bin][role] * activity->quantum));

          /* The ends of the recording always have rows. */
          bd_time_axis_zoom (&axis, g_rand_double_range (rand, 1, 100),
                             g_rand_int_range (rand, 0, 3) / 2.0);
        }
    }
}

static void
test_random_blocks_equal_rows (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (23);

  for (int round = 0; round < 24; round++)
    {
      g_autoptr (BdProfile) profile =
          round % 2 == 0 ? make_bursty_profile (rand) : bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_query_new (profile);

      query->hide_idle = g_rand_boolean (rand);
      for (query->metric = 0; query->metric < profile->n_metrics; query->metric++)
        assert_blocks_equal_rows (profile, query, rand);
    }
}

static void
test_no_times (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("main;work 3\n");
  g_autoptr (BdActivity) activity =
      bd_activity_new_for_query (profile, &(BdQuery){ .metric = 0 }, NULL, NULL);

  g_assert_cmpuint (activity->n_lanes, ==, 0);
}

static void
test_cancel (void)
{
  g_autoptr (BdProfile) profile = make_profile ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (bd_activity_new_for_query (
      profile, &(BdQuery){ .metric = profile->default_metric }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/activity/levels", test_levels);
  g_test_add_func ("/activity/random-weight-is-kept", test_random_weight_is_kept);
  g_test_add_func ("/activity/random-blocks-equal-rows", test_random_blocks_equal_rows);
  g_test_add_func ("/activity/no-times", test_no_times);
  g_test_add_func ("/activity/cancel", test_cancel);
  g_test_add_func ("/activity/sleep", test_a_sample_before_a_sleep_lasts_one_interval);
  g_test_add_func ("/activity/within-markers", test_a_span_is_cut_to_the_markers);
  return g_test_run ();
}
