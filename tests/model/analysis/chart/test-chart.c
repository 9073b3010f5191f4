#include "analysis/chart/bd-chart.h"
#include "analysis/chart/bd-sample-clock.h"
#include "bd-test.h"

#define N_ROUNDS 600

#define SPAN(name, ts, dur)                                                                        \
  "{`ph`:`X`,`pid`:1,`tid`:1,`name`:`" name "`,`ts`:" #ts ",`dur`:" #dur "}"

static BdChart *
make_chart (const BdProfile *profile, const BdQuery *query)
{
  g_autoptr (GError) error = NULL;
  BdChart *chart = bd_chart_new (profile, query, NULL, &error);

  g_assert_no_error (error);
  return chart;
}

/* As "name start-end", indented by depth, in microseconds. */
static void
assert_calls (const BdProfile *profile, const BdQuery *query, const char *expected)
{
  g_autoptr (BdChart) chart = make_chart (profile, query);
  const BdCallSequence *calls = chart->threads[0].calls;
  g_autoptr (GString) text = g_string_new (NULL);

  for (const BdCall *call = calls->calls; call < calls->calls + calls->n_calls; call++)
    g_string_append_printf (text, "%*s%s %d-%d\n", (int) call->depth, "",
                            bd_profile_get_function_name (profile, call->function),
                            (int) (call->start_ns / 1000), (int) (call->end_ns / 1000));

  g_assert_cmpstr (text->str, ==, expected);
}

static BdProfile *
load_spans (void)
{
  return bd_test_load ("[" SPAN ("a", 0, 30) "," SPAN ("b", 0, 10) "," SPAN ("b", 10, 10) "," SPAN (
      "c", 12, 3) "," SPAN ("empty", 25, 0) "," SPAN ("a", 30, 5) "]");
}

static void
test_equal_spans_stay_apart (void)
{
  g_autoptr (BdProfile) profile = load_spans ();
  g_autoptr (BdQuery) query = bd_test_query (profile, "time");
  g_autoptr (BdChart) chart = make_chart (profile, query);
  const BdCallSequence *calls = chart->threads[0].calls;

  assert_calls (profile, query, "a 0-30\n b 0-10\n b 10-20\n  c 12-15\n empty 25-25\na 30-35\n");
  g_assert_cmpint (bd_call_sequence_get_self_ns (calls, 0), ==, 10000);
  g_assert_true (bd_call_sequence_find_span (calls, profile, 2) == &profile->tracks->spans[2]);
}

/* The second task has the first one's name, and starts where that ends. */
static void
test_spans_in_activity (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "[{`ph`:`M`,`pid`:1,`tid`:1,`name`:`thread_name`,`args`:{`name`:`CrRendererMain`}},"
      "{`ph`:`X`,`pid`:1,`tid`:1,`cat`:`toplevel`,`name`:`RunTask`,`ts`:0,`dur`:30},"
      "{`ph`:`X`,`pid`:1,`tid`:1,`cat`:`devtools.timeline`,`name`:`FunctionCall`,`ts`:1,`dur`:20},"
      "{`ph`:`X`,`pid`:1,`tid`:1,`cat`:`devtools.timeline`,`name`:`Layout`,`ts`:10,`dur`:5},"
      "{`ph`:`X`,`pid`:1,`tid`:1,`cat`:`toplevel`,`name`:`RunTask`,`ts`:30,`dur`:10},"
      "{`ph`:`P`,`pid`:1,`tid`:1,`name`:`Profile`,`id`:1,`ts`:0,`args`:{`data`:{`startTime`:0}}},"
      "{`ph`:`P`,`pid`:1,`tid`:1,`name`:`ProfileChunk`,`id`:1,`ts`:40,`args`:{`data`:{`cpuProfile`:"
      "{`nodes`:[{`id`:1,`callFrame`:{`functionName`:`(root)`}},"
      "{`id`:2,`parent`:1,`callFrame`:{`functionName`:`f`,`url`:`a.js`}}],`samples`:[2,2]},"
      "`timeDeltas`:[5,12]}}}]");
  g_autoptr (BdQuery) query = bd_test_query (profile, "activity");
  g_autoptr (BdChart) chart = make_chart (profile, query);
  const BdCallSequence *calls = chart->threads[0].calls;

  assert_calls (profile, query,
                "RunTask 0-30\n FunctionCall 1-21\n  f 5-21\n   Layout 10-15\nRunTask 30-40\n");
  for (BdCallIndex call = 0; call < calls->n_calls; call++)
    g_assert_cmpint (bd_call_sequence_is_exact (calls, profile, call), ==, call != 2);
}

