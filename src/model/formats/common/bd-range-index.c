#include "formats/common/bd-range-index.h"

#include <stdlib.h>

/* The sorted array is read as a balanced tree, whose root is its middle. Each node knows where its
 * subtree ends, so a search skips what lies below the address. It also knows the subtree's ranks,
 * and ranges with one start are in order of rank, so an address that was used over and over is
 * found by bisection too. Recursion is at most 32 deep.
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
compare_ranges (const void *a, const void *b)
{
  const BdRankedRange *first = a;
  const BdRankedRange *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;

  return (first->rank > second->rank) - (first->rank < second->rank);
}

/* Returns the root, or NULL for an empty subtree. */
static const BdRankedRange *
measure_subtree (BdRankedRange *ranges, guint32 n)
{
  if (n == 0)
    return NULL;

  BdRankedRange *root = &ranges[n / 2];
  const BdRankedRange *children[] = { measure_subtree (ranges, n / 2),
                                      measure_subtree (root + 1, n - n / 2 - 1) };

  root->subtree_end = root->end;
  root->lowest_rank = root->highest_rank = root->rank;
  for (gsize i = 0; i < G_N_ELEMENTS (children); i++)
    if (children[i] != NULL)
      {
        root->subtree_end = MAX (root->subtree_end, children[i]->subtree_end);
        root->lowest_rank = MIN (root->lowest_rank, children[i]->lowest_rank);
        root->highest_rank = MAX (root->highest_rank, children[i]->highest_rank);
      }

  return root;
}

void
bd_range_index_seal (BdRangeIndex *self)
{
  if (self->len > 1)
    qsort (self->items, self->len, sizeof *self->items, compare_ranges);

  measure_subtree (self->items, self->len);
}

static void
search (const BdRankedRange *ranges, guint32 n, guint64 address, guint32 max_rank, guint32 *best)
{
  if (n == 0 || ranges[n / 2].subtree_end <= address)
    return;

  const BdRankedRange *root = &ranges[n / 2];

  if (root->lowest_rank > max_rank || (*best != BD_NONE && root->highest_rank <= *best))
    return;

  if (root->start <= address)
    {
      search (root + 1, n - n / 2 - 1, address, max_rank, best);
      if (address < root->end && root->rank <= max_rank && (*best == BD_NONE || root->rank > *best))
        *best = root->rank;
    }

  search (ranges, n / 2, address, max_rank, best);
}

guint32
bd_range_index_find (const BdRangeIndex *self, guint64 address, guint32 max_rank)
{
  guint32 best = BD_NONE;

  search (self->items, self->len, address, max_rank, &best);
  return best;
}
