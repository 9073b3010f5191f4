/* Holds dominators and distances equal to brute force, on snapshots that go through the reader. */

#include "analysis/heap/bd-heap-paths.h"
#include "bd-test.h"

#define N_SEEDS 400
#define MAX_OBJECTS 40
#define N_LINKS 200000

typedef enum
{
  ELEMENT,
  WEAK,
} EdgeType;

typedef struct
{
  guint holder;
  guint target;
  EdgeType type;
} Edge;

static int
compare_holders (gconstpointer a, gconstpointer b)
{
  return (int) ((const Edge *) a)->holder - (int) ((const Edge *) b)->holder;
}

static void
add_edge (GArray *edges, guint holder, guint target, EdgeType type)
{
  Edge edge = { holder, target, type };

  g_array_append_val (edges, edge);
}

/* Object `i` has the size `i` and one of three classes. The root has only a group of roots, which
 * is object 1, so that no rule about globals applies.
 */
static BdProfile *
load (guint n_objects, GArray *edges)
{
  g_autoptr (GString) text = g_string_new (
      "{`snapshot`:{`meta`:{`node_fields`:[`type`,`name`,`id`,`self_size`,`edge_count`],"
      "`node_types`:[[`object`,`synthetic`]],`edge_fields`:[`type`,`name_or_index`,`to_node`],"
      "`edge_types`:[[`element`,`weak`]]}},`nodes`:[");
  g_autofree guint *n_edges = g_new0 (guint, n_objects);

  add_edge (edges, 0, 1, ELEMENT);
  g_array_sort (edges, compare_holders);
  for (guint i = 0; i < edges->len; i++)
    n_edges[g_array_index (edges, Edge, i).holder]++;

  for (guint i = 0; i < n_objects; i++)
    g_string_append_printf (text, "%s%d,%u,%u,%u,%u\n", i > 0 ? "," : "", i < 2, i % 3, 2 * i + 1,
                            i, n_edges[i]);
  g_string_append (text, "],`edges`:[");
  for (guint i = 0; i < edges->len; i++)
    g_string_append_printf (text, "%s%u,0,%u", i > 0 ? "," : "",
                            g_array_index (edges, Edge, i).type,
                            5 * g_array_index (edges, Edge, i).target);
  g_string_append (text, "],`strings`:[`A`,`B`,`C`]}");

  return bd_test_load (text->str);
}

/* Returns a bit for each object that @starts reach without passing through @without. */
static guint64
reach (const GArray *edges, guint64 starts, guint without)
{
  guint64 barred = without != BD_NONE ? G_GUINT64_CONSTANT (1) << without : 0;
  guint64 reached = starts & ~barred;

  for (guint64 before = 0; before != reached;)
    {
      before = reached;
      for (guint i = 0; i < edges->len; i++)
        {
          Edge edge = g_array_index (edges, Edge, i);

          if (edge.type != WEAK && reached >> edge.holder & 1)
            reached |= G_GUINT64_CONSTANT (1) << edge.target & ~barred;
        }
    }

  return reached;
}

/* Besides the root, these are the objects that nothing retains, and then all that are left. */
static guint64
find_starts (const GArray *edges, guint n_objects)
{
  guint64 all = (G_GUINT64_CONSTANT (1) << n_objects) - 1;
  guint64 starts = all;

  for (guint i = 0; i < edges->len; i++)
    {
      Edge edge = g_array_index (edges, Edge, i);

      if (edge.type != WEAK && edge.holder != edge.target)
        starts &= ~(G_GUINT64_CONSTANT (1) << edge.target);
    }

  return starts | (all & ~reach (edges, starts, BD_NONE));
}

static void
assert_dominators (const BdHeapGraph *graph, const GArray *edges)
{
  guint n_objects = graph->objects.len;
  guint64 starts = find_starts (edges, n_objects);

  for (guint object = 0; object < n_objects; object++)
    {
      guint64 spared = reach (edges, starts, object);
      gint64 retained = 0;
      guint place = 0;

      while (graph->order[place] != object)
        place++;

      for (guint i = 0; i < n_objects; i++)
        {
          BdObjectIndex other = graph->order[i];
          BdObjectIndex above = other;
          gboolean is_freed = !(spared >> other & 1);

          while (above != object && above != BD_NONE)
            above = graph->dominators[above];
          g_assert_cmpint (above == object, ==, is_freed);
          g_assert_cmpint (i >= place && i - place <= graph->n_dominated[object], ==, is_freed);
          retained += is_freed ? other : 0;
        }

      g_assert_cmpint (graph->retained_bytes[object], ==, retained);
    }
}

