/* Times the allocation tree, the collections' windows and the sharing out of their pauses. The
 * input doubles from row to row, and so should the times.
 */

#include "analysis/memory/bd-allocations.h"
#include "analysis/memory/bd-pause-blame.h"
#include "formats/firefox/bd-firefox-finders.h"
#include "profile/bd-builder.h"

#define MAX_ALLOCATIONS 5000000
#define ALLOCATIONS_PER_COLLECTION 100
#define COLLECTIONS_PER_MAJOR 20
#define N_FUNCTIONS 5000
#define N_STACKS 200000
#define GAP_NS 1000

static void
add_stacks (BdBuilder *builder, GRand *rand, BdStackIndex *stacks)
{
  for (int i = 0; i < N_STACKS; i++)
    {
      g_autofree char *name = g_strdup_printf ("f%d", g_rand_int_range (rand, 0, N_FUNCTIONS));
      BdFunction function = { bd_builder_add_string (builder, name) };
      BdStackIndex parent = i > 0 ? stacks[g_rand_int_range (rand, i / 2, i)] : BD_NONE;

      stacks[i] = bd_builder_add_stack (builder, parent,
                                        bd_builder_add_plain_frame (builder, &function, 0));
    }
}

static void
add_collection (BdBuilder *builder, BdTrackBuilder *track, gint64 time_ns)
{
  gboolean is_major = track->markers.len % COLLECTIONS_PER_MAJOR == 0;
  const char *payload = is_major ? "{\"timings\":{\"reason\":\"ALLOC_TRIGGER\"}}"
                                 : "{\"nursery\":{\"reason\":\"OUT_OF_NURSERY\"}}";
  BdMarker marker = {
    .start_ns = time_ns + 1,
    .end_ns = time_ns + GAP_NS - 1,
    .name = bd_builder_add_string (builder, is_major ? "GCMajor" : "GCMinor"),
    .stack = BD_NONE,
    .payload = bd_builder_add_payload (builder, bd_slice_from_string (payload)),
  };

  bd_column_append (bd_builder_get_allocator (builder), &track->markers, marker);
}

static BdProfile *
make_profile (gint64 n_allocations)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autofree BdStackIndex *stacks = g_new (BdStackIndex, N_STACKS);
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdTrackBuilder *track = bd_builder_add_track (builder);
  BdRows *rows = bd_track_builder_add_rows (track);
  BdWeightColumn *sizes =
      bd_rows_measure (rows, bd_builder_add_metric (builder, BD_METRIC_ALLOC_BYTES, BD_UNIT_BYTES));

  bd_rows_measure_uniformly (
      rows, bd_builder_add_metric (builder, BD_METRIC_ALLOC_COUNT, BD_UNIT_COUNT), 1);
  bd_builder_set_gc_finder (builder, bd_firefox_find_gcs);
  add_stacks (builder, rand, stacks);

  for (gint64 i = 1; i <= n_allocations; i++)
    {
      bd_column_append (allocator, &rows->stacks, stacks[g_rand_int_range (rand, 0, N_STACKS)]);
      bd_column_append (allocator, &rows->times_ns, i * GAP_NS);
      bd_column_append (allocator, sizes, g_rand_int_range (rand, 16, 4096));
      if (i % ALLOCATIONS_PER_COLLECTION == 0)
        add_collection (builder, track, i * GAP_NS);
    }

  return bd_builder_finish (builder, NULL);
}

static double
take_lap_ms (GTimer *timer)
{
  double lap_ms = g_timer_elapsed (timer, NULL) * 1000;

  g_timer_start (timer);
  return lap_ms;
}

static void
measure (int n_allocations)
{
  g_autoptr (BdProfile) profile = make_profile (n_allocations);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (GTimer) timer = g_timer_new ();
  BdNodeIndex first;

  query->inverted = TRUE;

  g_autoptr (BdAllocationTree) tree = bd_allocation_tree_new (
      profile, query, bd_metric_pair_for_set (profile, BD_ALLOCATIONS_ALL), NULL, NULL);

  bd_call_tree_expand (tree->tree, BD_NODE_ROOT, &first);

  double tree_ms = take_lap_ms (timer);
  guint32 n_collections = bd_gc_list_get (profile, NULL)->n_rows;
  double windows_ms = take_lap_ms (timer);
  g_autoptr (BdPauseBlame) blame = bd_pause_blame_new (profile, query, NULL, NULL);
  double blame_ms = take_lap_ms (timer);

  g_assert_true (blame->attributed_ns > 0);
  g_print ("%11d %11u %8.1f %11.1f %9.1f\n", n_allocations, n_collections, tree_ms, windows_ms,
           blame_ms);
}

int
main (void)
{
  g_print ("allocations collections  tree ms  windows ms  blame ms\n");
  for (int n_allocations = MAX_ALLOCATIONS / 8; n_allocations <= MAX_ALLOCATIONS;
       n_allocations *= 2)
    measure (n_allocations);

  return 0;
}
