#pragma once

#include "symbols/source-map/bd-source-map.h"

/* The text of a script in UTF-16, in which a position of a source map is found at once. A zeroed
 * one is empty.
 */
typedef struct
{
  BD_COLUMN (gunichar2) units;
  BdIndexColumn line_starts;
} BdScriptText;

/* Each byte that is no UTF-8 becomes one replacement character. */
void bd_script_text_init (BdScriptText *self, BdAllocator *allocator, BdSlice utf8);
void bd_script_text_clear (BdScriptText *self);

/* Returns BD_NONE for a position that the text does not have. */
guint32 bd_script_text_find (const BdScriptText *self, BdTextPosition position);
BdTextPosition bd_script_text_get_position (const BdScriptText *self, guint32 offset);

/* Gives 0 beyond either end, so an offset may be counted down past 0. */
static inline gunichar2
bd_script_text_get (const BdScriptText *self, guint32 offset)
{
  return offset < self->units.len ? self->units.items[offset] : 0;
}

/* Whether the character at @offset can be a part of an identifier. */
static inline gboolean
bd_script_text_is_word (const BdScriptText *self, guint32 offset)
{
  gunichar2 c = bd_script_text_get (self, offset);

  return c < 0x80 ? g_ascii_isalnum (c) || c == '_' || c == '$' || c == '#' : g_unichar_isalnum (c);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdScriptText, bd_script_text_clear)
