#include "bd-fuzz.h"

#include "analysis/backtrack/bd-critical-path-boxes.h"
#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-summary.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/backtrack/bd-objective-list.h"
#include "analysis/calls/bd-flame-layout.h"
#include "analysis/calls/bd-function-calls.h"
#include "analysis/calls/bd-function-summary.h"
#include "analysis/calls/bd-function-table.h"
#include "analysis/calls/bd-line-table.h"
#include "analysis/chart/bd-activity.h"
#include "analysis/chart/bd-chart.h"
#include "analysis/compare/bd-call-alignment.h"
#include "analysis/compare/bd-critical-path-comparison.h"
#include "analysis/compare/bd-diff-tree.h"
#include "analysis/compare/bd-group-changes.h"
#include "analysis/events/bd-jank.h"
#include "analysis/events/bd-marker-fields.h"
#include "analysis/events/bd-marker-summary.h"
#include "analysis/events/bd-requests.h"
#include "analysis/memory/bd-class-table.h"
#include "analysis/memory/bd-memory-curves.h"
#include "analysis/memory/bd-window-ranking.h"
#include "analysis/query/bd-search.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"
#include "report/wording/bd-gc-text.h"
#include "report/wording/bd-heap-text.h"
#include "session/bd-first-query.h"

/* Of each list, no more rows than these are looked at closely. */
#define MAX_ROWS 24
#define WIDTH 32

/* The profile picks among options, so that all are tried in time and a finding repeats. */
static guint32
make_choice (const BdProfile *profile)
{
  return profile->n_stacks + profile->strings.bytes.len;
}

static void
discard_text (char *text)
{
  g_assert_true (text == NULL || g_utf8_validate (text, -1, NULL));
  g_free (text);
}

static void
analyse_function (const BdBreakdown *breakdown, const BdQuery *query, BdFunctionIndex function)
{
  const BdProfile *profile = breakdown->profile;
  g_autoptr (BdCallTree) callers = bd_function_calls_new_callers (breakdown, function, NULL);
  g_autoptr (BdCallTree) callees = bd_function_calls_new_callees (breakdown, function, NULL);

  bd_call_tree_find_hot_node (callers, BD_NODE_ROOT);
  bd_call_tree_find_hot_node (callees, BD_NODE_ROOT);
  bd_function_summary_free (bd_function_summary_new (breakdown, function, NULL));
  bd_line_table_free (bd_line_table_new (profile, query, function, BD_LINES_OF_FILE, NULL, NULL));
  discard_text (bd_wording_origin (profile, function));
}

static void
analyse_stacks (const BdProfile *profile, const BdQuery *query)
{
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
  g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_SELF, NULL);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, query->inverted, NULL);
  BdFlameView view = { { 0, 1 }, WIDTH, 100, 10 };

  bd_flame_layout_free (bd_flame_layout_new (tree, &view));
  bd_search_unref (bd_search_new (breakdown, "a", NULL));
  discard_text (bd_wording_amount (profile, query->metric, breakdown->total));
  if (table->n_rows > 0)
    {
      discard_text (bd_format_share (table->rows[0].cost.self, breakdown->total));
      analyse_function (breakdown, query, table->rows[0].function);
    }
}

static void
analyse_transformed (const BdProfile *profile, const BdQuery *whole)
{
  guint32 choice = make_choice (profile);
  BdTransformKind kind = choice % BD_N_TRANSFORM_KINDS;
  BdFunctionIndex function = choice % profile->n_functions;
  g_autoptr (BdQuery) query = bd_query_copy (whole);
  g_autoptr (BdTransform) transform = bd_transform_types[kind].operand <= BD_OPERAND_FUNCTIONS
                                          ? bd_transform_new (kind, BD_FRAMES_ALL, &function, 1)
                                          : bd_transform_new_for_text (kind, BD_FRAMES_ALL, "e");

  bd_query_add_transform (query, transform);
  query->inverted = TRUE;
  query->frames = choice % (BD_FRAMES_NATIVE + 1);
  if (profile->has_time)
    query->range =
        (BdRange){ profile->range.start_ns / 2 + profile->range.end_ns / 2, profile->range.end_ns };

  analyse_stacks (profile, query);
}

static void
analyse_markers (const BdProfile *profile, const BdQuery *query)
{
  BdMarkerOrder order = make_choice (profile) % (BD_MARKERS_BY_THREAD + 1);
  g_autoptr (BdMarkerList) list = bd_marker_list_new (profile, query, order, TRUE, NULL, NULL);
  const BdJanks *janks = bd_janks_get (profile, NULL);
  const BdRequestLog *requests = bd_request_log_get (profile, NULL);

  bd_marker_summary_free (bd_marker_summary_new (list, NULL));
  for (guint32 i = 0; i < MIN (list->n_rows, MAX_ROWS); i++)
    {
      BdMarker marker = bd_marker_ref_get (list->rows[i], profile);

      g_array_unref (bd_marker_list_fields (&marker, profile, list->rows[i].track));
      discard_text (bd_marker_describe (&marker, profile, list->rows[i].track));
      discard_text (bd_marker_format_duration (&marker));
    }

  for (guint32 i = 0; i < janks->rows.len; i++)
    discard_text (bd_jank_format_title (&janks->rows.items[i]));
  for (guint32 i = 0; i < requests->rows.len; i++)
    for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
      bd_request_get_phase_ns (&requests->rows.items[i], phase);
}

