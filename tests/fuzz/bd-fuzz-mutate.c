#include "bd-fuzz.h"

/* Limits of the types that numbers are read into, and of times in each unit. */
static const char telling_values[] =
    "0 1 -1 2 3 0.5 -7 255 65536 2147483647 4294967294 4294967295 4e9 4.6e12 -4.6e12 9.2e12 "
    "4.6e15 -4.6e15 9.2e15 4611686018427387902 -4611686018427387902 9223372036854775807 "
    "-9223372036854775807 18446744073709551615 ffffffffffffffff 1e308 -1e308 1e-300 "
    "null true [] {} \"\" \"\xff\"";

typedef struct
{
  gsize start;
  gsize len;
} Token;

static gsize
find_string_end (const GString *text, gsize start)
{
  gsize end = start + 1;

  while (end < text->len && text->str[end] != '"')
    end += text->str[end] == '\\' ? 2 : 1;

  return MIN (end + 1, text->len);
}

/* An item is what the bracket at @start encloses, or else the line from there, with its separator.
 */
static gsize
find_item_end (const GString *text, gsize start)
{
  gboolean is_line = text->str[start] == '\n';
  gsize end = start + 1;

  for (int depth = 1; end < text->len && depth > 0; end++)
    if (is_line)
      depth = end + 1 < text->len && text->str[end + 1] != '\n';
    else if (text->str[end] == '[' || text->str[end] == '{')
      depth++;
    else if (text->str[end] == ']' || text->str[end] == '}')
      depth--;

  return end + (text->str[end] == ',');
}

/* Returns the first token after a random place that starts with one of @openers; it may be empty.
 */
static Token
pick (const GString *text, const char *openers, GRand *rand)
{
  gsize start = (gsize) g_rand_int_range (rand, 0, (gint32) text->len + 1);

  start += strcspn (text->str + start, openers);

  char opener = text->str[start];

  if (opener == '\0')
    return (Token){ start, 0 };
  if (g_ascii_isdigit (opener))
    {
      while (start > 0 && strchr ("-.0123456789", text->str[start - 1]) && text->str[start - 1])
        start--;
      return (Token){ start, strspn (text->str + start, "-.0123456789") };
    }
  if (opener != ':')
    return (Token){ start, find_item_end (text, start) - start };

  start++;
  return (Token){ start, text->str[start] == '"' ? find_string_end (text, start) - start : 0 };
}

static void
replace (GString *text, Token token, const char *with)
{
  g_string_erase (text, (gssize) token.start, (gssize) token.len);
  g_string_insert (text, (gssize) token.start, with);
}

static char *
pick_telling_value (GRand *rand)
{
  g_auto (GStrv) values = g_strsplit (telling_values, " ", -1);

  return g_strdup (values[g_rand_int_range (rand, 0, (gint32) g_strv_length (values))]);
}

static void
mutate_once (GString *text, GRand *rand)
{
  static const char *const kinds[] = { "0123456789", "0123456789", "0123456789", ":", "[{\n" };
  const char *openers = kinds[g_rand_int_range (rand, 0, G_N_ELEMENTS (kinds))];
  gboolean is_item = *openers == '[';
  Token token = pick (text, openers, rand);
  Token other = pick (text, openers, rand);
  g_autofree char *old = g_strndup (text->str + token.start, token.len);
  g_autofree char *new = is_item || g_rand_boolean (rand)
                             ? g_strndup (text->str + other.start, other.len)
                             : pick_telling_value (rand);

  if (token.len == 0)
    return;

  if (is_item && g_rand_boolean (rand))
    replace (text, token, "");
  else if (is_item)
    replace (text, (Token){ g_rand_boolean (rand) ? token.start : other.start, 0 }, new);
  else if (token.len > 2 && g_rand_boolean (rand))
    g_string_replace (text, old, new, 16); /* what an id or a time linked stays linked */
  else
    replace (text, token, new);
}

gsize
bd_fuzz_mutate_text (char *text, gsize size, gsize max_size, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (GString) copy = g_string_new_len (text, (gssize) size);

  for (int n = g_rand_int_range (rand, 1, 5); n > 0; n--)
    mutate_once (copy, rand);

  if (copy->len > max_size)
    return size;

  memcpy (text, copy->str, copy->len);
  return copy->len;
}
