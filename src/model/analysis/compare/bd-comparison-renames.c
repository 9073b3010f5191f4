#include <math.h>

#include "analysis/compare/bd-comparison-private.h"

#define MAX_SUSPECTS 1024
#define MAX_ROUNDS 8
#define MIN_SHARED_CALLERS 0.8

/* Two costs are the same within the first share, and within the second if noise explains it. */
#define SAME_COST 0.1
#define SAME_COST_IF_NOISY 0.35

typedef struct
{
  BdFunctionIndex function; /* BD_NONE for the root */
  double share;
} Caller;

/* A function whose total came or went by enough to matter. */
typedef struct
{
  BdFunctionChange *row;
  BdSideIndex side;
  BD_COLUMN (Caller) callers;
} Suspect;

typedef struct
{
  BdComparison *comparison;
  BdAllocator *allocator;
  Suspect suspects[MAX_SUSPECTS];
  guint32 n_suspects;
  guint32 *suspects_plus_one;    /* for each function */
  BdFunctionIndex *replacements; /* likewise */
} Search;

static double
get_cost (const BdChange *change)
{
  return change->before + change->after;
}

static gboolean
list_suspects (Search *self)
{
  const BdComparison *comparison = self->comparison;
  gboolean has_side[BD_N_SIDES] = { FALSE };

  for (guint32 i = 0; i < comparison->n_functions && self->n_suspects < MAX_SUSPECTS; i++)
    {
      BdFunctionChange *row = &comparison->functions[i];
      BdSideIndex side = row->total.after == 0 ? BD_BEFORE : BD_AFTER;

      if ((row->total.before != 0 && row->total.after != 0) || get_cost (&row->total) == 0 ||
          fabs (get_cost (&row->total)) < comparison->judge.min_change ||
          (isnan (row->total.p) && comparison->judge.method != BD_METHOD_NONE) ||
          comparison->catalog->functions[row->function].flags & BD_FUNCTION_UNRESOLVED)
        continue;

      self->suspects[self->n_suspects++] = (Suspect){ row, side };
      self->suspects_plus_one[row->function] = self->n_suspects;
      has_side[side] = TRUE;
    }

  return has_side[BD_BEFORE] && has_side[BD_AFTER];
}

static void
add_caller (Search *self, Suspect *suspect, BdFunctionIndex function, double share)
{
  for (guint32 i = 0; i < suspect->callers.len; i++)
    if (suspect->callers.items[i].function == function)
      {
        suspect->callers.items[i].share += share;
        return;
      }

  if (suspect->callers.len < MAX_SUSPECTS)
    bd_column_append (self->allocator, &suspect->callers, (Caller){ function, share });
}

static void
list_callers (Search *self, BdSideIndex side)
{
  const BdComparison *comparison = self->comparison;
  const BdCallPathTable *paths = comparison->ledger->paths;
  g_autoptr (BdBreakdown) means = bd_compare_ledger_get_breakdown (
      comparison->ledger, comparison->catalog, side, self->allocator);
  g_autofree guint8 *outermost =
      bd_call_path_table_find_outermost (paths, self->allocator, comparison->catalog->n_functions);

  for (BdCallPathIndex path = 0; outermost != NULL && path < bd_call_path_table_get_size (paths);
       path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (paths, path);
      guint32 number = self->suspects_plus_one[bd_call_path_table_get_function (paths, path)];

      if (number != 0 && outermost[path])
        add_caller (self, &self->suspects[number - 1],
                    parent != BD_NONE ? bd_call_path_table_get_function (paths, parent) : BD_NONE,
                    means->costs[path].total / get_cost (&self->suspects[number - 1].row->total));
    }
}

static double
get_shared_callers (const Search *self, const Suspect *old, const Suspect *new)
{
  double shared = 0;

  for (guint32 i = 0; i < old->callers.len; i++)
    {
      Caller caller = old->callers.items[i];

      if (caller.function != BD_NONE)
        caller.function = self->replacements[caller.function];
      for (guint32 j = 0; j < new->callers.len; j++)
        if (new->callers.items[j].function == caller.function)
          shared += MIN (caller.share, new->callers.items[j].share);
    }

  return shared;
}

/* Returns how far apart two costs are, as a share of @whole, or INFINITY if they differ. The error
 * of a change from nothing is half that of the cost itself.
 */