static void
analyse_allocations (const BdProfile *profile, const BdQuery *query)
{
  BdMetricPair pair = bd_metric_pair_for_set (profile, BD_ALLOCATIONS_ALL);
  const BdMemoryCurves *curves = bd_memory_curves_get (profile, NULL);
  double bins[WIDTH] = { 0 };

  for (guint32 i = 0; i < curves->n_rates; i++)
    bd_curve_add_means (&curves->rates[i], profile->range, bins, WIDTH);
  for (guint32 i = 0; i < curves->n_sizes; i++)
    bd_curve_add_peaks (&curves->sizes[i], curves->sizes_are_sparse, profile->range, bins, WIDTH);

  if (pair.bytes != BD_NONE)
    {
      bd_allocation_tree_free (bd_allocation_tree_new (profile, query, pair, NULL, NULL));
      bd_class_table_free (bd_class_table_new (profile, query, pair, NULL, NULL));
    }
}

static void
analyse_collections (const BdProfile *profile, const BdQuery *query)
{
  const BdGcList *collections = bd_gc_list_get (profile, NULL);

  if (collections->n_rows == 0)
    return;

  BdGcSummary summary = bd_gc_list_summarize (collections, query);
  g_autoptr (BdPauseBlame) blame = bd_pause_blame_new (profile, query, NULL, NULL);
  g_autoptr (BdWindowRanker) ranker = bd_window_ranker_new (profile, query, NULL);

  discard_text (bd_describe_gcs (&summary, collections, profile));
  discard_text (bd_describe_pause_blame (blame));
  for (guint32 i = 0; i < MIN (collections->n_rows, MAX_ROWS); i++)
    bd_window_ranker_rank (ranker, &collections->rows[i]);
}

/* Takes @paths. */
static void
describe_paths (BdHeapPaths *paths)
{
  for (guint32 i = 0; i < paths->paths.len; i++)
    discard_text (bd_heap_describe_path (paths, &paths->paths.items[i]));

  bd_heap_paths_free (paths);
}

static void
analyse_heap (const BdProfile *profile)
{
  guint32 choice = make_choice (profile);
  BdHeapRequest request = { bd_unconst (profile),
                            NULL,
                            choice % (BD_HEAP_DUPLICATES + 1),
                            { bd_unconst (profile) },
                            choice / 3 % 2 };
  g_autoptr (BdHeapSummary) summary = bd_heap_summary_new (&request, NULL, NULL);

  if (summary == NULL)
    return;

  discard_text (bd_heap_summary_dup_headline (summary));
  for (guint32 group = 0; group < MIN (summary->groups.len, MAX_ROWS); group++)
    describe_paths (bd_heap_paths_new_for_groups (summary, &group, 1, NULL));
  for (guint32 i = 0; i < MAX_ROWS; i++)
    {
      BdObjectIndex object = (choice + i) % summary->graph->objects.len;

      discard_text (bd_heap_describe_object (summary->graph, object));
      describe_paths (bd_heap_paths_new_for_object (summary, object, NULL));
    }
}

static void
walk_back (const BdProfile *profile, const BdCausalGraph *graph, BdWalker *walker, BdGoal goal)
{
  g_autoptr (BdCriticalPath) path = bd_walker_walk (walker, &goal, NULL);
  g_autoptr (BdCriticalPathSummary) summary = bd_critical_path_summary_new ();
  gint64 reached_ns = path->range.start_ns;
  gint64 phases_ns[BD_N_NETWORK_PHASES];
  guint32 n_blockers;

  for (guint32 i = 0; i < path->segments.len; i++)
    {
      const BdSegment *segment = &path->segments.items[i];

      g_assert_cmpint (segment->start_ns, ==, reached_ns);
      g_assert_cmpint (segment->end_ns, >, reached_ns);
      reached_ns = segment->end_ns;
      bd_segment_get_phases (segment, graph, phases_ns);
      bd_critical_path_functions_for_segment (profile, graph, segment);
    }
  g_assert_cmpint (reached_ns, ==, path->range.end_ns);

  bd_critical_path_boxes_free (
      bd_critical_path_boxes_new (graph, path, bd_packet_log_get (profile), NULL));
  bd_critical_path_summary_add (summary, profile, graph, path, NULL);
  bd_critical_path_summary_rank_blockers (summary, &n_blockers);
  discard_text (bd_critical_path_dup_answer (path, graph, bd_packet_log_get (profile)));

  g_autoptr (BdDiagnostic) warning = bd_critical_path_dup_warning (path, graph);

  discard_text (bd_diagnostic_describe (warning));
}

