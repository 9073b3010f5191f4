#pragma once

#include <stdatomic.h>

#include "profile/bd-profile.h"

/* Numbers the rows of a table that are in use from 0, in their own order. Mark them, from any
 * threads, then seal. A zeroed one is empty.
 */
typedef struct
{
  _Atomic guint32 *numbers; /* one more than each row's; 0 for a row that is dropped */
  guint32 n_rows;
  BdIndexColumn kept; /* the rows in use, once sealed */
} BdRenumbering;

void bd_renumbering_init (BdRenumbering *self, BdAllocator *allocator, guint32 n_rows);
void bd_renumbering_clear (BdRenumbering *self);
void bd_renumbering_seal (BdRenumbering *self, BdAllocator *allocator);

/* Gives BD_NONE for BD_NONE and for a row that is dropped. Before sealing, 0 for one in use. */
static inline guint32
bd_renumbering_get (const BdRenumbering *self, guint32 row)
{
  return row < self->n_rows ? atomic_load_explicit (&self->numbers[row], memory_order_relaxed) - 1
                            : BD_NONE;
}

/* Does nothing for BD_NONE. */
static inline void
bd_renumbering_mark (BdRenumbering *self, guint32 row)
{
  if (row < self->n_rows && bd_renumbering_get (self, row) == BD_NONE)
    atomic_store_explicit (&self->numbers[row], 1, memory_order_relaxed);
}

/* The part of a profile's stack tables that a file needs. */
typedef struct
{
  BdRenumbering stacks, frames, functions, libraries;
} BdReach;

void bd_reach_init (BdReach *self, BdAllocator *allocator, const BdProfile *profile);
void bd_reach_clear (BdReach *self);
void bd_reach_mark_series (BdReach *self, const BdSeries *series);

/* Marks all that the marked stacks lead to, and seals. Library 0, which is none, is dropped. */
void bd_reach_seal (BdReach *self, BdAllocator *allocator, const BdProfile *profile);
