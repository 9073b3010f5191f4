#include "analysis/backtrack/bd-critical-path-boxes.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/backtrack/bd-objective-list.h"
#include "base/bd-percentile.h"
#include "profile/bd-causal-builder.h"

#define N_TRACKS 4
#define MS (1000 * 1000)

/* One step of a planted chain: a wait of some kind, queueing behind a blocker, and a run that is
 * interrupted by a lock. Any of the waits may be empty.
 */
typedef struct
{
  BdTrackIndex track;
  BdSegmentKind kind;
  gint64 at_ns;
  gint64 ready_ns;
  gint64 start_ns;
  BdRange lock;
  gint64 leave_ns;
  gboolean is_blocker_needed;
} Hop;

static BdCausalBuilder *
begin_graph (void)
{
  BdCausalBuilder *builder = bd_side_tables_new (&bd_causal_graph_type);

  builder->n_tracks = N_TRACKS;
  return builder;
}

static BdCausalGraph *
finish_graph (BdCausalBuilder *builder)
{
  bd_causal_graph_type.finish (builder, N_TRACKS);
  return builder;
}

static void
free_graph (BdCausalGraph *graph)
{
  bd_side_tables_free (&graph->side);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCausalGraph, free_graph)

static BdTaskIndex
find (const BdCausalGraph *graph, BdTrackIndex track, gint64 time_ns)
{
  BdTaskIndex task = bd_causal_graph_find_task (graph, track, time_ns);

  g_assert_cmpuint (task, !=, BD_NONE);
  return task;
}

static gint64
draw_wait (GRand *rand)
{
  return g_rand_boolean (rand) ? 0 : g_rand_int_range (rand, 2, 1000);
}

static void
plan (GRand *rand, Hop *hops, guint n_hops)
{
  static const BdSegmentKind kinds[] = { BD_SEGMENT_NETWORK, BD_SEGMENT_TIMER, BD_SEGMENT_IO };

  for (guint i = 0; i < n_hops; i++)
    {
      Hop *hop = &hops[i];

      hop->track = (BdTrackIndex) g_rand_int_range (rand, 0, N_TRACKS);
      hop->kind = kinds[g_rand_int_range (rand, 0, G_N_ELEMENTS (kinds))];
      hop->at_ns = i > 0 ? hop[-1].leave_ns : 0;
      hop->ready_ns = hop->at_ns + (i > 0 ? draw_wait (rand) : 0);
      hop->start_ns = hop->ready_ns + draw_wait (rand);
      hop->lock.start_ns = hop->start_ns + g_rand_int_range (rand, 2, 1000);
      hop->lock.end_ns = hop->lock.start_ns + draw_wait (rand);
      hop->leave_ns = hop->lock.end_ns + g_rand_int_range (rand, 2, 1000);
      hop->is_blocker_needed = g_rand_boolean (rand);
    }
}

static void
add_hop_tasks (BdCausalBuilder *builder, const Hop *hop)
{
  bd_causal_builder_add_task (builder, &(BdTask){ hop->start_ns, hop->leave_ns, hop->track, 0 });
  bd_causal_builder_add_task (builder,
                              &(BdTask){ hop->start_ns + 1, hop->lock.end_ns, hop->track, 0 });
  if (hop->ready_ns < hop->start_ns)
    bd_causal_builder_add_task (builder, &(BdTask){ hop->ready_ns, hop->start_ns, hop->track, 0 });

  /* It runs during the wait, and so is in nobody's way. */
  if (hop->at_ns < hop->ready_ns)
    bd_causal_builder_add_task (builder, &(BdTask){ hop->at_ns, hop->ready_ns, hop->track, 0 });
}

/* Each decoy loses to @edge by one rule. */
static void
add_decoys (BdCausalBuilder *builder, GRand *rand, const BdCausalGraph *graph, const BdEdge *edge)
{
  for (guint rule = 0; rule < 3; rule++)
    {
      BdEdge decoy = *edge;

      decoy.source = (BdTaskIndex) g_rand_int_range (rand, 0, (gint32) graph->n_tasks);
      decoy.at_ns = graph->tasks[decoy.source].start_ns;
      if (rule == 0)
        {
          decoy.rank--;
          decoy.ready_ns++;
        }
      else if (rule == 1)
        decoy.ready_ns--;
      else
        {
          decoy.rank = (gint16) (decoy.rank + g_rand_int_range (rand, 0, 2));
          decoy.scope_start_ns = decoy.scope_end_ns = graph->tasks[edge->target].start_ns + 1;
        }
      bd_causal_builder_add_edge (builder, &decoy);
    }
}

