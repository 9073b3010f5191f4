#include "analysis/memory/bd-class-table.h"
#include "analysis/memory/bd-pause-blame.h"
#include "analysis/memory/bd-window-ranking.h"
#include "bd-test.h"
#include "formats/firefox/bd-firefox-finders.h"

#define MS G_GINT64_CONSTANT (1000000)
#define N_SEEDS 60
#define N_FUNCTIONS 6

/* A Firefox profile under construction, with the thread that is being filled. */
typedef struct
{
  BdBuilder *builder;
  BdTrackBuilder *track;
  BdRows *rows;
  BdWeightColumn *sizes;
} Recording;

static void
add_thread (Recording *self)
{
  if (self->builder == NULL)
    self->builder = bd_builder_new ();

  bd_builder_set_gc_finder (self->builder, bd_firefox_find_gcs);
  bd_builder_include_time (self->builder, 0);
  self->track = bd_builder_add_track (self->builder);
  self->rows = bd_track_builder_add_rows (self->track);
  self->sizes = bd_rows_measure (
      self->rows, bd_builder_add_metric (self->builder, BD_METRIC_ALLOC_BYTES, BD_UNIT_BYTES));
  bd_rows_measure_uniformly (
      self->rows, bd_builder_add_metric (self->builder, BD_METRIC_ALLOC_COUNT, BD_UNIT_COUNT), 1);
}

/* Each letter of @stack is a function, and its first also names the class. */
static void
allocate (Recording *self, gint64 time_ms, const char *stack, double bytes)
{
  BdBuilder *builder = self->builder;
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdStackIndex leaf = BD_NONE;

  for (const char *letter = stack; *letter != '\0'; letter++)
    {
      BdFunction function = { bd_builder_add_slice (builder, (BdSlice){ letter, 1 }) };

      leaf =
          bd_builder_add_stack (builder, leaf, bd_builder_add_plain_frame (builder, &function, 0));
    }

  bd_column_append (allocator, &self->rows->stacks, leaf);
  bd_column_append (allocator, &self->rows->times_ns, time_ms * MS);
  bd_column_append (allocator, &self->rows->classes,
                    bd_builder_add_slice (builder, (BdSlice){ stack, 1 }));
  bd_column_append (allocator, self->sizes, bytes);
}

static void
mark (Recording *self, const char *name, gint64 from_ms, gint64 to_ms, const char *members)
{
  g_autofree char *json = g_strdup_printf (
      "{`%s`:{%s}}", g_str_equal (name, "GCMinor") ? "nursery" : "timings", members);
  BdMarker marker = { from_ms * MS, to_ms * MS, bd_builder_add_string (self->builder, name),
                      .stack = BD_NONE };

  g_strdelimit (json, "`", '"');
  marker.payload = bd_builder_add_payload (self->builder, bd_slice_from_string (json));
  bd_column_append (bd_builder_get_allocator (self->builder), &self->track->markers, marker);
}

static BdProfile *
finish (Recording *self)
{
  g_autoptr (BdBuilder) builder = self->builder;
  g_autoptr (GError) error = NULL;
  BdProfile *profile = bd_builder_finish (builder, &error);

  g_assert_no_error (error);
  return profile;
}

static double
get_pause_ms (const BdPauseBlame *blame, const char *name)
{
  g_autoptr (BdFunctionTable) table = bd_function_table_new (blame->pauses, BD_SORT_BY_SELF, NULL);
  BdFunctionIndex function = bd_test_find_function (blame->pauses->profile, name);

  return bd_function_table_get_cost (table, function).self / MS;
}

