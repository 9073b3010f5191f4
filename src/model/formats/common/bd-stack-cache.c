#include "formats/common/bd-stack-cache.h"

#define FIRST_SLOTS (1 << 6)
#define MAX_SLOTS (1 << 21)

static void
place (BdStackCache *self, BdStackSlot slot)
{
  guint64 i = slot.first;

  while (self->slots[i & (self->n_slots - 1)].stack_plus_one != 0)
    i++;

  self->slots[i & (self->n_slots - 1)] = slot;
  self->n_used++;
}

static void
make_room (BdStackCache *self, BdAllocator *allocator)
{
  if (self->n_slots == MAX_SLOTS)
    bd_stack_cache_clear (self);

  g_autofree BdStackSlot *old = self->slots;
  guint32 n_old = self->n_slots;
  guint32 n_slots = n_old == 0 ? FIRST_SLOTS : MIN (n_old * 4, MAX_SLOTS);

  *self = (BdStackCache){ bd_allocator_alloc_table (allocator, n_slots, sizeof *old) };
  if (self->slots == NULL)
    return;

  self->n_slots = n_slots;
  for (guint32 i = 0; i < n_old; i++)
    if (old[i].stack_plus_one != 0)
      place (self, old[i]);
}

void
bd_stack_cache_add (BdStackCache *self,
                    BdAllocator *allocator,
                    BdFingerprint key,
                    BdStackIndex stack)
{
  if (self->n_used >= self->n_slots / 4 * 3)
    make_room (self, allocator);

  if (self->slots != NULL && stack != BD_NONE)
    place (self, (BdStackSlot){ key.first, (guint32) key.second, stack + 1 });
}

void
bd_stack_cache_clear (BdStackCache *self)
{
  g_free (self->slots);
  *self = (BdStackCache){ 0 };
}
