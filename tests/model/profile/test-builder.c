#include "base/bd-time-sort.h"
#include "bd-test.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-stack-rewrite.h"

static BdFrameIndex
add_frame (BdBuilder *builder, const char *name, BdCategoryIndex category)
{
  return bd_builder_add_plain_frame (
      builder, &(BdFunction){ .name = bd_builder_add_string (builder, name) }, category);
}

static void
add_span (BdBuilder *builder, const char *name, gint64 start_ns, gint64 end_ns, gint64 cpu_ns)
{
  BdTrackBuilder *track = bd_builder_ensure_track (builder, 0, 0);

  bd_column_append (bd_builder_get_allocator (builder), &track->spans,
                    (BdRawSpan){ start_ns, end_ns, cpu_ns, add_frame (builder, name, 0) });
}

static void
add_sample (BdBuilder *builder, BdRows *rows, BdStackIndex stack, gint64 time_ns)
{
  bd_column_append (bd_builder_get_allocator (builder), &rows->stacks, stack);
  bd_column_append (bd_builder_get_allocator (builder), &rows->times_ns, time_ns);
}

static BdProfile *
finish (BdBuilder *builder)
{
  g_autoptr (GError) error = NULL;
  BdProfile *profile = bd_builder_finish (builder, &error);

  g_assert_no_error (error);
  return profile;
}

static void
test_spans_nest_in_any_order (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();

  add_span (builder, "leaf", 20, 30, 8);
  add_span (builder, "first", 0, 50, -1);
  add_span (builder, "outer", 0, 100, 70);
  add_span (builder, "twin", 0, 100, 60);
  add_span (builder, "next", 100, BD_TIME_NEVER, -1);
  add_span (builder, "last", 130, 130, -1);
  bd_builder_include_time (builder, 900);

  g_autoptr (BdProfile) profile = finish (builder);

  bd_test_assert_folded (profile, "time",
                         "next 30\nouter;twin 50\nouter;twin;first 40\nouter;twin;first;leaf 10\n");
  bd_test_assert_folded (profile, "cpu", "outer 10\nouter;twin 52\nouter;twin;first;leaf 8\n");
  g_assert_cmpuint (profile->tracks[0].spans[3].depth, ==, 3);
  g_assert_cmpuint (profile->tracks[0].spans[3].parent, ==, 2);
  g_assert_null (profile->warnings[0]);
}

static void
test_samples_beside_spans (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdRows *rows = bd_track_builder_add_samples (bd_builder_ensure_track (builder, 0, 0));
  BdCategoryIndex idle = bd_builder_add_category (builder, 0, BD_ROLE_IDLE);
  BdStackIndex work = bd_builder_add_stack (builder, BD_NONE, add_frame (builder, "work", 0));
  BdStackIndex wait = bd_builder_add_stack (builder, work, add_frame (builder, "wait", idle));
  BdStackIndex poll = bd_builder_add_stack (builder, wait, add_frame (builder, "poll", BD_NONE));

  bd_builder_add_metric (builder, "unused", BD_UNIT_COUNT);
  bd_rows_measure_gaps (rows, bd_builder_add_metric (builder, "time", BD_UNIT_NS), 5);
  add_sample (builder, rows, poll, 30);
  add_sample (builder, rows, work, 10);
  add_span (builder, "task", 0, 7, -1);

  g_autoptr (BdProfile) profile = finish (builder);
  g_autoptr (BdQuery) query = bd_test_query (profile, "sample-time");

  g_assert_cmpuint (profile->n_metrics, ==, 2);
  bd_test_assert_folded (profile, "time", "task 7\n");
  bd_test_assert_folded (profile, "sample-time", "work 20\nwork;wait;poll 5\n");

  query->hide_idle = TRUE;
  g_autofree char *busy = bd_test_fold (profile, query);
  g_assert_cmpstr (busy, ==, "work 20\n");
}

