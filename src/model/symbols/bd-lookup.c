#include "symbols/bd-lookup.h"

#include "symbols/names/bd-jvm-name.h"

gboolean
bd_lookup_init (BdLookup *self,
                const guint64 *addresses,
                guint32 n_addresses,
                BdAllocator *allocator)
{
  *self = (BdLookup){ addresses, n_addresses, allocator };
  self->runs = bd_allocator_new0 (allocator, BdFoundRun, n_addresses);

  return !bd_allocator_failed (allocator);
}

void
bd_lookup_clear (BdLookup *self)
{
  g_clear_pointer (&self->runs, g_free);
  bd_column_clear (&self->frames);
  bd_interner_clear (&self->strings);
  g_clear_pointer (&self->refusal, bd_diagnostic_free);
}

void
bd_lookup_run_at_base (BdLookup *self, guint64 base, BdLookupFunc func, gpointer data)
{
  const guint64 *relative = self->addresses;
  g_autofree guint64 *moved = bd_allocator_new0 (self->allocator, guint64, self->n_addresses);

  if (moved == NULL)
    return;

  for (guint32 i = 0; i < self->n_addresses; i++)
    moved[i] = base + MIN (relative[i], G_MAXUINT64 - base);

  self->addresses = moved;
  func (self, data);
  self->addresses = relative;
}

guint32
bd_lookup_find_first (const BdLookup *self, guint64 address)
{
  guint32 low = 0;

  for (guint32 high = self->n_addresses; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->addresses[middle] < address)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

guint32
bd_lookup_add_string (BdLookup *self, BdSlice text)
{
  return text.len > 0 ? bd_interner_add (&self->strings, self->allocator, text) : BD_NONE;
}

void
bd_lookup_add_frame (BdLookup *self, guint32 index, BdFoundFrame frame)
{
  BdFoundRun *run = &self->runs[index];

  if (frame.name == BD_NONE || !bd_column_reserve (self->allocator, &self->frames, 1))
    return;

  if (run->n_frames++ == 0)
    run->first = self->frames.len;
  self->frames.items[self->frames.len++] = frame;
}

void
bd_lookup_add_name (BdLookup *self, guint32 index, BdSlice name)
{
  for (guint32 n_left = name.len > 0 ? bd_jvm_name_count_inlined (name) : 0; n_left > 0; n_left--)
    {
      BdSlice method = bd_jvm_name_take_inlined (&name, n_left);

      bd_lookup_add_frame (self, index,
                           (BdFoundFrame){ bd_lookup_add_string (self, method), BD_NONE });
    }
}
