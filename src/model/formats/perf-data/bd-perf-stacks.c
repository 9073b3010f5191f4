#include "formats/perf-data/bd-perf-stacks.h"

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

struct BdPerfStacks
{
  BdBuilder *builder;
  BdPerfFrames *frames;

  BdStackCache known_callers;

  BdFingerprint
      fingerprints[BD_PERF_CHAIN_MAX_DEPTH]; /* of the chain at hand, up to each address */
};

BdPerfStacks *
bd_perf_stacks_new (BdBuilder *builder, BdPerfFrames *frames)
{
  BdPerfStacks *self = g_new0 (BdPerfStacks, 1);

  self->builder = builder;
  self->frames = frames;

  return self;
}

void
bd_perf_stacks_free (BdPerfStacks *self)
{
  bd_stack_cache_clear (&self->known_callers);
  g_free (self);
}

/* Leaves out the leaf, which differs far more often than its callers do. */
static void
fingerprint_callers (BdPerfStacks *self, BdEpoch epoch, BdStackIndex base, const BdPerfChain *chain)
{
  BdFingerprint callers = bd_fingerprint_start ((guint64) epoch << 32 | base);

  for (guint32 i = chain->n_addresses; i-- > 1;)
    {
      if (G_UNLIKELY (i + 1 == chain->n_kernel))
        callers = bd_fingerprint_extend (callers, PERF_CONTEXT_KERNEL);

      callers = bd_fingerprint_extend (callers, chain->addresses[i]);
      self->fingerprints[i] = callers;
    }
}

BdStackIndex
bd_perf_stacks_add (BdPerfStacks *self, BdEpoch epoch, BdStackIndex base, const BdPerfChain *chain)
{
  BdStackIndex stack = BD_NONE;
  guint32 n_new = MIN (1, chain->n_addresses);

  fingerprint_callers (self, epoch, base, chain);
  while (n_new < chain->n_addresses &&
         (stack = bd_stack_cache_find (&self->known_callers, self->fingerprints[n_new])) == BD_NONE)
    n_new++;

  if (stack == BD_NONE)
    stack = base;

  for (guint32 i = n_new; i-- > 0;)
    {
      guint64 address = chain->addresses[i];
      BdFrameIndex frame = i < chain->n_kernel
                               ? bd_perf_frames_find_kernel (self->frames, address)
                               : bd_perf_frames_find_user (self->frames, epoch, address);

      stack = bd_builder_add_stack (self->builder, stack, frame);
      if (i > 0)
        bd_stack_cache_add (&self->known_callers, bd_builder_get_allocator (self->builder),
                            self->fingerprints[i], stack);
    }

  return stack;
}
