/* Times the alignment of two threads' calls, and the comparison of two profiles if they are given.
 * Each profile is loaded RUNS times, as so many runs.
 *
 *   bench-compare [A B [RUNS]]
 */

#include <sys/resource.h>

#include "analysis/compare/bd-call-alignment.h"
#include "analysis/compare/bd-diff-tree.h"
#include "formats/bd-load.h"

#define N_FUNCTIONS 50
#define EDIT_SHARE 0.02

static double
get_ms_since (gint64 start_us)
{
  return (double) (g_get_monotonic_time () - start_us) / 1000;
}

static double
get_peak_mb (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (double) usage.ru_maxrss * 1024 / 1e6;
}

/* Both sides are one tree, in which @seed changes the functions of a few calls. */
static BdCallSequence *
make_calls (guint32 n_calls, double return_chance, guint32 seed)
{
  g_autoptr (GRand) shape = g_rand_new_with_seed (1);
  g_autoptr (GRand) edits = g_rand_new_with_seed (seed);
  BdCallSequence *self = g_new0 (BdCallSequence, 1);

  self->calls = g_new0 (BdCall, n_calls);
  for (; self->n_calls < n_calls; self->n_calls++)
    {
      BdCall *call = &self->calls[self->n_calls];

      call->parent = self->n_calls - 1;
      while (call->parent != BD_NONE && g_rand_double (shape) < return_chance)
        call->parent = self->calls[call->parent].parent;
      call->function = g_rand_int (shape) % N_FUNCTIONS;
      if (g_rand_double (edits) < EDIT_SHARE)
        call->function = g_rand_int (edits) % N_FUNCTIONS;
    }

  return self;
}

static void
time_alignment (const char *title, guint32 n_calls, double return_chance)
{
  BdFunctionIndex functions[N_FUNCTIONS];
  g_autoptr (BdCallSequence) a = make_calls (n_calls, return_chance, 2);
  g_autoptr (BdCallSequence) b = make_calls (n_calls, return_chance, 3);
  const BdAlignedCalls sides[] = { { a, functions, BD_RANGE_ALL }, { b, functions, BD_RANGE_ALL } };

  for (BdFunctionIndex i = 0; i < N_FUNCTIONS; i++)
    functions[i] = i;

  gint64 start_us = g_get_monotonic_time ();
  g_autoptr (BdCallAlignment) alignment = bd_call_alignment_new (sides, N_FUNCTIONS, NULL);

  g_print ("align %u calls, %s: %.0f ms, %u pairs, peak memory so far %.0f MB\n", n_calls, title,
           get_ms_since (start_us), alignment->n_pairs, get_peak_mb ());
}

static BdSide *
load_side (const char *path, guint n_runs)
{
  BdSide *side = bd_side_new ();

  for (guint run = 0; run < n_runs; run++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (BdProfile) profile = bd_load_file (path, NULL, NULL, &error);

      g_assert_no_error (error);

      g_autoptr (BdQuery) query = bd_query_new (profile);

      query->hide_idle = TRUE;
      bd_side_add (side, profile, query, BD_SPLIT_WHOLE, NULL);
    }

  return side;
}

static void
time_comparison (const char *before_path, const char *after_path, guint n_runs)
{
  gint64 start_us = g_get_monotonic_time ();
  g_autoptr (GError) error = NULL;
  g_autoptr (BdSide) before = load_side (before_path, n_runs);
  g_autoptr (BdSide) after = load_side (after_path, n_runs);

  g_print ("load %u runs a side: %.0f ms\n", n_runs, get_ms_since (start_us));

  start_us = g_get_monotonic_time ();
  g_autoptr (BdComparison) comparison =
      bd_comparison_new (before, after, &BD_COMPARE_OPTIONS_DEFAULT, NULL, &error);

  g_assert_no_error (error);
  g_print ("compare %u functions on %u paths: %.0f ms\n", comparison->n_functions,
           bd_call_path_table_get_size (comparison->ledger->paths), get_ms_since (start_us));

  start_us = g_get_monotonic_time ();
  g_autoptr (BdDiffTree) tree = bd_diff_tree_new (comparison, BD_DIFF_TOTAL, BD_AFTER, NULL);

  g_print ("judge the merged tree: %.0f ms\n", get_ms_since (start_us));
}

int
main (int argc, char **argv)
{
  if (argc >= 3)
    time_comparison (argv[1], argv[2], argc > 3 ? (guint) g_ascii_strtoull (argv[3], NULL, 10) : 1);
  else
    {
      time_alignment ("flat", 100000, 1);
      time_alignment ("nested", 100000, 0.55);
      time_alignment ("nested", 1000000, 0.55);
    }

  return 0;
}