static void
analyse_causes (const BdProfile *profile)
{
  const BdCausalGraph *graph = bd_causal_graph_get (profile, NULL);

  if (graph == NULL)
    return;

  g_autoptr (BdWalker) walker = bd_walker_new (graph, NULL);

  bd_objective_list_free (bd_objective_list_new (graph, walker, NULL, NULL));
  for (guint32 i = 0; i < MIN (graph->n_objectives, MAX_ROWS); i++)
    walk_back (profile, graph, walker, bd_goal_for_objective (graph, i));
  for (BdTrackIndex track = 0; track < MIN (profile->n_tracks, 3); track++)
    walk_back (profile, graph, walker, bd_goal_for_point (graph, track, profile->range.end_ns));
}

static void
analyse_chart (const BdChart *chart)
{
  const BdProfile *profile = chart->profile;
  BdTimeAxis axis = bd_time_axis (bd_chart_get_bounds (profile), WIDTH);
  BdBoxPiece pieces[WIDTH];

  bd_chart_matches_free (bd_chart_matches_new (chart, "e", NULL));
  for (BdTrackIndex track = 0; track < MIN (profile->n_tracks, MAX_ROWS); track++)
    {
      const BdBoxRows *rows = chart->threads[track].call_rows;

      discard_text (bd_wording_track (profile, track));
      for (guint32 row = 0; row < MIN (rows->n_rows, 3); row++)
        bd_box_rows_get_pieces (rows, row, &axis, pieces);
    }

  for (guint32 i = 0; i < MIN (chart->events->lanes.len, MAX_ROWS); i++)
    {
      const BdEventLane *lane = &chart->events->lanes.items[i];
      const BdWebEvent *event = bd_event_lane_get_web_event (lane, lane->rows->items[0]);

      bd_box_rows_get_pieces (lane->rows, 0, &axis, pieces);
      if (event != NULL)
        bd_web_event_get_picture (event, profile);
    }
}

/* Compares the whole with its processes. @chart may be NULL. */
static void
compare (const BdProfile *profile, const BdQuery *query, const BdChart *chart)
{
  g_autoptr (BdSide) before = bd_side_new ();
  g_autoptr (BdSide) after = bd_side_new ();
  const BdCausalGraph *graph = bd_causal_graph_get (profile, NULL);

  if (!bd_side_add (before, profile, query, (BdSplit){ BD_SPLIT_NONE }, NULL) ||
      !bd_side_add (after, profile, query, (BdSplit){ BD_SPLIT_PROCESS }, NULL))
    return;

  BdCompareOptions options = { .normalize = profile->n_stacks % 2, .false_alarms = 0.05 };
  BdGrouping grouping = make_choice (profile) % (BD_GROUP_BY_LABEL + 1);
  g_autoptr (BdComparison) comparison = bd_comparison_new (before, after, &options, NULL, NULL);
  g_autoptr (BdDiffTree) tree = bd_diff_tree_new (comparison, BD_DIFF_SELF, 0, NULL);
  g_autoptr (BdGroupChanges) groups = bd_group_changes_new (comparison, grouping, NULL, NULL);

  bd_diff_tree_get_change (tree, bd_call_tree_find_hot_node (tree->tree, BD_NODE_ROOT));
  g_assert_true (groups != NULL || grouping == BD_GROUP_BY_LABEL);

  if (graph != NULL && graph->n_objectives > 0)
    {
      const char *name = bd_causal_graph_get_name (graph, graph->objectives[0].name);
      g_autoptr (BdCriticalPathComparison) paths =
          bd_critical_path_comparison_new (comparison, name, NULL);

      g_assert_true (paths == NULL || g_str_equal (paths->objective, name));
    }

  if (chart != NULL && profile->n_tracks > 0)
    {
      const BdRun *runs[] = { bd_side_get_run (before, 0), bd_side_get_run (after, 0) };
      const BdCallSequence *calls[] = { chart->threads[chart->order[0]].calls,
                                        chart->threads[0].calls };

      bd_call_alignment_free (bd_comparison_align_calls (comparison, runs, calls, NULL));
    }
}

void
bd_fuzz_analyse (const BdProfile *profile)
{
  g_autoptr (BdQuery) first = bd_query_new_first (profile);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdChart) chart = NULL;

  query->metric = make_choice (profile) % profile->n_metrics;
  analyse_stacks (profile, first);
  analyse_transformed (profile, query);
  analyse_markers (profile, query);
  analyse_allocations (profile, query);
  analyse_collections (profile, query);
  analyse_causes (profile);
  analyse_heap (profile);

  if (profile->has_time)
    {
      chart = bd_chart_new (profile, first, NULL, NULL);
      analyse_chart (chart);
      bd_activity_free (bd_activity_new_for_query (profile, query, NULL, NULL));
    }

  compare (profile, query, chart);
  bd_fuzz_write (profile, make_choice (profile) / 7);
}
