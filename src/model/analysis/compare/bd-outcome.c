#include "analysis/compare/bd-outcome.h"

#include <math.h>

#define AIM 0.05

/* @whole is what the check's share is of, and NAN for a change that the check leaves alone. */
static void
add_change (BdOutcome *self,
            BdChangedKind kind,
            const char *name,
            const BdChange *change,
            double whole)
{
  int direction = bd_verdict_get_direction (change->verdict);
  BdChanged changed = { kind, name, change,
                        kind == BD_CHANGED_OBJECTIVE ? BD_UNIT_NS
                                                     : bd_comparison_get_unit (self->comparison),
                        self->is_checked && direction > 0 &&
                            bd_change_get_adjusted (change) >= self->min_share * fabs (whole) };

  if (direction != 0)
    g_array_append_val (self->changes, changed);
  self->n_failures += (guint) changed.fails;
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  const BdChanged *first = a;
  const BdChanged *second = b;
  int order = (int) first->kind - (int) second->kind;

  if (order == 0)
    order = bd_verdict_get_direction (second->change->verdict) -
            bd_verdict_get_direction (first->change->verdict);

  return order != 0 ? order : bd_change_compare (first->change, 0, second->change, 0);
}

void
bd_outcome_find (BdOutcome *self)
{
  const BdComparison *comparison = self->comparison;
  const BdCriticalPathComparison *paths = self->paths;
  double whole = comparison->total.before;

  self->changes = g_array_new (FALSE, FALSE, sizeof (BdChanged));
  for (guint32 i = 0; i < comparison->n_functions; i++)
    add_change (
        self, BD_CHANGED_FUNCTION,
        bd_profile_get_function_name (comparison->catalog, comparison->functions[i].function),
        &comparison->functions[i].self, whole);
  for (guint32 i = 0; self->groups != NULL && i < self->groups->n_rows; i++)
    add_change (self, BD_CHANGED_GROUP, self->groups->rows[i].name, &self->groups->rows[i].change,
                whole);

  if (paths != NULL)
    add_change (self, BD_CHANGED_OBJECTIVE, paths->objective, &paths->total_ns,
                paths->total_ns.before);
  for (guint32 i = 0; i < comparison->objectives.len; i++)
    {
      const BdObjectiveChange *objective = &comparison->objectives.items[i];

      if (paths == NULL || !g_str_equal (objective->name, paths->objective))
        add_change (self, BD_CHANGED_OBJECTIVE, objective->name, &objective->time_ns, NAN);
    }

  add_change (self, BD_CHANGED_TOTAL, "", &comparison->total, whole);
  g_array_sort (self->changes, compare_changes);
}

void
bd_outcome_clear (BdOutcome *self)
{
  g_clear_pointer (&self->changes, g_array_unref);
}

const BdFunctionChange *
bd_comparison_find_costliest (const BdComparison *self)
{
  const BdFunctionChange *costliest = NULL;

  for (const BdFunctionChange *row = self->functions; row < self->functions + self->n_functions;
       row++)
    if (!isnan (row->self.p) && row->self.after != 0 &&
        row->self.before > (costliest != NULL ? costliest->self.before : 0))
      costliest = row;

  return costliest;
}

gboolean
bd_comparison_get_sensitivity (const BdComparison *self,
                               const BdChange *change,
                               BdSensitivity *sensitivity)
{
  if (isnan (change->p) || change->before <= 0)
    return FALSE;

  double least = self->judge.min_change / change->before;
  double aim = MAX (AIM, least);

  *sensitivity =
      (BdSensitivity){ MAX (bd_change_get_visible_size (change) / change->before, least), aim,
                       bd_change_count_needed_runs (change, self->judge.facts.n_runs,
                                                    aim * change->before) };
  return TRUE;
}