static void
test_worked_example (void)
{
  Recording recording = { 0 };

  add_thread (&recording);
  allocate (&recording, 1, "a", 300);
  allocate (&recording, 2, "b", 100);
  mark (&recording, "GCMinor", 10, 14, "`reason`:`OUT_OF_NURSERY`");
  allocate (&recording, 15, "b", 400);
  mark (&recording, "GCMajor", 20, 40, "`reason`:`ALLOC_TRIGGER`,`slices`:2");
  mark (&recording, "GCSlice", 20, 25, "");
  mark (&recording, "GCMinor", 21, 23, "`reason`:`EVICT_NURSERY`");
  allocate (&recording, 30, "c", 50);
  mark (&recording, "GCSlice", 37, 40, "");
  mark (&recording, "GCMajor", 50, 56, "`reason`:`PAGE_HIDE`,`slices`:1");

  g_autoptr (BdProfile) profile = finish (&recording);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdPauseBlame) blame = bd_pause_blame_new (profile, query, NULL, NULL);
  const BdGcList *collections = bd_gc_list_get (profile, NULL);
  const BdGc *rows = collections->rows;

  g_assert_cmpuint (collections->n_rows, ==, 4);
  g_assert_cmpint (rows[1].pause_ns, ==, 8 * MS);
  g_assert_cmpint (rows[1].longest_slice_ns, ==, 5 * MS);
  g_assert_cmpfloat (rows[1].window_bytes, ==, 800);
  g_assert_cmpint (rows[2].own_pause_ns, ==, 0);
  g_assert_cmpint (rows[3].window.start_ns, ==, 40 * MS);
  g_assert_true (rows[3].is_nonincremental && !rows[1].is_nonincremental);
  g_assert_cmpfloat (bd_gc_list_summarize (collections, query).pause_ns, ==, 18 * MS);

  g_assert_cmpfloat_with_epsilon (get_pause_ms (blame, "a"), 3 + 3, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_pause_ms (blame, "b"), 1 + 5, 1e-9);
  g_assert_cmpfloat (blame->untriggered_ns, ==, 6 * MS);
  g_assert_cmpfloat (blame->bytes_during_cycles, ==, 50);
  g_assert_cmpfloat (blame->bytes_in_no_window, ==, 50);
}

static void
find_shared_gcs (const BdProfile *profile, BdTrackIndex track, BdGcLog *log)
{
  guint32 first = log->gcs.len;

  bd_firefox_find_gcs (profile, track, log);
  for (guint32 i = first; i < log->gcs.len; i++)
    log->gcs.items[i].heap_is_shared = TRUE;
}

static void
test_shared_heap (void)
{
  Recording recording = { 0 };

  add_thread (&recording);
  allocate (&recording, 1, "a", 100);
  mark (&recording, "GCMinor", 10, 14, "`reason`:`OUT_OF_NURSERY`");
  add_thread (&recording);
  recording.track->process =
      bd_builder_add_process (recording.builder, bd_builder_add_number (recording.builder, 2), 0);
  allocate (&recording, 2, "x", 5000);
  add_thread (&recording);
  allocate (&recording, 3, "b", 300);
  allocate (&recording, 20, "b", 70);
  bd_builder_set_gc_finder (recording.builder, find_shared_gcs);

  g_autoptr (BdProfile) profile = finish (&recording);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdPauseBlame) blame = bd_pause_blame_new (profile, query, NULL, NULL);
  g_autoptr (BdWindowRanker) ranker = bd_window_ranker_new (profile, query, NULL);
  const BdGc *gc = bd_gc_list_get (profile, NULL)->rows;

  g_assert_cmpfloat (gc->window_bytes, ==, 400);
  g_assert_cmpfloat (bd_window_ranker_rank (ranker, gc).functions[0].weight, ==, 300);
  g_assert_cmpfloat (get_pause_ms (blame, "a"), ==, 1);
  g_assert_cmpfloat (get_pause_ms (blame, "b"), ==, 3);
  g_assert_cmpfloat (get_pause_ms (blame, "x"), ==, 0);
  g_assert_cmpfloat (blame->bytes_in_no_window, ==, 5000 + 70);
}