/* At 1 ms each: a>b, a>b, a>c, no stack, a; then a sleep, and a again. */
static void
test_runs_of_samples (void)
{
  static const int times_ms[] = { 0, 1, 2, 3, 4, 20 };
  static const char *const stacks[] = { "ab", "ab", "ac", "", "a", "a" };
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdRows *rows = bd_track_builder_add_samples (bd_builder_add_track (builder));

  bd_rows_measure_uniformly (rows, bd_builder_add_metric (builder, "samples", BD_UNIT_COUNT), 1);
  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    {
      BdStackIndex stack = BD_NONE;

      for (const char *name = stacks[i]; *name != '\0'; name++)
        {
          BdFunction function = { bd_builder_add_slice (builder, (BdSlice){ name, 1 }) };

          stack = bd_builder_add_stack (builder, stack,
                                        bd_builder_add_plain_frame (builder, &function, 0));
        }

      bd_column_append (allocator, &rows->stacks, stack);
      bd_column_append (allocator, &rows->times_ns, times_ms[i] * 1000000);
    }

  g_autoptr (BdProfile) profile = bd_builder_finish (builder, NULL);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  assert_calls (profile, query, "a 0-3000\n b 0-2000\n c 2000-3000\na 4000-5000\na 20000-21000\n");
  g_assert_cmpint (bd_chart_get_bounds (profile).end_ns, ==, 21000000);
}

static void
assert_tree (const BdChart *chart, const BdCallSequence *sequence)
{
  const BdCall *calls = sequence->calls;

  for (BdCallIndex i = 0; i < sequence->n_calls; i++)
    {
      const BdCall *parent = calls[i].parent != BD_NONE ? &calls[calls[i].parent] : NULL;
      BdCallIndex next = i + 1;

      while (next < sequence->n_calls && calls[next].depth > calls[i].depth)
        next++;

      g_assert_cmpuint (bd_call_sequence_skip (sequence, i), ==, next);
      g_assert_true (next == sequence->n_calls || calls[next].start_ns >= calls[i].end_ns);
      g_assert_cmpuint (bd_call_path_table_get_parent (chart->paths, calls[i].path), ==,
                        parent != NULL ? parent->path : BD_NONE);
      g_assert_true (parent == NULL ||
                     (parent->start_ns <= calls[i].start_ns && calls[i].end_ns <= parent->end_ns));
    }
}

/* The self times of a path's calls are what the call tree gives for it. */
static void
assert_self_times (const BdChart *chart, const BdQuery *query)
{
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (chart->profile, query, NULL, NULL);
  guint32 n_paths = bd_call_path_table_get_size (chart->paths);
  g_autofree double *sums_ns = g_new0 (double, n_paths);

  for (BdTrackIndex track = 0; track < chart->profile->n_tracks; track++)
    {
      const BdCallSequence *calls = chart->threads[track].calls;

      for (BdCallIndex i = 0; i < calls->n_calls; i++)
        sums_ns[calls->calls[i].path] += (double) bd_call_sequence_get_self_ns (calls, i);
    }

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    g_assert_cmpfloat (sums_ns[path], ==, breakdown->costs[path].self);
}

static BdCallPathIndex
get_ancestor (const BdCallPathTable *paths, BdCallPathIndex path, guint32 depth)
{
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof path);

  for (; path != BD_NONE; path = bd_call_path_table_get_parent (paths, path))
    g_array_prepend_val (chain, path);

  return depth < chain->len ? g_array_index (chain, BdCallPathIndex, depth) : BD_NONE;
}

/* The naive layout: a box for each sample in each row, joined to an equal one that it touches. */
static void
assert_naive_row (const BdChart *chart, BdTrackIndex index, guint32 row)
{
  const BdTrack *track = &chart->profile->tracks[index];
  const BdSeries *series = bd_track_get_series (track, chart->query->metric);
  const BdChartThread *thread = &chart->threads[index];
  BdSampleClock clock = bd_sample_clock (chart->profile, track, series);
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (BdCall));
  BdCall *last = NULL;

  for (guint32 i = 0; i < series->n_rows; i++)
    {
      if (series->stacks[i] == BD_NONE || chart->paths->stack_paths[series->stacks[i]] == BD_NONE ||
          (chart->query->hide_idle && series->idle != NULL && series->idle[i]))
        continue;

      BdCall box = { series->times_ns[i], bd_sample_clock_get_end_ns (&clock, i),
                     .path = get_ancestor (chart->paths,
                                           chart->paths->stack_paths[series->stacks[i]], row) };

      if (box.path == BD_NONE)
        last = NULL;
      else if (last != NULL && last->path == box.path && last->end_ns == box.start_ns)
        last->end_ns = box.end_ns;
      else
        last = &g_array_index (g_array_append_val (boxes, box), BdCall, boxes->len - 1);
    }

  const BdBoxRows *rows = thread->call_rows;

  g_assert_cmpuint (boxes->len, ==,
                    row < rows->n_rows ? rows->row_starts[row + 1] - rows->row_starts[row] : 0);
  for (guint i = 0; i < boxes->len; i++)
    {
      const BdCall *call = &thread->calls->calls[rows->items[rows->row_starts[row] + i]];
      const BdCall *box = &g_array_index (boxes, BdCall, i);

      g_assert_cmpint (call->start_ns, ==, box->start_ns);
      g_assert_cmpint (call->end_ns, ==, box->end_ns);
      g_assert_cmpuint (call->path, ==, box->path);
    }
}

