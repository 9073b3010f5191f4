#include "analysis/chart/bd-activity.h"
#include "bd-test.h"
#include "profile/bd-builder.h"

#define MS G_GINT64_CONSTANT (1000000)

/* Adds a sample for each millisecond from @start_ms up to @end_ms. */
static void
add_samples (BdBuilder *builder, BdRows *rows, BdRole role, int start_ms, int end_ms)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  g_autofree char *text = g_strdup_printf ("role %d", role);
  BdStringId name = bd_builder_add_string (builder, text);
  BdFrameIndex frame = bd_builder_add_plain_frame (builder, &(BdFunction){ .name = name },
                                                   bd_builder_add_category (builder, name, role));

  for (int ms = start_ms; ms < end_ms; ms++)
    {
      bd_column_append (allocator, &rows->stacks, bd_builder_add_stack (builder, BD_NONE, frame));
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
  BdRange range = { range_ms.start_ns * MS, range_ms.end_ns * MS };

  g_assert_cmpfloat_with_epsilon (bd_activity_get_levels (activity, lane, range).weights[role],
                                  level, 0.01);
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
  g_assert_cmpuint (bd_activity_find_lane (all, 0), ==, 1);
  g_assert_cmpuint (bd_activity_find_lane (all, 2), ==, BD_NONE);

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
sum_lane (const BdActivityLane *lane)
{
  double sum = 0;

  for (guint bin = 0; bin < BD_ACTIVITY_N_BINS; bin++)
    for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
      sum += lane->bins[bin].weights[role];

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

      g_assert_cmpfloat_with_epsilon (sum_lane (lane), breakdown->total,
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
  g_test_add_func ("/activity/no-times", test_no_times);
  g_test_add_func ("/activity/cancel", test_cancel);
  g_test_add_func ("/activity/sleep", test_a_sample_before_a_sleep_lasts_one_interval);
  g_test_add_func ("/activity/within-markers", test_a_span_is_cut_to_the_markers);
  return g_test_run ();
}
