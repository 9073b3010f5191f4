/* What tests/cli/test_transforms.py cannot reach with folded stacks: frame filters, libraries,
 * categories, times and lines. The naive side expands each sample into an array of frames.
 */
#include "analysis/calls/bd-function-calls.h"
#include "analysis/calls/bd-line-table.h"
#include "analysis/query/bd-row-filter.h"
#include "bd-test.h"

#define N_SEEDS 300
#define MAX_DEPTH 64

typedef struct
{
  const BdFrame *frames[MAX_DEPTH]; /* outermost first */
  guint depth;
} Stack;

static Stack
expand (const BdProfile *profile, BdStackIndex index)
{
  Stack stack = { 0 };

  for (BdStackIndex i = index; i != BD_NONE; i = profile->stack_parents[i])
    stack.depth++;
  for (guint depth = stack.depth; depth-- > 0; index = profile->stack_parents[index])
    stack.frames[depth] = &profile->frames[profile->stack_frames[index]];

  return stack;
}

static gboolean
is_named (const BdProfile *profile, BdStringId id, const char *name)
{
  return g_str_equal (bd_profile_get_string (profile, id), name);
}

static gboolean
is_kept (const BdProfile *profile,
         const BdTransform *transform,
         const BdFrame *frame,
         const BdFrame *caller)
{
  switch (transform->kind)
    {
    case BD_TRANSFORM_FOCUS_CATEGORY:
      return is_named (profile, profile->categories[frame->category].name, transform->text);
    case BD_TRANSFORM_COLLAPSE_LIBRARY:
      return caller == NULL ||
             !is_named (profile, bd_function_get_home (profile, frame->function),
                        transform->text) ||
             !is_named (profile, bd_function_get_home (profile, caller->function), transform->text);
    case BD_TRANSFORM_COLLAPSE_DIRECT_RECURSION:
      return caller == NULL || caller->function != frame->function ||
             frame->function != transform->functions[0];
    case BD_TRANSFORM_MERGE_FUNCTION:
      return frame->function != transform->functions[0];
    default:
      return TRUE;
    }
}

/* What the user sees: the frame filter, and then the one transform. */
static Stack
reshape (const BdProfile *profile, const BdQuery *query, BdStackIndex index)
{
  Stack whole = expand (profile, index);
  Stack kept = { 0 };
  const BdFrame *caller = NULL;

  for (guint i = 0; i < whole.depth; i++)
    {
      const BdFrame *frame = whole.frames[i];

      if (!bd_frame_filter_shows (query->frames, &profile->functions[frame->function]))
        continue;
      if (is_kept (profile, bd_query_get_transform (query, 0), frame, caller))
        kept.frames[kept.depth++] = frame;
      caller = frame;
    }

  return kept;
}

static BdQuery *
pick_query (const BdProfile *profile, GRand *rand)
{
  BdQuery *query = bd_test_query (profile, "samples");
  BdFunctionIndex function = (BdFunctionIndex) g_rand_int_range (rand, 0, 4);
  BdFrameFilter frames = (BdFrameFilter) g_rand_int_range (rand, 0, 3);
  const char *home = bd_profile_get_string (profile, bd_function_get_home (profile, function));
  BdTransform *choices[] = {
    bd_transform_new_for_text (BD_TRANSFORM_FOCUS_CATEGORY, frames, "category1"),
    bd_transform_new_for_text (BD_TRANSFORM_COLLAPSE_LIBRARY, frames, home),
    bd_transform_new (BD_TRANSFORM_COLLAPSE_DIRECT_RECURSION, frames, &function, 1),
    bd_transform_new (BD_TRANSFORM_MERGE_FUNCTION, frames, &function, 1),
  };

  query->frames = frames;
  bd_query_add_transform (query, choices[g_rand_int_range (rand, 0, G_N_ELEMENTS (choices))]);
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    bd_transform_unref (choices[i]);

  return query;
}

static void
test_stacks (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = pick_query (profile, rand);
      g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (profile, query, NULL);

      for (BdStackIndex index = 0; index < profile->n_stacks; index++)
        {
          Stack stack = reshape (profile, query, index);
          BdCallPathIndex path = paths->stack_paths[index];

          if (stack.depth == 0 && path != BD_NONE)
            {
              g_assert_true (
                  profile->functions[bd_call_path_table_get_function (paths, path)].flags &
                  BD_FUNCTION_STAND_IN);
              continue;
            }

          for (guint i = stack.depth; i-- > 0; path = bd_call_path_table_get_parent (paths, path))
            g_assert_cmpuint (bd_call_path_table_get_function (paths, path), ==,
                              stack.frames[i]->function);
          g_assert_cmpuint (path, ==, BD_NONE);
        }
    }
}

