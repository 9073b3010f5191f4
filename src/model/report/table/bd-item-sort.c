#include "report/table/bd-outline.h"

#include <math.h>
#include <stdlib.h>

#include "base/bd-key-sort.h"

/* Below this, comparing is quicker than distributing. */
#define MIN_DISTRIBUTED 1024

/* In the order that they take in a column of mixed cells. */
typedef enum
{
  KEY_NUMBER,
  KEY_TEXT,
  KEY_EMPTY,
} KeyKind;

typedef struct
{
  union
  {
    double number;
    const char *text;
  };
  BdItem item;
  KeyKind kind;
} Key;

static Key
make_key (const BdCell *cell, BdItem item, GStringChunk *texts)
{
  if (bd_cell_is_number (cell) && !isnan (cell->value))
    {
      double number = cell->kind == BD_CELL_VALUE ? cell->value : fabs (cell->value);

      return (Key){ .number = number, .item = item, .kind = KEY_NUMBER };
    }

  if (cell->text == NULL)
    return (Key){ .item = item, .kind = KEY_EMPTY };

  const char *text =
      cell->owned_text ? g_string_chunk_insert_const (texts, cell->text) : cell->text;

  return (Key){ .text = text, .item = item, .kind = KEY_TEXT };
}

static inline int
compare_keys (const Key *a, const Key *b, int sign)
{
  int order = 0;

  if (a->kind != b->kind)
    return a->kind < b->kind ? -1 : 1;

  if (a->kind == KEY_NUMBER)
    order = (a->number > b->number) - (a->number < b->number);
  else if (a->kind == KEY_TEXT && a->text != b->text)
    order = g_ascii_strcasecmp (a->text, b->text);

  return order != 0 ? sign * order : (a->item > b->item) - (a->item < b->item);
}

static int
compare_ascending (const void *a, const void *b)
{
  return compare_keys (a, b, 1);
}

static int
compare_descending (const void *a, const void *b)
{
  return compare_keys (a, b, -1);
}

static gboolean
is_sorted (const Key *keys, guint32 n_keys, GCompareFunc compare)
{
  for (guint32 i = 1; i < n_keys; i++)
    if (compare (&keys[i - 1], &keys[i]) > 0)
      return FALSE;

  return TRUE;
}

/* Doubles order as their bits do, once those of the negative ones are turned round. */
static gint64
to_ordered_bits (double number)
{
  gint64 bits;

  memcpy (&bits, &number, sizeof bits);
  return bits < 0 ? -(bits & G_MAXINT64) : bits;
}

/* The distribution is stable, so it breaks ties by item only if the items come in order. */
static gboolean
can_distribute (const Key *keys, guint32 n_keys)
{
  for (guint32 i = 0; i < n_keys; i++)
    if (keys[i].kind == KEY_TEXT || (i > 0 && keys[i - 1].item > keys[i].item))
      return FALSE;

  return n_keys >= MIN_DISTRIBUTED;
}

static void
distribute (BdAllocator *allocator, const Key *keys, int sign, BdItem *items, guint32 n_items)
{
  g_autofree BdKeyed *keyed = bd_allocator_new0 (allocator, BdKeyed, n_items);

  if (keyed == NULL)
    return;

  for (guint32 i = 0; i < n_items; i++)
    keyed[i] = (BdKeyed){ keys[i].kind == KEY_NUMBER ? sign * to_ordered_bits (keys[i].number)
                                                     : G_MAXINT64,
                          keys[i].item };

  bd_key_sort (allocator, keyed, n_items);
  for (guint32 i = 0; i < n_items; i++)
    items[i] = (BdItem) keyed[i].value;
}

void
bd_item_sort (BdAllocator *allocator,
              const BdTableSource *source,
              gpointer data,
              BdSortOrder order,
              BdItem *items,
              guint32 n_items)
{
  if (order.column == BD_NONE || n_items < 2)
    return;

  g_autofree Key *keys = bd_allocator_new0 (allocator, Key, n_items);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  GCompareFunc compare = order.descending ? compare_descending : compare_ascending;

  if (keys == NULL)
    return;

  for (guint32 i = 0; i < n_items; i++)
    {
      g_auto (BdCell) cell = source->get_cell (data, items[i], order.column);

      keys[i] = make_key (&cell, items[i], texts);
    }

  /* Most sources come in the order that their table opens with. */
  if (is_sorted (keys, n_items, compare))
    return;

  if (can_distribute (keys, n_items))
    {
      distribute (allocator, keys, order.descending ? -1 : 1, items, n_items);
      return;
    }

  qsort (keys, n_items, sizeof *keys, compare);
  for (guint32 i = 0; i < n_items; i++)
    items[i] = keys[i].item;
}