static void
test_broken_cycles (void)
{
  Recording recording = { 0 };

  add_thread (&recording);
  mark (&recording, "GCMajor", 10, 30, "`status`:`aborted`");
  mark (&recording, "GCSlice", 10, 12, "");
  mark (&recording, "GCSlice", 40, 41, "`major_gc_number`:2,`slice`:0,`reason`:`ALLOC_TRIGGER`");
  mark (&recording, "GCSlice", 45, 47, "`major_gc_number`:2,`slice`:1");

  g_autoptr (BdProfile) profile = finish (&recording);
  const BdGcList *collections = bd_gc_list_get (profile, NULL);

  g_assert_cmpuint (collections->n_rows, ==, 2);
  g_assert_cmpint (collections->rows[0].pause_ns, ==, 2 * MS);
  g_assert_cmpint (collections->rows[1].pause_ns, ==, 3 * MS);
  g_assert_true (bd_gc_is_triggered (&collections->rows[1]));
  g_assert_cmpstr (bd_diagnostic_get_json (collections->warnings[0]), ==,
                   "{\"code\":\"gcs-aborted\",\"count\":1}");
  g_assert_cmpstr (bd_diagnostic_get_json (collections->warnings[1]), ==,
                   "{\"code\":\"gcs-unfinished\",\"count\":1}");
}

/* Its markers overlap in all ways, as no engine's would. */
static BdProfile *
record_at_random (GRand *rand)
{
  static const char *const names[] = { "GCMinor", "GCMinor", "GCSlice", "GCMajor" };
  static const char *const reasons[] = { "`reason`:`OUT_OF_NURSERY`", "`reason`:`ALLOC_TRIGGER`",
                                         "`reason`:`API`", "`status`:`aborted`" };
  Recording recording = { 0 };

  for (int n_threads = g_rand_int_range (rand, 1, 4); n_threads > 0; n_threads--)
    {
      add_thread (&recording);
      for (int n = g_rand_int_range (rand, 1, 150); n > 0; n--)
        {
          char stack[6] = "";

          for (int depth = g_rand_int_range (rand, 1, sizeof stack); depth-- > 0;)
            stack[depth] = (char) ('a' + g_rand_int_range (rand, 0, N_FUNCTIONS));
          allocate (&recording, g_rand_int_range (rand, 0, 500), stack,
                    g_rand_int_range (rand, 1, 1000));
        }

      for (int n = g_rand_int_range (rand, 0, 30); n > 0; n--)
        {
          int start_ms = g_rand_int_range (rand, 0, 500);

          mark (&recording, names[g_rand_int_range (rand, 0, G_N_ELEMENTS (names))], start_ms,
                start_ms + g_rand_int_range (rand, 0, 30),
                reasons[g_rand_int_range (rand, 0, G_N_ELEMENTS (reasons))]);
        }
    }

  return finish (&recording);
}

/* The cost of the stacks that are all of the chain from @node up to its top row. */
static double
get_ending_cost (const BdBreakdown *breakdown, BdCallTree *tree, BdNodeIndex node)
{
  for (BdCallPathIndex leaf = 0; leaf < bd_call_path_table_get_size (breakdown->paths); leaf++)
    {
      g_autoptr (GArray) chain = bd_call_tree_dup_functions (tree, node);
      BdCallPathIndex path = leaf;
      guint depth = 0;

      for (; path != BD_NONE && depth < chain->len &&
             bd_call_path_table_get_function (breakdown->paths, path) ==
                 g_array_index (chain, BdFunctionIndex, depth);
           depth++)
        path = bd_call_path_table_get_parent (breakdown->paths, path);

      if (path == BD_NONE && depth == chain->len)
        return breakdown->costs[leaf].self;
    }

  return 0;
}