/* The timeline is not summed again for such a query. */
static void
test_same_filter_keeps_every_stack (void)
{
  guint n_same = 0;

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = pick_query (profile, rand);
      g_autoptr (BdQuery) plain = bd_query_new (profile);
      g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (profile, query, NULL);

      if (bd_query_get_n_transforms (query) == 0 || !bd_row_filter_is_same (query, plain))
        continue;

      n_same++;
      for (BdStackIndex index = 0; index < profile->n_stacks; index++)
        g_assert_cmpuint (paths->stack_paths[index], !=, BD_NONE);
    }

  g_assert_cmpuint (n_same, >, 0);
}

static double
count_samples_in_spans (const BdProfile *profile,
                        const BdTrack *track,
                        const BdQuery *query,
                        BdFunctionIndex function)
{
  const BdSeries *series = bd_track_get_series (track, query->metric);
  double count = 0;

  for (guint32 row = 0; row < series->n_rows; row++)
    {
      gint64 time_ns = series->times_ns[row];
      gboolean is_inside = FALSE;

      for (const BdSpan *span = track->spans; span < track->spans + track->n_spans; span++)
        is_inside |= bd_profile_get_stack_function (profile, span->stack) == function &&
                     span->start_ns <= time_ns && time_ns < span->end_ns;

      count += is_inside && series->stacks[row] != BD_NONE && time_ns >= query->range.start_ns;
    }

  return count;
}

static void
test_markers (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_test_query (profile, "samples");
      g_autoptr (BdTransform) transform =
          bd_transform_new_for_text (BD_TRANSFORM_WITHIN_MARKERS, BD_FRAMES_ALL, "/^f1$/");
      double expected = 0;

      query->range.start_ns = g_rand_int_range (rand, 0, 500000);
      bd_query_add_transform (query, transform);
      for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
        expected += count_samples_in_spans (profile, &profile->tracks[track], query,
                                            bd_test_find_function (profile, "f1"));

      g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);

      g_assert_cmpfloat (breakdown->total, ==, expected);
    }
}

static BdCost
sum_line (const BdProfile *profile, const BdQuery *query, BdStringId file, guint32 line)
{
  g_autofree double *sums = bd_query_sum_stacks (query, profile, NULL, NULL);
  BdCost cost = { 0 };

  for (BdStackIndex index = 0; index < profile->n_stacks; index++)
    {
      Stack stack = reshape (profile, query, index);
      gboolean passes = FALSE;
      gboolean ends = FALSE;

      for (guint i = 0; i < stack.depth; i++)
        {
          ends = profile->functions[stack.frames[i]->function].file == file &&
                 stack.frames[i]->line == line;
          passes |= ends;
        }

      cost.self += ends ? sums[index] : 0;
      cost.total += passes ? sums[index] : 0;
    }

  return cost;
}

static void
test_lines (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = pick_query (profile, rand);
      BdFunctionIndex function = bd_test_find_function (profile, "f0");

      /* A call of a function by itself keeps its line when it is collapsed. */
      if (bd_query_get_transform (query, 0)->kind != BD_TRANSFORM_MERGE_FUNCTION)
        continue;

      g_autoptr (BdLineTable) lines =
          bd_line_table_new (profile, query, function, BD_LINES_OF_FILE, NULL, NULL);

      for (guint32 line = 1; line <= 2; line++)
        {
          const BdLineRow *row = bd_line_table_find (lines, line);
          BdCost expected = sum_line (profile, query, profile->functions[function].file, line);

          g_assert_cmpfloat (row != NULL ? row->cost.self : 0, ==, expected.self);
          g_assert_cmpfloat (row != NULL ? row->cost.total : 0, ==, expected.total);
        }
    }
}

static void
test_callers_and_callees (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("a;f;g 1\nb;f;f;h 2\nb;f 4\nb 8\n");
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
  BdFunctionIndex function = bd_test_find_function (profile, "f");
  g_autoptr (BdCallTree) callers = bd_function_calls_new_callers (breakdown, function, NULL);
  g_autoptr (BdCallTree) callees = bd_function_calls_new_callees (breakdown, function, NULL);
  g_autofree char *above = bd_test_dump_tree (callers);
  g_autofree char *below = bd_test_dump_tree (callees);

  g_assert_cmpstr (above, ==, "f 7 7\n b 6 0\n a 1 0\n");
  g_assert_cmpstr (below, ==, "f 7 4\n f 2 0\n  h 2 2\n g 1 1\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/transforms/stacks", test_stacks);
  g_test_add_func ("/transforms/same-filter", test_same_filter_keeps_every_stack);
  g_test_add_func ("/transforms/markers", test_markers);
  g_test_add_func ("/transforms/lines", test_lines);
  g_test_add_func ("/transforms/callers-and-callees", test_callers_and_callees);
  return g_test_run ();
}