static void
test_unusable_rows_are_refused (void)
{
  static const struct
  {
    gint64 time_ns;
    BdStackIndex stack;
    double weight;
    const char *cause;
  } cases[] = {
    { G_MAXINT64, 0, 1, "146 years" },
    { 0, 1, 1, "not in the file" },
    { 0, 0, G_MAXDOUBLE, "too large" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (BdBuilder) builder = bd_builder_new ();
      g_autoptr (GError) error = NULL;
      BdRows *rows = bd_track_builder_add_rows (bd_builder_add_track (builder));

      bd_builder_add_stack (builder, BD_NONE, add_frame (builder, "f", 0));
      bd_rows_measure_uniformly (rows, bd_builder_add_metric (builder, "m", BD_UNIT_NONE),
                                 cases[i].weight);
      add_sample (builder, rows, cases[i].stack, cases[i].time_ns);

      g_assert_null (bd_builder_finish (builder, &error));
      g_assert_nonnull (strstr (error->message, cases[i].cause));
    }
}

static void
test_failed_allocation_is_an_error (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GError) error = NULL;
  g_auto (BdIndexColumn) column = { 0 };

  g_assert_false (bd_column_reserve (bd_builder_get_allocator (builder), &column, G_MAXUINT32));
  add_span (builder, "late", 0, 1, -1);
  g_assert_null (bd_builder_finish (builder, &error));
  g_assert_error (error, BD_ERROR, BD_ERROR_TOO_LARGE);
}

static void
test_strings_and_payloads (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdStringId broken = bd_builder_add_slice (builder, (BdSlice){ "a\xff\0b", 4 });
  BdPayloadId begin = bd_builder_add_payload (builder, bd_slice_from_string ("{\"a\":1,\"b\":2}"));
  BdPayloadId end = bd_builder_add_payload (builder, bd_slice_from_string ("{ \"b\":3 }"));

  g_assert_cmpstr (bd_builder_get_string (builder, broken).data, ==, "a��b");
  g_assert_cmpuint (bd_builder_add_payload (builder, bd_slice_from_string ("{ \"b\":3 }")), ==,
                    end);

  BdSlice joined = bd_builder_get_payload (builder, bd_builder_join_payloads (builder, begin, end));

  g_assert_cmpint (bd_json_path_get_int (joined, "a", 0), ==, 1);
  g_assert_cmpint (bd_json_path_get_int (joined, "b", 0), ==, 3);
}

static void
test_sorting_is_stable (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (BdAllocator) allocator = { 0 };
  BdRange rows[300];

  for (int round = 0; round < 300; round++)
    {
      guint32 n_rows = (guint32) g_rand_int_range (rand, 0, G_N_ELEMENTS (rows));
      gint32 disorder = 1 << g_rand_int_range (rand, 0, 10);

      for (guint32 i = 0; i < n_rows; i++)
        rows[i] = (BdRange){ (i + g_rand_int_range (rand, 0, disorder)) / 4, i };
      bd_time_sort_rows (&allocator, rows, n_rows, sizeof *rows);

      for (guint32 i = 1; i < n_rows; i++)
        g_assert_cmpint (rows[i - 1].start_ns * 1000 + rows[i - 1].end_ns, <,
                         rows[i].start_ns * 1000 + rows[i].end_ns);
    }
}

static void
test_restacking_keeps_all_else (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (BdProfile) base = bd_test_random_profile (rand);
  g_autoptr (BdBuilder) builder = bd_stack_rewrite_begin (base);
  g_autofree BdStackIndex *map = g_new (BdStackIndex, base->n_stacks);
  BdStackIndex root = bd_builder_add_stack (builder, BD_NONE, add_frame (builder, "root", 0));

  for (BdStackIndex stack = 0; stack < base->n_stacks; stack++)
    map[stack] = bd_builder_add_stack (
        builder, base->stack_parents[stack] != BD_NONE ? map[base->stack_parents[stack]] : root,
        base->stack_frames[stack]);

  g_autoptr (BdProfile) profile = bd_stack_rewrite_finish (builder, map, NULL);

  for (BdMetricIndex metric = 0; metric < base->n_metrics; metric++)
    {
      g_autoptr (BdQuery) query = bd_query_new (base);

      query->metric = metric;

      g_autofree char *before = bd_test_fold (base, query);
      g_autofree char *after = bd_test_fold (profile, query);
      g_autoptr (GString) stripped = g_string_new (after);

      g_assert_cmpuint (g_string_replace (stripped, "root;", "", 0), >, 0);
      g_assert_cmpstr (stripped->str, ==, before);
    }
}