static void
assert_distances (const BdHeapGraph *graph, const GArray *edges)
{
  guint32 distances[MAX_OBJECTS];

  memset (distances, 0xff, sizeof distances);
  distances[0] = 0;
  for (guint round = 0; round < graph->objects.len; round++)
    for (guint i = 0; i < edges->len; i++)
      {
        Edge edge = g_array_index (edges, Edge, i);

        if (edge.type != WEAK && distances[edge.holder] != BD_NONE)
          distances[edge.target] = MIN (distances[edge.target], distances[edge.holder] + 1);
      }

  for (BdObjectIndex object = 1; object < graph->objects.len; object++)
    {
      BdReferenceIndex step = graph->last_steps[object];

      g_assert_cmpuint (graph->distances[object], ==, distances[object]);
      g_assert_cmpint (step == BD_NONE, ==, distances[object] == BD_NONE);
      if (step != BD_NONE)
        {
          g_assert_cmpuint (graph->references.items[step].target, ==, object);
          g_assert_cmpuint (distances[bd_heap_find_holder (graph, step)] + 1, ==,
                            distances[object]);
        }
    }
}

/* A class retains what any one of its objects does, and its paths account for all of them. */
static void
assert_classes (BdProfile *profile, const GArray *edges)
{
  g_autoptr (BdHeapSummary) summary = bd_heap_summary_new (&(BdHeapRequest){ profile }, NULL, NULL);
  guint n_objects = summary->graph->objects.len;
  guint64 starts = find_starts (edges, n_objects);

  for (guint32 group = 0; group < summary->groups.len; group++)
    {
      g_autoptr (BdHeapPaths) paths = bd_heap_paths_new_for_groups (summary, &group, 1, NULL);
      guint64 spared = G_MAXUINT64;
      gint64 retained = 0;
      guint32 count = 0;

      for (guint object = 0; object < n_objects; object++)
        if (summary->members[object] == group)
          spared &= reach (edges, starts, object);
      for (guint object = 0; object < n_objects; object++)
        retained += spared >> object & 1 ? 0 : object;
      for (guint32 i = 0; i < paths->paths.len; i++)
        count += paths->paths.items[i].tally.count;

      g_assert_cmpint (summary->groups.items[group].all.retained_bytes, ==, retained);
      g_assert_cmpuint (summary->groups.items[group].all.count, ==, count);
    }
}

static void
test_random_graphs (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
      int n_objects = g_rand_int_range (rand, 2, MAX_OBJECTS);
      int span = g_rand_int_range (rand, 1, n_objects);

      /* A tree that may be deep and have gaps, and then edges anywhere. */
      for (int i = 2; i < n_objects; i++)
        if (g_rand_int_range (rand, 0, 12) > 0 || seed % 2 == 0)
          add_edge (edges, (guint) g_rand_int_range (rand, MAX (i - span, 1), i), (guint) i,
                    ELEMENT);
      for (int i = g_rand_int_range (rand, 0, 2 * n_objects); i > 0; i--)
        {
          guint holder = (guint) g_rand_int_range (rand, 1, n_objects);
          guint target = (guint) g_rand_int_range (rand, 1, n_objects);

          add_edge (edges, holder, target, g_rand_int_range (rand, 0, 5) == 0 ? WEAK : ELEMENT);
        }

      g_autoptr (BdProfile) profile = load ((guint) n_objects, edges);
      const BdHeapGraph *graph = bd_profile_get_heap (profile, NULL);

      assert_dominators (graph, edges);
      assert_distances (graph, edges);
      assert_classes (profile, edges);
    }
}

/* Recursion would overflow the stack here, and a quadratic step would take hours: each link refers
 * to the last object, and the end of the list holds as many objects again, as does object 1.
 */
static void
test_long_list (void)
{
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  guint last = 2 * N_LINKS;

  for (guint i = 1; i < N_LINKS; i++)
    {
      add_edge (edges, i, i + 1, ELEMENT);
      add_edge (edges, i + 1, last, ELEMENT);
    }
  for (guint i = N_LINKS + 1; i < last; i++)
    {
      add_edge (edges, N_LINKS, i, ELEMENT);
      add_edge (edges, 1, i, ELEMENT);
    }

  g_autoptr (BdProfile) profile = load (last + 1, edges);
  g_autoptr (BdHeapSummary) summary = bd_heap_summary_new (&(BdHeapRequest){ profile }, NULL, NULL);
  g_autoptr (BdHeapPaths) paths = bd_heap_paths_new_for_object (summary, N_LINKS, NULL);

  g_assert_cmpuint (summary->graph->dominators[N_LINKS], ==, N_LINKS - 1);
  g_assert_cmpuint (summary->graph->dominators[N_LINKS + 1], ==, 1);
  g_assert_cmpuint (summary->graph->dominators[last], ==, 2);
  g_assert_cmpuint (summary->graph->distances[N_LINKS], ==, N_LINKS);
  g_assert_cmpuint (paths->paths.len, ==, 1);
}

static void
test_robust (void)
{
  g_autoptr (GBytes) bytes = bd_test_read_fixture ("../fuzz/inputs/heapsnapshot/seed-1");

  bd_test_assert_robust (bytes, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/heap/random-graphs", test_random_graphs);
  g_test_add_func ("/heap/long-list", test_long_list);
  g_test_add_func ("/heap/robust", test_robust);

  return g_test_run ();
}
