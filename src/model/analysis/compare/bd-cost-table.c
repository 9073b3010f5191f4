#include "analysis/compare/bd-cost-table.h"

void
bd_cost_table_add (BdCostTable *self,
                   BdAllocator *allocator,
                   guint32 row,
                   guint32 run,
                   BdAmount amount)
{
  while (self->latest.len <= row)
    {
      if (!bd_column_reserve (allocator, &self->latest, 1))
        return;
      self->latest.items[self->latest.len++] = 0;
    }

  guint32 *latest = &self->latest.items[row];

  if (*latest != 0 && self->cells.items[*latest - 1].run == run)
    bd_amount_add (&self->cells.items[*latest - 1].amount, amount);
  else if (bd_column_reserve (allocator, &self->cells, 1))
    {
      self->cells.items[self->cells.len++] = (BdRunCost){ amount, run, *latest };
      *latest = self->cells.len;
    }
}

void
bd_cost_table_clear (BdCostTable *self)
{
  bd_column_clear (&self->cells);
  bd_column_clear (&self->latest);
}