static char *
dump_large_profile (const char *n_threads)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  const BdFrameIndex frames[] = { add_frame (builder, "a", 0), add_frame (builder, "b", 0) };

  for (int t = 0; t < 6; t++)
    {
      BdTrackBuilder *track = bd_builder_add_track (builder);

      for (int i = 0; i < 10000; i++)
        {
          gint64 start_ns = g_rand_int_range (rand, 0, 1000000);

          bd_column_append (bd_builder_get_allocator (builder), &track->spans,
                            (BdRawSpan){ start_ns, start_ns + g_rand_int_range (rand, 0, 500),
                                         g_rand_int_range (rand, -1, 99),
                                         frames[g_rand_boolean (rand)] });
        }
    }

  g_setenv ("BACKDRAFT_THREADS", n_threads, TRUE);

  g_autoptr (BdProfile) profile = finish (builder);

  g_unsetenv ("BACKDRAFT_THREADS");
  return bd_test_dump_profile (profile);
}

static void
test_threads_do_not_change_the_result (void)
{
  g_autofree char *alone = dump_large_profile ("1");
  g_autofree char *together = dump_large_profile ("4");

  g_assert_true (g_str_equal (alone, together));
}

static void
test_finishing_is_cancelled (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GError) error = NULL;

  bd_builder_set_cancellable (builder, cancellable);
  add_span (builder, "f", 0, 10, -1);
  g_assert_false (bd_builder_should_stop (builder));

  g_cancellable_cancel (cancellable);
  g_assert_null (bd_builder_finish (builder, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* A process is one row however often it is mentioned, and only one without a name takes that of a
 * thread.
 */
static void
test_processes (void)
{
  static const struct
  {
    const char *pid, *stated_name, *thread_name;
    gboolean is_main;
    BdTrackKind kind;
    BdProcessIndex process;
    const char *process_name;
  } tracks[] = {
    { "7", "", "worker", FALSE, BD_TRACK_THREAD, 1, "app" },
    { "8", "", "heap", FALSE, BD_TRACK_LANE, 2, "first" },
    { "7", "", "app", TRUE, BD_TRACK_THREAD, 1, "app" },
    { "8", "", "first", FALSE, BD_TRACK_THREAD, 2, "first" },
    { "8", "", "second", FALSE, BD_TRACK_THREAD, 2, "first" },
    { "9", "", "main", TRUE, BD_TRACK_THREAD, 3, "stated" },
    { "9", "earlier", "io", FALSE, BD_TRACK_THREAD, 3, "stated" },
    { "9", "stated", "net", FALSE, BD_TRACK_THREAD, 3, "stated" },
    { "", "one", "heap", FALSE, BD_TRACK_LANE, 4, "one" },
    { "", "other", "heap", FALSE, BD_TRACK_LANE, 5, "other" },
    { "", "", "stray", TRUE, BD_TRACK_THREAD, 0, "" },
  };
  g_autoptr (BdBuilder) builder = bd_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (tracks); i++)
    {
      BdTrackBuilder *track = bd_builder_add_track (builder);

      track->process =
          bd_builder_add_process (builder, bd_builder_add_string (builder, tracks[i].pid),
                                  bd_builder_add_string (builder, tracks[i].stated_name));
      track->name = bd_builder_add_string (builder, tracks[i].thread_name);
      track->is_main = tracks[i].is_main;
      track->kind = tracks[i].kind;
    }
  bd_builder_name_processes_after_threads (builder);

  g_autoptr (BdProfile) profile = bd_builder_finish (builder, NULL);

  g_assert_cmpuint (profile->n_processes, ==, 6);
  for (BdTrackIndex i = 0; i < G_N_ELEMENTS (tracks); i++)
    {
      const BdProcess *process = bd_profile_get_track_process (profile, i);

      g_assert_cmpuint (profile->tracks[i].process, ==, tracks[i].process);
      g_assert_cmpstr (bd_profile_get_string (profile, process->pid), ==, tracks[i].pid);
      g_assert_cmpstr (bd_profile_get_string (profile, process->name), ==, tracks[i].process_name);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/builder/processes", test_processes);
  g_test_add_func ("/builder/spans-nest-in-any-order", test_spans_nest_in_any_order);
  g_test_add_func ("/builder/samples-beside-spans", test_samples_beside_spans);
  g_test_add_func ("/builder/unusable-rows", test_unusable_rows_are_refused);
  g_test_add_func ("/builder/failed-allocation", test_failed_allocation_is_an_error);
  g_test_add_func ("/builder/strings-and-payloads", test_strings_and_payloads);
  g_test_add_func ("/builder/sorting-is-stable", test_sorting_is_stable);
  g_test_add_func ("/builder/restacking", test_restacking_keeps_all_else);
  g_test_add_func ("/builder/threads", test_threads_do_not_change_the_result);
  g_test_add_func ("/builder/cancelling", test_finishing_is_cancelled);
  return g_test_run ();
}