static BdCausalGraph *
simulate (GRand *rand, const Hop *hops, guint n_hops)
{
  BdCausalBuilder *builder = begin_graph ();
  const Hop *last = &hops[n_hops - 1];

  for (guint i = n_hops; i-- > 0;)
    add_hop_tasks (builder, &hops[i]);

  const BdCausalGraph *graph = bd_causal_builder_seal_tasks (builder);
  guint32 objective = bd_causal_builder_add_objective (
      builder, &(BdObjective){ last->leave_ns, last->leave_ns,
                               find (graph, last->track, last->start_ns), 0, 0 });

  for (const Hop *hop = hops; hop <= last; hop++)
    {
      BdTaskIndex task = find (graph, hop->track, hop->start_ns);

      bd_causal_builder_add_wait (builder, &(BdWait){ hop->lock.start_ns, hop->lock.end_ns, task,
                                                      BD_SEGMENT_LOCK, 0, BD_NONE,
                                                      (hop->track + 1) % N_TRACKS });
      if (hop->is_blocker_needed && hop->ready_ns < hop->start_ns)
        bd_causal_builder_add_sub_objective (
            builder, &(BdSubObjective){ hop->ready_ns + 1, objective, task - 1, 0 });

      if (hop == hops)
        {
          bd_causal_builder_add_origin (builder, &(BdOrigin){ 0, hop->start_ns, task, 0 });
          continue;
        }

      BdEdge edge = bd_edge (find (graph, hop[-1].track, hop[-1].start_ns), hop->at_ns, task);

      edge.kind = hop->kind;
      edge.ready_ns = hop->ready_ns;
      add_decoys (builder, rand, graph, &edge);
      bd_causal_builder_add_edge (builder, &edge);
    }

  return finish_graph (builder);
}

static BdCriticalPath *
walk (const BdCausalGraph *graph, const BdGoal *goal)
{
  g_autoptr (BdWalker) walker = bd_walker_new (graph, NULL);

  return bd_walker_walk (walker, goal, NULL);
}

static void
assert_tiles (const BdCriticalPath *path)
{
  gint64 by_kind_ns[BD_N_SEGMENT_KINDS] = { 0 };
  gint64 time_ns = path->range.start_ns;

  for (guint32 i = 0; i < path->segments.len; i++)
    {
      const BdSegment *segment = &path->segments.items[i];

      g_assert_cmpint (segment->start_ns, ==, time_ns);
      g_assert_cmpint (segment->end_ns, >, time_ns);
      for (guint32 n = 0; n < segment->n_blockers; n++)
        {
          BdRange range = path->blockers.items[segment->first_blocker + n].range;

          g_assert_true (time_ns <= range.start_ns && range.end_ns <= segment->end_ns);
          time_ns = range.end_ns;
        }
      by_kind_ns[segment->kind] += segment->end_ns - segment->start_ns;
      time_ns = segment->end_ns;
    }

  g_assert_cmpint (time_ns, ==, path->objective.time_ns);
  g_assert_cmpmem (by_kind_ns, sizeof by_kind_ns, path->by_kind_ns, sizeof by_kind_ns);
}

/* Returns the time that the boxes of @type take. */
static gint64
assert_rows_in_order (const BdCriticalPathBand *band, BdCriticalPathBoxType type)
{
  const BdBoxRows *rows = band->rows;
  gint64 sum_ns = 0;

  for (guint32 row = 0; row < rows->n_rows; row++)
    for (guint32 i = rows->row_starts[row]; i < rows->row_starts[row + 1]; i++)
      {
        const BdCriticalPathBox *box = &band->boxes.items[rows->items[i]];

        if (i > rows->row_starts[row])
          g_assert_cmpint (rows->ranges[i - 1].end_ns, <=, box->start_ns);
        if (box->type == type)
          sum_ns += box->end_ns - box->start_ns;
      }

  return sum_ns;
}

