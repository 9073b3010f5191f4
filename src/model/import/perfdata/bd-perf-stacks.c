#include "import/perfdata/bd-perf-stacks.h"

#define MIN_SLOTS (1 << 10)
#define MAX_SLOTS (1 << 19)

/* Two independent hashes of a path from the root. A slot holds 96 of their bits, so that a billion
 * look-ups mistake one path for another with a chance below 10^-19.
 */
typedef struct
{
  guint64 first;
  guint64 second;
} Fingerprint;

typedef struct
{
  guint64 first;
  guint32 second;
  guint32 stack_plus_one;
} Slot;

struct BdPerfStacks
{
  BdBuilder *builder;
  BdPerfFrames *frames;

  /* A cache: a newer path evicts an older one, which is then found again by its frames. */
  Slot *slots;
  guint32 n_slots;
  guint32 n_stored;

  Fingerprint fingerprints[BD_PERF_CHAIN_MAX_DEPTH]; /* of the chain at hand, up to each address */
};

BdPerfStacks *
bd_perf_stacks_new (BdBuilder *builder, BdPerfFrames *frames)
{
  BdPerfStacks *self = g_new0 (BdPerfStacks, 1);

  self->builder = builder;
  self->frames = frames;
  self->n_slots = MIN_SLOTS;
  self->slots = g_new0 (Slot, self->n_slots);

  return self;
}

void
bd_perf_stacks_free (BdPerfStacks *self)
{
  g_free (self->slots);
  g_free (self);
}

static inline guint64
mix (guint64 state, guint64 value, guint64 multiplier, guint rotation)
{
  guint64 product = (state ^ value) * multiplier;

  return product << rotation | product >> (64 - rotation);
}

static inline Fingerprint
extend (Fingerprint path, guint64 address)
{
  return (Fingerprint){ mix (path.first, address, G_GUINT64_CONSTANT (0x9e3779b97f4a7c15), 31),
                        mix (path.second, address, G_GUINT64_CONSTANT (0xd6e8feb86659fd93), 27) };
}

static inline Slot *
get_slot (const BdPerfStacks *self, guint64 first)
{
  return &self->slots[first & (self->n_slots - 1)];
}

static void
grow (BdPerfStacks *self)
{
  g_autofree Slot *old = self->slots;
  guint32 n_old = self->n_slots;

  self->n_slots *= 2;
  self->slots = g_new0 (Slot, self->n_slots);
  for (guint32 i = 0; i < n_old; i++)
    if (old[i].stack_plus_one != 0)
      *get_slot (self, old[i].first) = old[i];
}

static void
store (BdPerfStacks *self, Fingerprint path, BdStackIndex stack)
{
  if (self->n_slots < MAX_SLOTS && ++self->n_stored > self->n_slots / 2)
    grow (self);

  *get_slot (self, path.first) = (Slot){ path.first, (guint32) path.second, stack + 1 };
}

static inline BdStackIndex
find (const BdPerfStacks *self, Fingerprint path)
{
  const Slot *slot = get_slot (self, path.first);

  return slot->first == path.first && slot->second == (guint32) path.second
             ? slot->stack_plus_one - 1
             : BD_NONE;
}

/* Leaves out the leaf, which differs far more often than its callers do. */
static void
fingerprint_callers (BdPerfStacks *self,
                     BdPerfEpoch epoch,
                     BdStackIndex base,
                     const BdPerfChain *chain)
{
  guint64 seed = (guint64) epoch << 32 | base;
  Fingerprint path = { bd_hash_mix (1, seed), bd_hash_mix (2, seed) };

  for (guint32 i = chain->n_addresses; i-- > 1;)
    {
      if (G_UNLIKELY (i + 1 == chain->n_kernel))
        path = extend (path, PERF_CONTEXT_KERNEL);

      path = extend (path, chain->addresses[i]);
      self->fingerprints[i] = path;
    }
}

BdStackIndex
bd_perf_stacks_add (BdPerfStacks *self,
                    BdPerfEpoch epoch,
                    BdStackIndex base,
                    const BdPerfChain *chain)
{
  BdStackIndex stack = BD_NONE;
  guint32 n_new = MIN (1, chain->n_addresses);

  fingerprint_callers (self, epoch, base, chain);
  while (n_new < chain->n_addresses && (stack = find (self, self->fingerprints[n_new])) == BD_NONE)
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
        store (self, self->fingerprints[i], stack);
    }

  return stack;
}
