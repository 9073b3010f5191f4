#include "symbols/bd-symbol-match.h"

gboolean
bd_symbol_match_init (BdSymbolMatch *self, const BdLookup *lookup)
{
  self->lookup = lookup;
  self->symbols = bd_allocator_new0 (lookup->allocator, BdSymbol, lookup->n_addresses);
  self->nearest = bd_allocator_new0 (lookup->allocator, BdSymbol, lookup->n_addresses);

  return !bd_allocator_failed (lookup->allocator);
}

void
bd_symbol_match_clear (BdSymbolMatch *self)
{
  g_clear_pointer (&self->symbols, g_free);
  g_clear_pointer (&self->nearest, g_free);
}

static void
keep_better (BdSymbol *best, const BdSymbol *other)
{
  if (best->text.data == NULL || other->start > best->start ||
      (other->start == best->start && other->rank > best->rank))
    *best = *other;
}

gboolean
bd_symbol_match_may_use (const BdSymbolMatch *self, guint64 start, guint64 end)
{
  guint32 index = bd_lookup_find_first (self->lookup, start);

  return index < self->lookup->n_addresses &&
         (self->lookup->addresses[index] < end || start >= self->nearest[index].start);
}

void
bd_symbol_match_offer_open (BdSymbolMatch *self, const BdSymbol *symbol)
{
  guint32 index = bd_lookup_find_first (self->lookup, symbol->start);

  if (index < self->lookup->n_addresses)
    keep_better (&self->nearest[index], symbol);
}

void
bd_symbol_match_offer (BdSymbolMatch *self, const BdSymbol *symbol)
{
  const BdLookup *lookup = self->lookup;
  guint32 index = bd_lookup_find_first (lookup, symbol->start);

  /* It also ends the reach of an open symbol before it, or of an alias without a size. */
  if (index < lookup->n_addresses)
    keep_better (&self->nearest[index],
                 &(BdSymbol){ symbol->start, symbol->start, symbol->text, G_MAXUINT32 });

  for (; index < lookup->n_addresses && lookup->addresses[index] < symbol->end; index++)
    keep_better (&self->symbols[index], symbol);
}

void
bd_symbol_match_finish (BdSymbolMatch *self)
{
  for (guint32 i = 0; i < self->lookup->n_addresses; i++)
    {
      if (i > 0 && self->nearest[i].text.data == NULL)
        self->nearest[i] = self->nearest[i - 1];
      if (self->symbols[i].text.data == NULL && self->lookup->addresses[i] < self->nearest[i].end)
        self->symbols[i] = self->nearest[i];
    }
}

void
bd_symbol_match_add_names (const BdSymbolMatch *self, BdLookup *lookup)
{
  for (guint32 i = 0; i < lookup->n_addresses; i++)
    bd_lookup_add_name (lookup, i, self->symbols[i].text);
}

guint32
bd_symbol_rank (BdSlice name, gboolean is_global, gboolean is_weak)
{
  guint32 binding = is_weak ? 0 : is_global ? 2 : 1;
  guint32 n_underscores = 0;

  while (n_underscores < MIN (name.len, G_MAXUINT8) && name.data[n_underscores] == '_')
    n_underscores++;

  return binding << 24 | (G_MAXUINT8 - n_underscores) << 16 | (guint32) MIN (name.len, G_MAXUINT16);
}
