#pragma once

#include "formats/firefox/bd-firefox-frames.h"

/* Maps the rows of one stack table to stacks of the model. */
struct BdFirefoxStacks
{
  BdFirefoxFrames frames;
  GError *error; /* a clause that says why the tables do not fit together, or NULL */

  /* private */
  BdIndexColumn categories; /* only the shared stacks have them */
  gboolean has_return_addresses;
  guint32 n_stacks;
  BdFrameIndex *frame_cache; /* two for each row: as a leaf, and as a caller */
  BdStackIndex *callers;     /* for rows that have callees */
  BdStackIndex *leaves;      /* on demand */
};

/* Checks the tables of @thread, and adds the stacks that have callees. The allocator reports
 * cancelling and lack of memory. The shared stacks, for which @thread is NULL, must be made first.
 */
BdFirefoxStacks *bd_firefox_stacks_new (const BdFirefoxProcess *process,
                                        const BdFirefoxThread *thread);
void bd_firefox_stacks_free (BdFirefoxStacks *self);

BdStackIndex bd_firefox_stacks_add_leaf (BdFirefoxStacks *self, guint32 row);

/* Gives BD_NONE for BD_NONE, and for a row that the table lacks, which it counts in @n_dangling. */
static inline BdStackIndex
bd_firefox_stacks_get (BdFirefoxStacks *self, guint32 row, unsigned long long *n_dangling)
{
  if (G_UNLIKELY (row >= self->n_stacks))
    {
      *n_dangling += row != BD_NONE;
      return BD_NONE;
    }

  return G_LIKELY (self->leaves[row] != BD_NONE) ? self->leaves[row]
                                                 : bd_firefox_stacks_add_leaf (self, row);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdFirefoxStacks, bd_firefox_stacks_free)
