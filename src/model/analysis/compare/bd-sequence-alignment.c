#include "analysis/compare/bd-sequence-alignment.h"

typedef struct
{
  const BdAlignedItem *next;
  const BdAlignedItem *end;
} Rest;

static guint32
get_length (const Rest *rest)
{
  return (guint32) (rest->end - rest->next);
}

static gboolean
are_alike (const BdAlignedItem *a, const BdAlignedItem *b)
{
  return a->key == b->key && a->shape == b->shape && a->shape != 0;
}

static inline double
get_worth (const BdAlignedItem *a, const BdAlignedItem *b)
{
  return MIN (a->weight, b->weight) * (are_alike (a, b) ? 2.0 : 1.0);
}

/* Finds the best pairing of the next window. Unless that reaches the ends it keeps only the first
 * half, which what lies beyond is unlikely to change.
 */
static void
advance (Rest *before, Rest *after, double *best, BdPairFunc func, gpointer data)
{
  const BdAlignedItem *a = before->next;
  const BdAlignedItem *b = after->next;
  guint32 n = MIN (get_length (before), BD_ALIGNMENT_WINDOW);
  guint32 m = MIN (get_length (after), BD_ALIGNMENT_WINDOW);
  guint32 i_end = n < get_length (before) ? n / 2 : n;
  guint32 j_end = m < get_length (after) ? m / 2 : m;
  gsize stride = m + 1;

  memset (&best[n * stride], 0, stride * sizeof *best);
  for (guint32 i = n; i-- > 0;)
    {
      double *row = &best[i * stride];

      row[m] = 0;
      for (guint32 j = m; j-- > 0;)
        {
          double paired = a[i].key == b[j].key ? get_worth (&a[i], &b[j]) + row[stride + j + 1] : 0;

          row[j] = MAX (row[j + 1], MAX (row[stride + j], paired));
        }
    }

  for (guint32 i = 0, j = 0; i < i_end && j < j_end;)
    {
      const double *cell = &best[i * stride + j];

      if (a[i].key == b[j].key && get_worth (&a[i], &b[j]) + cell[stride + 1] >= cell[0])
        func (a[i++].index, b[j++].index, data);
      else if (cell[stride] != cell[1] ? cell[stride] > cell[1]
                                       : get_length (before) > get_length (after))
        i++;
      else
        j++;

      before->next = a + i;
      after->next = b + j;
    }
}

void
bd_sequences_align (const BdAlignedItem *before,
                    guint32 n_before,
                    const BdAlignedItem *after,
                    guint32 n_after,
                    BdPairFunc func,
                    gpointer data)
{
  if (n_before == 0 || n_after == 0)
    return;

  Rest a = { before, before + n_before };
  Rest b = { after, after + n_after };

  /* With like ends out of the way, one insertion may be of any length. */
  for (; a.next < a.end && b.next < b.end && are_alike (a.next, b.next); a.next++, b.next++)
    func (a.next->index, b.next->index, data);
  for (; a.next < a.end && b.next < b.end && are_alike (a.end - 1, b.end - 1); a.end--)
    b.end--;

  g_autofree double *best = g_new (double, (MIN (get_length (&a), BD_ALIGNMENT_WINDOW) + 1) *
                                               (MIN (get_length (&b), BD_ALIGNMENT_WINDOW) + 1));

  while (a.next < a.end && b.next < b.end)
    advance (&a, &b, best, func, data);

  for (; a.end < before + n_before; a.end++, b.end++)
    func (a.end->index, b.end->index, data);
}
