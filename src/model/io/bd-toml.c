#include "config.h"

#include "io/bd-toml.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "io/bd-decode.h"

typedef struct
{
  BdSlice rest;
  BdTomlPlace place;
  GHashTable *keys; /* of the table at hand */
  GError **error;
} Parser;

gboolean
bd_toml_refuse (BdTomlPlace place, GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_set_error (error, BD_ERROR, BD_ERROR_MALFORMED, "%u:%u: %s", place.line, place.column, cause);
  return FALSE;
}

static gboolean
refuse (const Parser *self, const char *cause)
{
  return bd_toml_refuse (self->place, self->error, "%s", cause);
}

/* NUL at the end; the text itself has none. */
static char
peek (const Parser *self)
{
  return self->rest.len > 0 ? self->rest.data[0] : '\0';
}

static void
advance (Parser *self, gsize n_bytes)
{
  for (; n_bytes > 0; n_bytes--, self->rest.data++, self->rest.len--)
    if (peek (self) == '\n')
      self->place = (BdTomlPlace){ self->place.line + 1, 1 };
    else if ((peek (self) & 0xc0) != 0x80)
      self->place.column++;
}

static gboolean
accept (Parser *self, const char *text)
{
  if (!bd_slice_has_prefix (self->rest, text))
    return FALSE;

  advance (self, strlen (text));
  return TRUE;
}

static gboolean
accept_newline (Parser *self)
{
  return accept (self, "\n") || accept (self, "\r\n");
}

static void
skip_spaces (Parser *self)
{
  while (peek (self) == ' ' || peek (self) == '\t')
    advance (self, 1);
}

static void
skip_to_line_end (Parser *self)
{
  skip_spaces (self);
  if (peek (self) == '#')
    while (self->rest.len > 0 && peek (self) != '\n')
      advance (self, 1);
}

static void
skip_blank_lines (Parser *self)
{
  do
    skip_to_line_end (self);
  while (accept_newline (self));
}

static gboolean
read_code_point (Parser *self, guint n_digits, GString *text)
{
  gunichar code = 0;

  for (guint i = 0; i < n_digits; i++)
    {
      if (!g_ascii_isxdigit (peek (self)))
        return refuse (self, _ ("expected a hexadecimal digit"));
      code = code << 4 | (gunichar) g_ascii_xdigit_value (peek (self));
      advance (self, 1);
    }

  if (code == 0 || !g_unichar_validate (code))
    return refuse (self, _ ("the escape before this is not a character that text can hold"));

  g_string_append_unichar (text, code);
  return TRUE;
}

/* Reads what follows a backslash. */
static gboolean
read_escape (Parser *self, gboolean is_multiline, GString *text)
{
  static const char letters[] = "btnfr\"\\";
  static const char meanings[] = "\b\t\n\f\r\"\\";
  const char *letter = peek (self) != '\0' ? strchr (letters, peek (self)) : NULL;
  BdTomlPlace place = self->place;

  if (letter != NULL)
    {
      g_string_append_c (text, meanings[letter - letters]);
      advance (self, 1);
      return TRUE;
    }
  if (accept (self, "u"))
    return read_code_point (self, 4, text);
  if (accept (self, "U"))
    return read_code_point (self, 8, text);

  skip_spaces (self);
  if (!is_multiline || !accept_newline (self))
    return bd_toml_refuse (place, self->error,
                           _ ("unknown escape; write a backslash twice, or use single quotes"));

  do
    skip_spaces (self);
  while (accept_newline (self));
  return TRUE;
}

static gboolean
read_quoted (Parser *self, GString *text)
{
  BdTomlPlace start = self->place;
  char quote = peek (self);
  const char triple[] = { quote, quote, quote, '\0' };
  gboolean is_multiline = accept (self, triple);
  const char *closing = is_multiline ? triple : triple + 2;

  if (is_multiline)
    accept_newline (self);
  else
    advance (self, 1);

  while (!accept (self, closing))
    {
      gboolean ends_line = accept_newline (self);

      if (ends_line ? !is_multiline : self->rest.len == 0)
        return bd_toml_refuse (start, self->error, _ ("this string is never closed"));

      if (ends_line)
        g_string_append_c (text, '\n');
      else if (g_ascii_iscntrl (peek (self)) && peek (self) != '\t')
        return refuse (self, _ ("a control character must be written as an escape"));
      else if (quote != '"' || !accept (self, "\\"))
        {
          g_string_append_c (text, peek (self));
          advance (self, 1);
        }
      else if (!read_escape (self, is_multiline, text))
        return FALSE;
    }

  /* One or two quotes may stand right before the closing three. */
  for (guint i = 0; is_multiline && i < 2 && accept (self, triple + 2); i++)
    g_string_append_c (text, quote);

  return TRUE;
}

static gboolean
is_at_quote (const Parser *self)
{
  return peek (self) == '"' || peek (self) == '\'';
}

