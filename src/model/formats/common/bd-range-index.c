#include "formats/common/bd-range-index.h"

#include <stdlib.h>

/* The sorted array is read as a balanced tree, whose root is its middle. Each node knows where its
 * subtree ends, so a search skips what lies below the address. Recursion is at most 32 deep.
 */

void
bd_range_index_add (BdRangeIndex *self,
                    BdAllocator *allocator,
                    guint64 start,
                    guint64 size,
                    guint32 rank)
{
  bd_column_append (allocator, self,
                    (BdRankedRange){ start, start + MIN (size, G_MAXUINT64 - start), rank });
}

static int
compare_starts (const void *a, const void *b)
{
  const BdRankedRange *first = a;
  const BdRankedRange *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

static guint64
measure_subtree (BdRankedRange *ranges, guint32 n)
{
  if (n == 0)
    return 0;

  BdRankedRange *root = &ranges[n / 2];
  guint64 left_end = measure_subtree (ranges, n / 2);
  guint64 right_end = measure_subtree (root + 1, n - n / 2 - 1);

  root->subtree_end = MAX (root->end, MAX (left_end, right_end));
  return root->subtree_end;
}

void
bd_range_index_seal (BdRangeIndex *self)
{
  if (self->len > 1)
    qsort (self->items, self->len, sizeof *self->items, compare_starts);

  measure_subtree (self->items, self->len);
}

static void
search (const BdRankedRange *ranges, guint32 n, guint64 address, guint32 max_rank, guint32 *best)
{
  if (n == 0 || ranges[n / 2].subtree_end <= address)
    return;

  const BdRankedRange *root = &ranges[n / 2];

  search (ranges, n / 2, address, max_rank, best);
  if (root->start > address)
    return;

  if (address < root->end && root->rank <= max_rank && (*best == BD_NONE || root->rank > *best))
    *best = root->rank;

  search (root + 1, n - n / 2 - 1, address, max_rank, best);
}

guint32
bd_range_index_find (const BdRangeIndex *self, guint64 address, guint32 max_rank)
{
  guint32 best = BD_NONE;

  search (self->items, self->len, address, max_rank, &best);
  return best;
}
