#pragma once

#include "base/bd-column.h"

/* A cost table holds what each of many things, such as functions or libraries, cost in each run of
 * a comparison. It is sparse: its size follows the costs that are not zero.
 */

/* What something cost in one run. */
typedef struct
{
  double value;
  double lateness; /* what its samples weigh beyond the usual interval; it may be negative */
  double n_samples;
  double variance; /* that sampling alone would give @value: the sum of the squared weights */
} BdAmount;

/* For a figure that is not sampled, such as a count of collections. It is exact to one unit. */
static inline BdAmount
bd_amount_measured (double value)
{
  return (BdAmount){ value, .variance = ABS (value) };
}

static inline void
bd_amount_add (BdAmount *self, BdAmount other)
{
  self->value += other.value;
  self->lateness += other.lateness;
  self->n_samples += other.n_samples;
  self->variance += other.variance;
}

typedef struct
{
  BdAmount amount;
  guint32 run;
  guint32 earlier; /* the number of the row's next cell, counted from 1; 0 for none */
} BdRunCost;

/* A zeroed table is empty. */
typedef struct
{
  BD_COLUMN (BdRunCost) cells;
  BdIndexColumn latest; /* for each row: the number of its first cell, as above */
} BdCostTable;

/* Add all amounts of one run before any of the next. The table grows to hold @row. */
void bd_cost_table_add (BdCostTable *self,
                        BdAllocator *allocator,
                        guint32 row,
                        guint32 run,
                        BdAmount amount);
void bd_cost_table_clear (BdCostTable *self);

/* These two walk the runs in which @row has a cost, the last run first. They end with NULL. */
static inline const BdRunCost *
bd_cost_table_get_first (const BdCostTable *self, guint32 row)
{
  return row < self->latest.len && self->latest.items[row] != 0
             ? &self->cells.items[self->latest.items[row] - 1]
             : NULL;
}

static inline const BdRunCost *
bd_cost_table_get_next (const BdCostTable *self, const BdRunCost *cost)
{
  return cost->earlier != 0 ? &self->cells.items[cost->earlier - 1] : NULL;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdCostTable, bd_cost_table_clear)