static double
get_distance (const Search *self, const BdChange *old, const BdChange *new, double whole)
{
  double ratio = self->comparison->judge.machine_ratio;
  double gap =
      fmin (fabs (get_cost (old) - get_cost (new)), fabs (get_cost (old) * ratio - get_cost (new)));
  gboolean is_noise = gap <= 4 * hypot (old->error, new->error);

  return gap <= whole * (is_noise ? SAME_COST_IF_NOISY : SAME_COST) ? gap / whole : INFINITY;
}

/* Lower is likelier. Among functions of about one cost, a name that the other holds decides. */
static double
rate_pair (const Search *self, const Suspect *old, const Suspect *new)
{
  const BdProfile *catalog = self->comparison->catalog;
  double whole = MAX (fabs (get_cost (&old->row->total)), fabs (get_cost (&new->row->total)));
  double distance = get_distance (self, &old->row->total, &new->row->total, whole) +
                    get_distance (self, &old->row->self, &new->row->self, whole);

  if (!isfinite (distance) || get_shared_callers (self, old, new) < MIN_SHARED_CALLERS)
    return INFINITY;

  const char *old_name = bd_profile_get_function_name (catalog, old->row->function);
  const char *new_name = bd_profile_get_function_name (catalog, new->row->function);

  return distance + (strstr (old_name, new_name) == NULL && strstr (new_name, old_name) == NULL);
}

/* Returns NULL if there is no counterpart, or no one best. */
static Suspect *
find_counterpart (Search *self, const Suspect *suspect)
{
  Suspect *best = NULL;
  double best_rating = INFINITY;

  for (Suspect *other = self->suspects; other < self->suspects + self->n_suspects; other++)
    if (other->side != suspect->side && other->row->renamed == BD_NONE)
      {
        double rating = suspect->side == BD_BEFORE ? rate_pair (self, suspect, other)
                                                   : rate_pair (self, other, suspect);

        if (rating <= best_rating)
          best = rating < best_rating ? other : NULL;
        best_rating = MIN (best_rating, rating);
      }

  return best;
}

static void
mark_renamed (BdFunctionChange *row, const BdFunctionChange *other)
{
  row->renamed = other->function;
  row->net_change += bd_change_get_difference (&other->self);
  if (!isnan (row->total.p))
    row->self.verdict = row->total.verdict = BD_VERDICT_RENAMED;
}

static gboolean
pair_suspects (Search *self)
{
  gboolean has_paired = FALSE;

  for (Suspect *old = self->suspects; old < self->suspects + self->n_suspects; old++)
    {
      Suspect *new = old->side == BD_BEFORE && old->row->renamed == BD_NONE
                         ? find_counterpart (self, old)
                         : NULL;

      if (new != NULL && find_counterpart (self, new) == old)
        {
          mark_renamed (old->row, new->row);
          mark_renamed (new->row, old->row);
          self->replacements[old->row->function] = new->row->function;
          has_paired = TRUE;
        }
    }

  return has_paired;
}

void
bd_comparison_find_renames (BdComparison *self, BdAllocator *allocator)
{
  guint32 n_functions = self->catalog->n_functions;
  g_autofree Search *search = g_new0 (Search, 1);
  g_autofree guint32 *numbers = bd_allocator_new0 (allocator, guint32, n_functions);
  g_autofree guint32 *replacements = bd_allocator_new0 (allocator, guint32, n_functions);
  guint n_rounds = 0;

  search->comparison = self;
  search->allocator = allocator;
  search->suspects_plus_one = numbers;
  search->replacements = replacements;
  if (replacements == NULL || !list_suspects (search))
    return;

  for (BdFunctionIndex function = 0; function < n_functions; function++)
    replacements[function] = function;
  list_callers (search, BD_BEFORE);
  list_callers (search, BD_AFTER);

  /* A function whose caller was renamed too is found in the round after that caller. */
  while (n_rounds < MAX_ROUNDS && pair_suspects (search))
    n_rounds++;
  if (n_rounds > 0)
    bd_compare_ledger_replace_functions (self->ledger, replacements, allocator);

  for (guint32 i = 0; i < search->n_suspects; i++)
    bd_column_clear (&search->suspects[i].callers);
}
