#pragma once

#include "base/bd-slice.h"

/* The pieces of syntax that the rules of several languages share. A `drop` function takes something
 * off the end of @text, or else returns FALSE and leaves @text alone. None leaves it empty.
 */

/* Bytes beyond ASCII count, since most languages allow any script in a name. */
static inline gboolean
bd_name_is_word_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (guchar) c >= 0x80;
}

static inline gboolean
bd_name_has_char (BdSlice text, char c)
{
  return memchr (text.data, c, text.len) != NULL;
}

/* Consumes and returns the start of @text that is made of word characters and of @others. */
BdSlice bd_name_take_word (BdSlice *text, const char *others);

/* Tells whether @word is in @list, which ends in NULL. */
gboolean bd_name_is_one_of (BdSlice word, const char *const *list);

gboolean bd_name_drop_suffix (BdSlice *text, const char *suffix);

/* These drop @lead and the digits after it. */
gboolean bd_name_drop_decimal (BdSlice *text, const char *lead);
gboolean bd_name_drop_hex (BdSlice *text, const char *lead, gsize min_digits);

/* Drops a last group in @opener and @closer, which may hold others, and gives what it holds. */
gboolean bd_name_drop_group (BdSlice *text, char opener, char closer, BdSlice *inside);

/* Steps through a name and knows how deep in brackets it is. Start with only @text set. */
typedef struct
{
  BdSlice text;
  gsize pos;
  gsize brackets;
  gsize angles; /* outside other brackets only, where `<` cannot be a comparison */
  gsize quotes; /* MSVC's, as in `anonymous namespace' */
} BdNameWalk;

static inline gboolean
bd_name_walk_is_outermost (const BdNameWalk *self)
{
  return self->brackets == 0 && self->angles == 0 && self->quotes == 0;
}

static inline BdSlice
bd_name_walk_get_rest (const BdNameWalk *self)
{
  return (BdSlice){ self->text.data + self->pos, self->text.len - self->pos };
}

gboolean bd_name_walk_is_at_operator (const BdNameWalk *self);

/* Passes one character, or a whole `operator<<` or `->`, whose angles are no brackets. */
void bd_name_walk_step (BdNameWalk *self);

/* Like bd_tokens_take_until(), but passes over a @separator in brackets. */
BdSlice bd_name_take_until (BdSlice *text, char separator);
