#include "base/bd-hash-index.h"

#include <glib/gi18n.h>

#define FIRST_SIZE 16

static void
place (BdHashSlot *slots, guint32 mask, BdHashSlot slot)
{
  guint32 i = slot.hash & mask;

  while (slots[i].row_plus_one != 0)
    i = (i + 1) & mask;
  slots[i] = slot;
}

static gboolean
grow (BdHashIndex *self, BdAllocator *allocator)
{
  if (self->mask == G_MAXUINT32)
    {
      bd_allocator_fail (allocator, _ ("a table has more than 2 billion entries"));
      return FALSE;
    }

  guint32 mask = self->slots == NULL ? FIRST_SIZE - 1 : self->mask * 2 + 1;
  BdHashSlot *slots = bd_allocator_alloc_table (allocator, (gsize) mask + 1, sizeof *slots);

  if (slots == NULL)
    return FALSE;

  for (gsize i = 0; self->slots != NULL && i <= self->mask; i++)
    if (self->slots[i].row_plus_one != 0)
      place (slots, mask, self->slots[i]);

  g_free (self->slots);
  self->slots = slots;
  self->mask = mask;
  return TRUE;
}

void
bd_hash_index_insert (BdHashIndex *self, BdAllocator *allocator, guint32 hash, guint32 row)
{
  /* Up to five eighths full, a search seldom leaves its first cache line. */
  if (G_UNLIKELY (self->n_rows >= self->mask / 8 * 5) && !grow (self, allocator))
    return;

  place (self->slots, self->mask, (BdHashSlot){ hash, row + 1 });
  self->n_rows++;
}

void
bd_hash_index_clear (BdHashIndex *self)
{
  g_free (self->slots);
  *self = (BdHashIndex){ 0 };
}

static inline guint64
load_64 (const char *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return word;
}

static inline guint64
load_32 (const char *bytes)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return word;
}

/* Takes in 16 bytes with one multiplication, where the machine has a wide one. */
static inline guint64
absorb (guint64 state, guint64 first, guint64 second)
{
#ifdef __SIZEOF_INT128__
  unsigned __int128 product =
      (unsigned __int128) (first ^ G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) *
      (second ^ state ^ G_GUINT64_CONSTANT (0xd6e8feb86659fd93));

  return (guint64) product ^ (guint64) (product >> 64);
#else
  return bd_hash_mix (bd_hash_mix (state, first), second);
#endif
}

/* The last loads overlap the earlier ones, so that no byte past the end is read. */
guint64
bd_hash_bytes (BdSlice bytes)
{
  const char *pos = bytes.data;
  const char *end = bd_slice_end (bytes);
  guint64 state = (guint64) bytes.len << 40;

  if (bytes.len > 16)
    {
      for (; end - pos > 16; pos += 16)
        state = absorb (state, load_64 (pos), load_64 (pos + 8));
      state = absorb (state, load_64 (end - 16), load_64 (end - 8));
    }
  else if (bytes.len >= 8)
    state = absorb (state, load_64 (pos), load_64 (end - 8));
  else if (bytes.len >= 4)
    state = absorb (state, load_32 (pos), load_32 (end - 4));
  else
    for (; pos < end; pos++)
      state = state << 8 | (guint8) *pos;

  return bd_hash_mix (state, bytes.len);
}
