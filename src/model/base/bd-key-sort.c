#include "base/bd-key-sort.h"

/* Few enough places to write to that they all stay in the cache. */
#define DIGIT_BITS 11
#define N_DIGITS (1 << DIGIT_BITS)

static inline guint
get_digit (gint64 key, gint64 least, guint shift)
{
  return (((guint64) key - (guint64) least) >> shift) % N_DIGITS;
}

static void
distribute (const BdKeyed *from, BdKeyed *to, guint32 n_items, gint64 least, guint shift)
{
  guint32 places[N_DIGITS] = { 0 };
  guint32 n_before = 0;

  for (guint32 i = 0; i < n_items; i++)
    places[get_digit (from[i].key, least, shift)]++;

  for (guint digit = 0; digit < N_DIGITS; digit++)
    {
      guint32 count = places[digit];

      places[digit] = n_before;
      n_before += count;
    }

  for (guint32 i = 0; i < n_items; i++)
    to[places[get_digit (from[i].key, least, shift)]++] = from[i];
}

void
bd_key_sort (BdAllocator *allocator, BdKeyed *items, guint32 n_items)
{
  gint64 least = G_MAXINT64;
  gint64 greatest = G_MININT64;
  gboolean is_sorted = TRUE;

  for (guint32 i = 0; i < n_items; i++)
    {
      is_sorted &= items[i].key >= greatest;
      least = MIN (least, items[i].key);
      greatest = MAX (greatest, items[i].key);
    }

  g_autofree BdKeyed *spare = is_sorted ? NULL : bd_allocator_new0 (allocator, BdKeyed, n_items);
  if (spare == NULL)
    return;

  guint64 spread = (guint64) greatest - (guint64) least;
  BdKeyed *from = items;

  for (guint shift = 0; shift < 64 && spread >> shift != 0; shift += DIGIT_BITS)
    {
      BdKeyed *to = from == items ? spare : items;

      distribute (from, to, n_items, least, shift);
      from = to;
    }

  if (from != items)
    memcpy (items, from, n_items * sizeof *items);
}
