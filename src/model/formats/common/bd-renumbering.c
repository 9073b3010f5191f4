#include "formats/common/bd-renumbering.h"

void
bd_renumbering_init (BdRenumbering *self, BdAllocator *allocator, guint32 n_rows)
{
  *self = (BdRenumbering){ bd_allocator_alloc (allocator, n_rows, sizeof *self->numbers) };
  self->n_rows = self->numbers != NULL ? n_rows : 0;
}

void
bd_renumbering_clear (BdRenumbering *self)
{
  g_free (self->numbers);
  bd_column_clear (&self->kept);
  *self = (BdRenumbering){ 0 };
}

void
bd_renumbering_seal (BdRenumbering *self, BdAllocator *allocator)
{
  for (guint32 row = 0; row < self->n_rows; row++)
    if (bd_renumbering_get (self, row) != BD_NONE)
      {
        bd_column_append (allocator, &self->kept, row);
        atomic_store_explicit (&self->numbers[row], self->kept.len, memory_order_relaxed);
      }
}

void
bd_reach_init (BdReach *self, BdAllocator *allocator, const BdProfile *profile)
{
  bd_renumbering_init (&self->stacks, allocator, profile->n_stacks);
  bd_renumbering_init (&self->frames, allocator, profile->n_frames);
  bd_renumbering_init (&self->functions, allocator, profile->n_functions);
  bd_renumbering_init (&self->libraries, allocator, profile->n_libraries);
}

void
bd_reach_clear (BdReach *self)
{
  bd_renumbering_clear (&self->stacks);
  bd_renumbering_clear (&self->frames);
  bd_renumbering_clear (&self->functions);
  bd_renumbering_clear (&self->libraries);
}

void
bd_reach_mark_series (BdReach *self, const BdSeries *series)
{
  for (guint32 row = 0; row < series->n_rows; row++)
    bd_renumbering_mark (&self->stacks, series->stacks[row]);
}

void
bd_reach_seal (BdReach *self, BdAllocator *allocator, const BdProfile *profile)
{
  for (BdStackIndex stack = profile->n_stacks; stack-- > 0;)
    if (bd_renumbering_get (&self->stacks, stack) != BD_NONE)
      {
        BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

        bd_renumbering_mark (&self->stacks, profile->stack_parents[stack]);
        bd_renumbering_mark (&self->frames, profile->stack_frames[stack]);
        bd_renumbering_mark (&self->functions, function);
        if (profile->functions[function].library != 0)
          bd_renumbering_mark (&self->libraries, profile->functions[function].library);
      }

  bd_renumbering_seal (&self->stacks, allocator);
  bd_renumbering_seal (&self->frames, allocator);
  bd_renumbering_seal (&self->functions, allocator);
  bd_renumbering_seal (&self->libraries, allocator);
}