static void
check_callers_add_up (const BdProfile *profile, BdQuery *query)
{
  BdMetricPair pair = bd_metric_pair_for_set (profile, BD_ALLOCATIONS_ALL);

  query->inverted = TRUE;

  g_autoptr (BdAllocationTree) all = bd_allocation_tree_new (profile, query, pair, NULL, NULL);
  g_autoptr (BdClassTable) classes = bd_class_table_new (profile, query, pair, NULL, NULL);

  double bytes = 0, count = 0;

  for (guint32 i = 0; i < classes->n_classes; i++)
    {
      bytes += classes->rows[i].bytes;
      count += classes->rows[i].count;
    }
  g_assert_cmpfloat (bytes, ==, all->bytes->total);
  g_assert_cmpfloat (count, ==, all->counts->total);

  for (BdNodeIndex node = 0; node < bd_call_tree_get_n_nodes (all->tree); node++)
    {
      BdNodeIndex first = 0;
      guint32 n_callers = bd_call_tree_expand (all->tree, node, &first);
      const BdCallNode *row = bd_call_tree_get_node (all->tree, node);
      double bytes = get_ending_cost (all->bytes, all->tree, node);
      double count = get_ending_cost (all->counts, all->tree, node);

      for (guint32 i = 0; i < n_callers; i++)
        {
          bytes += bd_call_tree_get_node (all->tree, first + i)->cost.total;
          count += bd_call_tree_get_node (all->tree, first + i)->second_cost.total;
        }

      g_assert_cmpfloat (bytes, ==, row->cost.total);
      g_assert_cmpfloat (count, ==, row->second_cost.total);
      if (node != BD_NODE_ROOT)
        g_assert_cmpfloat (row->cost.self, ==, row->depth == 1 ? row->cost.total : 0);
    }
}

static void
check_windows_are_apart (const BdProfile *profile, BdQuery *query)
{
  const BdGcList *collections = bd_gc_list_get (profile, NULL);

  for (guint32 i = 0; i < collections->n_rows; i++)
    {
      const BdGc *row = &collections->rows[i];

      g_assert_cmpint (row->window.start_ns, <=, row->window.end_ns);
      g_assert_cmpint (row->window.end_ns, ==, row->range.start_ns);
      for (const BdGc *earlier = collections->rows; earlier < row; earlier++)
        if (earlier->track == row->track && earlier->kind == row->kind)
          g_assert_cmpint (earlier->window.end_ns, <=, row->window.start_ns);

      bd_query_set_tracks (query, &row->track, 1);
      query->range = row->window;

      g_autoptr (BdBreakdown) window = bd_breakdown_new (profile, query, NULL, NULL);

      g_assert_cmpfloat (row->window_bytes, ==, window->total);
    }
}

static void
check_pauses_add_up (const BdProfile *profile, BdQuery *query)
{
  const BdGcList *collections = bd_gc_list_get (profile, NULL);
  g_autoptr (BdPauseBlame) blame = bd_pause_blame_new (profile, query, NULL, NULL);

  g_assert_cmpfloat_with_epsilon (blame->pauses->total, blame->attributed_ns, 1e-3);
  g_assert_cmpfloat_with_epsilon (blame->attributed_ns + bd_pause_blame_get_unattributed (blame),
                                  bd_gc_list_summarize (collections, query).pause_ns, 1e-3);
  for (guint32 i = 0; i < collections->n_rows; i++)
    g_assert_cmpint (collections->rows[i].own_pause_ns, >=, 0);
}

typedef struct
{
  const char *name;
  void (*check) (const BdProfile *profile, BdQuery *query);
} Property;

static void
test_property (gconstpointer data)
{
  const Property *property = data;

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = record_at_random (rand);
      g_autoptr (BdQuery) query = bd_test_query (profile, BD_METRIC_ALLOC_BYTES);

      if (g_rand_boolean (rand))
        query->range = (BdRange){ 100 * MS, g_rand_int_range (rand, 101, 500) * MS };
      property->check (profile, query);
    }
}

int
main (int argc, char **argv)
{
  static const Property properties[] = {
    { "/collections/callers-add-up", check_callers_add_up },
    { "/collections/windows-are-apart", check_windows_are_apart },
    { "/collections/pauses-add-up", check_pauses_add_up },
  };

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/collections/worked-example", test_worked_example);
  g_test_add_func ("/collections/shared-heap", test_shared_heap);
  g_test_add_func ("/collections/broken-cycles", test_broken_cycles);
  for (gsize i = 0; i < G_N_ELEMENTS (properties); i++)
    g_test_add_data_func (properties[i].name, &properties[i], test_property);

  return g_test_run ();
}
