#include "symbols/names/bd-name-syntax.h"

BdSlice
bd_name_take_word (BdSlice *text, const char *others)
{
  BdSlice word = { text->data, 0 };

  while (word.len < text->len &&
         (bd_name_is_word_char (word.data[word.len]) ||
          bd_name_has_char (bd_slice_from_string (others), word.data[word.len])))
    word.len++;

  *text = bd_slice_between (bd_slice_end (word), bd_slice_end (*text));
  return word;
}

gboolean
bd_name_is_one_of (BdSlice word, const char *const *list)
{
  for (; word.len > 0 && *list != NULL; list++)
    if (word.data[0] == (*list)[0] && bd_slice_is (word, *list))
      return TRUE;

  return FALSE;
}

gboolean
bd_name_drop_suffix (BdSlice *text, const char *suffix)
{
  if (text->len <= strlen (suffix) || !bd_slice_has_suffix (*text, suffix))
    return FALSE;

  text->len -= strlen (suffix);
  return TRUE;
}

static gboolean
drop_number (BdSlice *text, const char *lead, GAsciiType digits, gsize min_digits)
{
  BdSlice rest = *text;

  while (rest.len > 0 && g_ascii_table[(guchar) rest.data[rest.len - 1]] & digits)
    rest.len--;
  if (text->len - rest.len < min_digits || !bd_name_drop_suffix (&rest, lead))
    return FALSE;

  *text = rest;
  return TRUE;
}

gboolean
bd_name_drop_decimal (BdSlice *text, const char *lead)
{
  return drop_number (text, lead, G_ASCII_DIGIT, 1);
}

gboolean
bd_name_drop_hex (BdSlice *text, const char *lead, gsize min_digits)
{
  return drop_number (text, lead, G_ASCII_XDIGIT, min_digits);
}

gboolean
bd_name_drop_group (BdSlice *text, char opener, char closer, BdSlice *inside)
{
  gsize open = text->len;
  gsize depth = 0;

  if (text->len == 0 || text->data[text->len - 1] != closer)
    return FALSE;

  do
    {
      open--;
      depth += text->data[open] == closer;
      depth -= text->data[open] == opener;
    }
  while (depth > 0 && open > 0);

  if (open == 0)
    return FALSE;

  *inside = (BdSlice){ text->data + open + 1, text->len - open - 2 };
  text->len = open;
  return TRUE;
}

gboolean
bd_name_walk_is_at_operator (const BdNameWalk *self)
{
  BdSlice rest = bd_name_walk_get_rest (self);
  gsize len = strlen ("operator");

  return rest.len > len && rest.data[0] == 'o' && bd_slice_has_prefix (rest, "operator") &&
         !bd_name_is_word_char (rest.data[len]) && rest.data[len] != ':' && rest.data[len] != '.' &&
         (self->pos == 0 || !bd_name_is_word_char (rest.data[-1]));
}

void
bd_name_walk_step (BdNameWalk *self)
{
  static const char *const angled[] = { "<=>", "<<=", ">>=", "<<", ">>", "<=", ">=", "<", ">" };

  if (bd_name_walk_is_at_operator (self))
    {
      self->pos += strlen ("operator");
      for (gsize i = 0; i < G_N_ELEMENTS (angled); i++)
        if (bd_slice_has_prefix (bd_name_walk_get_rest (self), angled[i]))
          {
            self->pos += strlen (angled[i]);
            break;
          }
      return;
    }

  char c = self->text.data[self->pos++];

  if (c == '-' && bd_slice_has_prefix (bd_name_walk_get_rest (self), ">"))
    self->pos++;
  else if (c == '`')
    self->quotes++;
  else if (self->quotes > 0)
    self->quotes -= c == '\'';
  else if (c == '(' || c == '[' || c == '{')
    self->brackets++;
  else if (self->brackets > 0)
    self->brackets -= c == ')' || c == ']' || c == '}';
  else if (c == '<')
    self->angles++;
  else if (c == '>' && self->angles > 0)
    self->angles--;
}

BdSlice
bd_name_take_until (BdSlice *text, char separator)
{
  BdNameWalk walk = { .text = *text };

  while (walk.pos < text->len &&
         (text->data[walk.pos] != separator || !bd_name_walk_is_outermost (&walk)))
    bd_name_walk_step (&walk);

  BdSlice taken = { text->data, walk.pos };

  walk.pos += walk.pos < text->len;
  *text = bd_name_walk_get_rest (&walk);
  return taken;
}