static void
assert_threads_share_the_path (const BdCausalGraph *graph, const BdCriticalPath *path)
{
  g_autoptr (BdCriticalPathBoxes) boxes = bd_critical_path_boxes_new (graph, path, NULL, NULL);
  gint64 segments_ns = 0, blockers_ns = 0;

  for (guint32 i = 0; i < boxes->threads.len; i++)
    {
      segments_ns += assert_rows_in_order (&boxes->threads.items[i], BD_CRITICAL_PATH_BOX_SEGMENT);
      blockers_ns += assert_rows_in_order (&boxes->threads.items[i], BD_CRITICAL_PATH_BOX_BLOCKER);
    }

  g_assert_cmpint (segments_ns, ==, path->range.end_ns - path->range.start_ns);
  g_assert_cmpint (blockers_ns, ==,
                   assert_rows_in_order (&boxes->whole, BD_CRITICAL_PATH_BOX_BLOCKER));
}

/* Consumes the next segment, and returns its only blocker, if it has one. */
static const BdBlocker *
expect (const BdCriticalPath *path,
        guint32 *next,
        const Hop *hop,
        BdSegmentKind kind,
        gint64 start_ns,
        gint64 end_ns)
{
  if (start_ns == end_ns)
    return NULL;

  g_assert_cmpuint (*next, <, path->segments.len);

  const BdSegment *segment = &path->segments.items[(*next)++];

  g_assert_cmpint (segment->kind, ==, kind);
  g_assert_cmpint (segment->end_ns, ==, end_ns);
  g_assert_cmpuint (segment->track, ==, hop->track);
  g_assert_cmpuint (segment->n_blockers, ==, kind == BD_SEGMENT_QUEUE || kind == BD_SEGMENT_LOCK);
  return segment->n_blockers > 0 ? &path->blockers.items[segment->first_blocker] : NULL;
}

static void
expect_hop (const BdCriticalPath *path, guint32 *next, const Hop *hop)
{
  const BdBlocker *blocker;

  expect (path, next, hop, hop->kind, hop->at_ns, hop->ready_ns);
  if ((blocker = expect (path, next, hop, BD_SEGMENT_QUEUE, hop->ready_ns, hop->start_ns)) != NULL)
    g_assert_cmpint (blocker->is_related, ==, hop->is_blocker_needed);

  if (hop->lock.start_ns == hop->lock.end_ns)
    {
      expect (path, next, hop, BD_SEGMENT_RUN, hop->start_ns, hop->leave_ns);
      return;
    }

  expect (path, next, hop, BD_SEGMENT_RUN, hop->start_ns, hop->lock.start_ns);
  blocker = expect (path, next, hop, BD_SEGMENT_LOCK, hop->lock.start_ns, hop->lock.end_ns);
  g_assert_true (blocker->is_related && blocker->track == (hop->track + 1) % N_TRACKS);
  expect (path, next, hop, BD_SEGMENT_RUN, hop->lock.end_ns, hop->leave_ns);
}

static void
test_planted_chain_is_found (void)
{
  for (guint seed = 0; seed < 500; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      Hop hops[40];
      guint n_hops = (guint) g_rand_int_range (rand, 1, G_N_ELEMENTS (hops));
      guint32 next = 0;

      plan (rand, hops, n_hops);

      g_autoptr (BdCausalGraph) graph = simulate (rand, hops, n_hops);
      BdGoal goal = bd_goal_for_objective (graph, 0);
      g_autoptr (BdCriticalPath) path = walk (graph, &goal);

      assert_tiles (path);
      assert_threads_share_the_path (graph, path);
      g_assert_cmpint (path->end, ==, BD_WALK_ORIGIN);
      for (guint i = 0; i < n_hops; i++)
        expect_hop (path, &next, &hops[i]);
      g_assert_cmpuint (next, ==, path->segments.len);

      goal.from_ns = g_rand_int_range (rand, 1, (gint32) goal.objective.time_ns);
      g_autoptr (BdCriticalPath) part = walk (graph, &goal);

      assert_tiles (part);
      g_assert_cmpint (part->end, ==, BD_WALK_LIMIT);
      g_assert_cmpint (part->range.start_ns, ==, goal.from_ns);
    }
}

