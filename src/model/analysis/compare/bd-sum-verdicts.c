#include "analysis/compare/bd-sum-verdicts.h"

#include <math.h>

void
bd_confirmed_part_add (BdConfirmedPart *self,
                       const BdComparison *comparison,
                       BdFunctionIndex function,
                       BdSideIndex side,
                       double mean)
{
  guint32 row = comparison->function_rows[function];

  if (row == BD_NONE || bd_verdict_get_direction (comparison->functions[row].self.verdict) == 0)
    return;

  const BdChange *whole = &comparison->functions[row].self;

  self->cost += fabs (mean);
  if (side == BD_BEFORE)
    self->change -= mean;
  else if (whole->after != 0)
    self->change += mean * (1 + whole->correction / whole->after);
}

BdConfirmedPart *
bd_comparison_find_confirmed_parts (const BdComparison *self, BdAllocator *allocator)
{
  const BdCompareLedger *ledger = self->ledger;
  guint32 n_paths = bd_call_path_table_get_size (ledger->paths);
  BdConfirmedPart *parts = bd_allocator_new0 (allocator, BdConfirmedPart, n_paths);

  if (parts == NULL)
    return NULL;

  for (const BdCompareLedgerRun *run = ledger->runs; run < ledger->runs + ledger->n_runs; run++)
    for (guint32 i = 0; i < run->entries.len; i++)
      {
        const BdCompareLedgerEntry *entry = &run->entries.items[i];

        bd_confirmed_part_add (
            &parts[entry->path], self, bd_call_path_table_get_function (ledger->paths, entry->path),
            run->side, entry->amount.value * run->scale / self->judge.facts.n_runs[run->side]);
      }

  for (BdCallPathIndex path = n_paths; path-- > 0;)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (ledger->paths, path);

      if (parent != BD_NONE)
        parts[parent] = (BdConfirmedPart){ parts[parent].change + parts[path].change,
                                           parts[parent].cost + parts[path].cost };
    }

  return parts;
}

gboolean
bd_comparison_explains (const BdComparison *self, const BdConfirmedPart *part, int direction)
{
  return part->change * direction > 0 ||
         (!self->options.normalize && bd_verdict_get_direction (self->total.verdict) == direction);
}

/* Single precision leaves out the digits in which sums of the same costs differ. */
static guint64
get_key (double cost)
{
  union
  {
    float number;
    guint32 bits;
  } key = { (float) cost };

  return key.bits;
}

static void
inherit (const BdComparison *self, const BdConfirmedPart *part, BdChange *sum)
{
  if (bd_verdict_get_direction (sum->verdict) != 0 ||
      2 * part->cost <= fabs (sum->before) + fabs (sum->after) ||
      fabs (part->change) < self->judge.min_change ||
      bd_change_get_adjusted (sum) / part->change < 0.5)
    return;

  sum->verdict = part->change > 0 ? BD_VERDICT_SLOWER : BD_VERDICT_FASTER;
  sum->p = NAN;
}

void
bd_comparison_reconcile (const BdComparison *self, const BdConfirmedPart *part, BdChange *sum)
{
  guint32 row = bd_id_map_get (&self->rows_by_cost, get_key (sum->before), get_key (sum->after));
  const BdChange *same = row != BD_NONE ? &self->functions[row].self : NULL;

  if (same == NULL && !self->options.normalize &&
      get_key (sum->before) == get_key (self->total.before) &&
      get_key (sum->after) == get_key (self->total.after))
    same = &self->total;

  if (same != NULL)
    {
      BdChange own = *sum;

      *sum = *same;
      sum->before = own.before;
      sum->after = own.after;
    }
  else
    inherit (self, part, sum);

  if (bd_verdict_get_direction (sum->verdict) > 0)
    sum->verdict = sum->before == 0 ? BD_VERDICT_ADDED : BD_VERDICT_SLOWER;
  else if (bd_verdict_get_direction (sum->verdict) < 0)
    sum->verdict = sum->after == 0 ? BD_VERDICT_REMOVED : BD_VERDICT_FASTER;
}

static void
settle_total (const BdComparison *self, const BdConfirmedPart *part, BdFunctionChange *row)
{
  int direction = bd_verdict_get_direction (row->total.verdict);

  if (row->renamed != BD_NONE)
    return;

  if (direction != 0 && !bd_comparison_explains (self, part, direction))
    {
      row->total.p = NAN;
      row->total.verdict = bd_judge_leave_open (&self->judge, &row->total);
    }

  if (row->total.before == row->self.before && row->total.after == row->self.after)
    row->total = row->self;
  else
    bd_comparison_reconcile (self, part, &row->total);
}

void
bd_comparison_settle_totals (BdComparison *self, BdAllocator *allocator)
{
  const BdCallPathTable *paths = self->ledger->paths;
  g_autofree BdConfirmedPart *by_path = bd_comparison_find_confirmed_parts (self, allocator);
  g_autofree BdConfirmedPart *by_function =
      bd_allocator_new0 (allocator, BdConfirmedPart, self->catalog->n_functions);
  g_autofree guint8 *outermost =
      bd_call_path_table_find_outermost (paths, allocator, self->catalog->n_functions);
  BdConfirmedPart all = { 0 };

  if (bd_allocator_failed (allocator))
    return;

  for (guint32 i = self->n_functions; i-- > 0;)
    {
      const BdFunctionChange *row = &self->functions[i];

      if (!isnan (row->self.p) && row->renamed == BD_NONE)
        bd_id_map_set (&self->rows_by_cost, allocator, get_key (row->self.before),
                       get_key (row->self.after), i);
      bd_confirmed_part_add (&all, self, row->function, BD_BEFORE, row->self.before);
      bd_confirmed_part_add (&all, self, row->function, BD_AFTER, row->self.after);
    }

  if (!self->options.normalize)
    inherit (self, &all, &self->total);

  for (BdCallPathIndex path = 0; path < bd_call_path_table_get_size (paths); path++)
    if (outermost[path])
      {
        BdConfirmedPart *part = &by_function[bd_call_path_table_get_function (paths, path)];

        *part = (BdConfirmedPart){ part->change + by_path[path].change,
                                   part->cost + by_path[path].cost };
      }

  for (guint32 i = 0; i < self->n_functions; i++)
    settle_total (self, &by_function[self->functions[i].function], &self->functions[i]);
}