static void
add_random_transform (GRand *rand, const BdProfile *profile, BdQuery *query, gboolean of_spans)
{
  g_autofree char *name = g_strdup_printf ("f%d", g_rand_int_range (rand, 0, 4));
  BdFunctionIndex function = bd_test_find_function (profile, name);
  BdTransformKind kind;

  do
    kind = g_rand_int_range (rand, 0, BD_N_TRANSFORM_KINDS);
  while (bd_transform_types[kind].operand != BD_OPERAND_FUNCTIONS);

  g_autoptr (BdTransform) transform =
      of_spans && g_rand_int_range (rand, 0, 4) == 0
          ? bd_transform_new_for_text (BD_TRANSFORM_WITHIN_MARKERS, BD_FRAMES_ALL, name)
          : bd_transform_new (kind, query->frames, &function, 1);

  bd_query_add_transform (query, transform);
}

static void
test_a_dropped_call_cuts_its_caller (void)
{
  g_autoptr (BdProfile) profile = load_spans ();
  g_autoptr (BdQuery) query = bd_test_query (profile, "time");
  BdFunctionIndex c = bd_test_find_function (profile, "c");
  g_autoptr (BdTransform) drop =
      bd_transform_new (BD_TRANSFORM_DROP_FUNCTION, BD_FRAMES_ALL, &c, 1);

  bd_query_add_transform (query, drop);
  assert_calls (profile, query,
                "a 0-12\n b 0-10\n b 10-12\na 15-30\n b 15-20\n empty 25-25\na 30-35\n");
}

static void
test_random_profiles (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      gboolean of_spans = round % 2;
      g_autoptr (BdQuery) query = bd_test_query (profile, of_spans ? "time" : "samples");

      query->frames = g_rand_int_range (rand, BD_FRAMES_ALL, BD_FRAMES_NATIVE + 1);
      query->hide_idle = g_rand_boolean (rand);
      for (int n = g_rand_int_range (rand, 0, 3); n > 0; n--)
        add_random_transform (rand, profile, query, of_spans);

      g_autoptr (BdChart) chart = make_chart (profile, query);

      if (of_spans)
        assert_self_times (chart, query);
      for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
        {
          assert_tree (chart, chart->threads[track].calls);
          for (guint32 row = 0; !of_spans && row <= chart->threads[track].call_rows->n_rows; row++)
            assert_naive_row (chart, track, row);
        }
    }
}

static void
test_finding_and_matching (void)
{
  g_autoptr (BdProfile) profile = load_spans ();
  g_autoptr (BdQuery) query = bd_test_query (profile, "time");
  g_autoptr (BdChart) chart = make_chart (profile, query);
  g_autoptr (BdChartMatches) matches = bd_chart_matches_new (chart, "/^[bc]$/", NULL);
  BdFunctionIndex a = bd_test_find_function (profile, "a");
  const guint32 expected[] = { 1, 2, 3 };
  const BdBoxRows *rows = matches->calls[0];
  BdTrackIndex track;

  g_assert_cmpmem (rows->items, rows->row_starts[rows->n_rows] * sizeof (guint32), expected,
                   sizeof expected);
  g_assert_cmpuint (bd_chart_find_call (chart, query, a, NULL, &track), ==, 0);
  query->range = (BdRange){ 29000, 35000 };
  g_assert_cmpuint (bd_chart_find_call (chart, query, a, NULL, &track), ==, 5);
  g_assert_cmpuint (bd_call_sequence_find (chart->threads[0].calls, a, query->range), ==, 5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chart/equal-spans-stay-apart", test_equal_spans_stay_apart);
  g_test_add_func ("/chart/runs-of-samples", test_runs_of_samples);
  g_test_add_func ("/chart/a-dropped-call-cuts-its-caller", test_a_dropped_call_cuts_its_caller);
  g_test_add_func ("/chart/random-profiles", test_random_profiles);
  g_test_add_func ("/chart/finding-and-matching", test_finding_and_matching);
  g_test_add_func ("/chart/spans-in-activity", test_spans_in_activity);
  return g_test_run ();
}