static gint64
draw_time (GRand *rand)
{
  return g_rand_int_range (rand, 0, 24) * (gint64) (MS / 4);
}

/* Rows with no regard for sense. Some name a task that does not exist. */
static BdCausalGraph *
make_nonsense (GRand *rand)
{
  BdCausalBuilder *builder = begin_graph ();

  for (guint i = 0; i < 12; i++)
    {
      gint64 start_ns = draw_time (rand);

      bd_causal_builder_add_task (
          builder, &(BdTask){ start_ns, start_ns + draw_time (rand) / 4, i % N_TRACKS, 0 });
    }

  gint32 n = (gint32) bd_causal_builder_seal_tasks (builder)->n_tasks + 1;

  for (guint i = 0; i < 30; i++)
    {
      BdTaskIndex task = (BdTaskIndex) g_rand_int_range (rand, 0, n);
      BdEdge edge = bd_edge ((BdTaskIndex) g_rand_int_range (rand, 0, n), draw_time (rand), task);
      gint64 time_ns = draw_time (rand);

      edge.ready_ns = draw_time (rand);
      edge.scope_start_ns = draw_time (rand) / 2;
      edge.scope_end_ns = draw_time (rand) * 2;
      edge.kind = i % BD_N_SEGMENT_KINDS;
      edge.rank = (gint16) g_rand_int_range (rand, -1, 2);
      bd_causal_builder_add_edge (builder, &edge);
      bd_causal_builder_add_wait (
          builder, &(BdWait){ time_ns, draw_time (rand), task, BD_SEGMENT_IO, 0, BD_NONE, i % 8 });
      bd_causal_builder_add_objective (builder,
                                       &(BdObjective){ time_ns, draw_time (rand), task, 0, 0 });
      bd_causal_builder_add_sub_objective (builder, &(BdSubObjective){ time_ns, i / 2, task, 0 });
      if (i < 2)
        bd_causal_builder_add_origin (builder, &(BdOrigin){ time_ns, draw_time (rand), task, 0 });
    }

  return finish_graph (builder);
}

static void
test_nonsense_ends_with_a_warning (void)
{
  guint n_ends[BD_WALK_BACKWARDS + 1] = { 0 };

  for (guint seed = 0; seed < 1000; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdCausalGraph) graph = make_nonsense (rand);
      g_autoptr (BdWalker) walker = bd_walker_new (graph, NULL);

      for (guint32 i = 0; i < graph->n_objectives; i++)
        {
          BdGoal goal = bd_goal_for_objective (graph, i);
          g_autoptr (BdCriticalPath) path = bd_walker_walk (walker, &goal, NULL);
          g_autoptr (BdDiagnostic) warning = bd_critical_path_dup_warning (path, graph);

          assert_tiles (path);
          assert_threads_share_the_path (graph, path);
          g_assert_cmpuint (bd_walker_find_origin (walker, i), ==, path->origin);
          g_assert_cmpint (warning == NULL, ==, path->origin != BD_NONE);
          if (path->origin != BD_NONE)
            g_assert_cmpint (path->range.start_ns, ==, graph->origins[path->origin].time_ns);
          n_ends[path->end]++;
        }
    }

  g_assert_true (n_ends[BD_WALK_ORIGIN] > 0 && n_ends[BD_WALK_NO_LINK] > 0);
  g_assert_true (n_ends[BD_WALK_CYCLE] > 0 && n_ends[BD_WALK_BACKWARDS] > 0);
}

static void
test_percentiles_are_by_nearest_rank (void)
{
  gint64 values[1000];

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = 1000 - i;

  g_assert_cmpint (bd_percentile_select (values, 1000, 99.9), ==, 999);
  g_assert_cmpint (bd_percentile_select (values, 20, 95), ==, 19);
  g_assert_cmpint (bd_percentile_select (values, 3, 50), ==, 2);
  g_assert_cmpint (bd_percentile_select (values, 3, 0), ==, 1);
  g_assert_cmpint (bd_percentile_select (values, 3, 100), ==, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/backtrack/planted-chain", test_planted_chain_is_found);
  g_test_add_func ("/backtrack/nonsense", test_nonsense_ends_with_a_warning);
  g_test_add_func ("/backtrack/percentiles", test_percentiles_are_by_nearest_rank);
  return g_test_run ();
}
