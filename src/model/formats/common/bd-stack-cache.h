#pragma once

#include "base/bd-hash-index.h"
#include "profile/bd-tables.h"

/* A cache that finds the stack of a call chain by a fingerprint of its addresses. */

/* Two hashes of a run of addresses, which stand in for it so that it need not be kept. The cache
 * compares 96 of their bits, so chance mistakes one run for another in fewer than one of 10^20
 * look-ups.
 */
typedef struct
{
  guint64 first;
  guint64 second;
} BdFingerprint;

static inline BdFingerprint
bd_fingerprint_start (guint64 seed)
{
  return (BdFingerprint){ bd_hash_mix (1, seed), bd_hash_mix (G_MAXUINT64 / 3, seed) };
}

static inline BdFingerprint
bd_fingerprint_extend (BdFingerprint self, guint64 word)
{
  guint64 first = (self.first ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  guint64 second = (self.second + word) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);

  return (BdFingerprint){ first << 31 | first >> 33, second << 27 | second >> 37 };
}

typedef struct
{
  guint64 first;
  guint32 second;
  guint32 stack_plus_one; /* 0 marks a free slot */
} BdStackSlot;

/* Stacks by fingerprint. Its size is bounded: when it is full it starts afresh. A zeroed cache is
 * empty.
 */
typedef struct
{
  /* private */
  BdStackSlot *slots;
  guint32 n_slots;
  guint32 n_used;
} BdStackCache;

/* Returns BD_NONE for a stack that is not, or no longer, there. */
static inline BdStackIndex
bd_stack_cache_find (const BdStackCache *self, BdFingerprint key)
{
  for (guint64 i = key.first; self->slots != NULL; i++)
    {
      const BdStackSlot *slot = &self->slots[i & (self->n_slots - 1)];

      if (slot->stack_plus_one == 0 ||
          (slot->first == key.first && slot->second == (guint32) key.second))
        return slot->stack_plus_one - 1;
    }

  return BD_NONE;
}

/* Starts to load what bd_stack_cache_find() will need. */
static inline void
bd_stack_cache_prefetch (const BdStackCache *self, BdFingerprint key)
{
  if (self->slots != NULL)
    __builtin_prefetch (&self->slots[key.first & (self->n_slots - 1)]);
}

void bd_stack_cache_add (BdStackCache *self,
                         BdAllocator *allocator,
                         BdFingerprint key,
                         BdStackIndex stack);
void bd_stack_cache_clear (BdStackCache *self);