static gboolean
read_key (Parser *self, BdTomlString *key)
{
  g_autoptr (GString) text = g_string_new (NULL);

  skip_spaces (self);
  key->place = self->place;
  if (!is_at_quote (self))
    {
      for (; g_ascii_isalnum (peek (self)) || peek (self) == '_' || peek (self) == '-';
           advance (self, 1))
        g_string_append_c (text, peek (self));
      if (text->len == 0)
        return refuse (self, _ ("expected a key"));
    }
  else if (!read_quoted (self, text))
    return FALSE;

  key->text = g_strdup (text->str);
  skip_spaces (self);
  return peek (self) != '.' || refuse (self, _ ("dotted keys are not supported"));
}

static gboolean
read_string (Parser *self, GArray *strings)
{
  g_autoptr (GString) text = g_string_new (NULL);
  BdTomlString string = { .place = self->place };

  if (peek (self) == '{')
    return refuse (self, _ ("inline tables are not supported; write each under a [[header]]"));
  if (peek (self) == '[')
    return refuse (self, _ ("arrays within arrays are not supported"));
  if (!is_at_quote (self))
    return refuse (self, _ ("expected a string in quotes; numbers, dates and booleans are not "
                            "supported"));
  if (!read_quoted (self, text))
    return FALSE;

  string.text = g_strdup (text->str);
  g_array_append_val (strings, string);
  return TRUE;
}

static gboolean
read_array (Parser *self, GArray *strings)
{
  for (skip_blank_lines (self); !accept (self, "]"); skip_blank_lines (self))
    {
      if (self->rest.len == 0)
        return refuse (self, _ ("the file ends inside an array"));
      if (!read_string (self, strings))
        return FALSE;

      skip_blank_lines (self);
      if (!accept (self, ",") && peek (self) != ']')
        return refuse (self, _ ("expected “,” or “]”"));
    }

  return TRUE;
}

static void
clear_string (gpointer data)
{
  g_free (((BdTomlString *) data)->text);
}

static void
free_entry (gpointer data)
{
  BdTomlEntry *entry = data;

  g_free (entry->key.text);
  g_array_unref (entry->strings);
  g_free (entry);
}

static void
free_table (gpointer data)
{
  BdTomlTable *table = data;

  g_free (table->name.text);
  g_ptr_array_unref (table->entries);
  g_free (table);
}

static gboolean
read_entry (Parser *self, BdTomlTable *table)
{
  BdTomlEntry *entry = g_new0 (BdTomlEntry, 1);

  entry->strings = g_array_new (FALSE, FALSE, sizeof (BdTomlString));
  g_array_set_clear_func (entry->strings, clear_string);
  g_ptr_array_add (table->entries, entry);

  if (!read_key (self, &entry->key))
    return FALSE;
  if (!g_hash_table_add (self->keys, entry->key.text))
    return bd_toml_refuse (entry->key.place, self->error, _ ("“%s” is set twice"), entry->key.text);
  if (!accept (self, "="))
    return refuse (self, _ ("expected “=”"));

  skip_spaces (self);
  entry->is_array = accept (self, "[");
  return (entry->is_array ? read_array : read_string) (self, entry->strings);
}

static BdTomlTable *
add_table (Parser *self, GPtrArray *tables)
{
  BdTomlTable *table = g_new0 (BdTomlTable, 1);

  table->entries = g_ptr_array_new_with_free_func (free_entry);
  g_ptr_array_add (tables, table);
  g_hash_table_remove_all (self->keys);
  return table;
}

static gboolean
read_line (Parser *self, GPtrArray *tables)
{
  if (accept (self, "[["))
    return read_key (self, &add_table (self, tables)->name) &&
           (accept (self, "]]") || refuse (self, _ ("expected “]]”")));
  if (peek (self) == '[')
    return refuse (self, _ ("plain tables are not supported; a header has double brackets"));

  return read_entry (self, tables->pdata[tables->len - 1]);
}

GPtrArray *
bd_toml_parse (BdSlice text, GError **error)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func (free_table);
  g_autoptr (GHashTable) keys = g_hash_table_new (g_str_hash, g_str_equal);
  Parser parser = { bd_decode_skip_marks (text), { 1, 1 }, keys, error };
  const char *valid_end = NULL;

  if (!g_utf8_validate_len (parser.rest.data, parser.rest.len, &valid_end))
    {
      advance (&parser, (gsize) (valid_end - parser.rest.data));
      refuse (&parser, _ ("this is not UTF-8 text"));
      return NULL;
    }

  add_table (&parser, tables);
  for (skip_blank_lines (&parser); parser.rest.len > 0; skip_blank_lines (&parser))
    {
      if (!read_line (&parser, tables))
        return NULL;

      skip_to_line_end (&parser);
      if (parser.rest.len > 0 && !accept_newline (&parser))
        {
          refuse (&parser, _ ("expected the end of the line"));
          return NULL;
        }
    }

  return g_steal_pointer (&tables);
}

const BdTomlEntry *
bd_toml_table_find (const BdTomlTable *self, const char *key)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      const BdTomlEntry *entry = self->entries->pdata[i];

      if (g_str_equal (entry->key.text, key))
        return entry;
    }

  return NULL;
}
