#include "io/json/bd-json.h"

#include <glib/gi18n.h>

#include "base/bd-number.h"
#include "io/json/bd-json-escapes.h"

#define AT_END (-1)

void
bd_json_init (BdJson *self, BdInput *input)
{
  *self = (BdJson){ .input = input, .scanner = bd_json_scanner_list ()[0] };
}

void
bd_json_clear (BdJson *self)
{
  g_clear_pointer (&self->scratch, g_free);
  self->scratch_size = 0;
}

G_NO_INLINE static int
skip_space (BdInput *input)
{
  do
    for (; input->pos < input->end; input->pos++)
      if (*input->pos != ' ' && *input->pos != '\n' && *input->pos != '\r' && *input->pos != '\t')
        return (guint8) *input->pos;
  while (bd_input_refill (input));

  return AT_END;
}

/* Returns the next byte that is not white space, without consuming it. */
static inline int
peek_byte (BdInput *input)
{
  if (G_LIKELY (input->pos < input->end && (guint8) *input->pos > ' '))
    return (guint8) *input->pos;

  return skip_space (input);
}

G_NO_INLINE static void
fail_at_end (BdInput *input)
{
  input->pos = input->end;
  bd_input_fail (input, BD_ERROR_CUT_SHORT, N_ ("the file ends in the middle of the JSON"));
}

G_NO_INLINE static void
fail_expected (BdInput *input, const char *expected)
{
  if (peek_byte (input) == AT_END)
    {
      fail_at_end (input);
      return;
    }

  char found[17] = { 0 };

  bd_input_prefetch (input, sizeof found - 1);
  for (gsize i = 0; i < sizeof found - 1 && input->pos + i < input->end; i++)
    found[i] = g_ascii_isprint (input->pos[i]) ? input->pos[i] : '?';

  bd_input_fail (input, BD_ERROR_MALFORMED, _ ("expected %s, but found “%s”"), _ (expected), found);
}

BdJsonKind
bd_json_peek (BdJson *self)
{
  int c = peek_byte (self->input);

  switch (c)
    {
    case AT_END:
      return BD_JSON_END;
    case '{':
      return BD_JSON_OBJECT;
    case '[':
      return BD_JSON_ARRAY;
    case '"':
      return BD_JSON_STRING;
    case 'n':
      return BD_JSON_NULL;
    case 't':
    case 'f':
      return BD_JSON_BOOLEAN;
    default:
      return c == '-' || (c >= '0' && c <= '9') ? BD_JSON_NUMBER : BD_JSON_OTHER;
    }
}

/* Consumes `null`, `true` or `false`, or fails. */
G_ALWAYS_INLINE static inline BdSlice
read_word (BdInput *input, const char *word, const char *expected)
{
  gboolean is_whole = bd_input_prefetch (input, strlen (word));
  BdSlice window = bd_input_get_window (input);

  if (G_LIKELY (bd_slice_has_prefix (window, word)))
    {
      input->pos += strlen (word);
      return (BdSlice){ window.data, strlen (word) };
    }

  if (!is_whole && memcmp (window.data, word, window.len) == 0)
    fail_at_end (input);
  else
    fail_expected (input, expected);

  return BD_SLICE_EMPTY;
}

static inline gboolean
enter (BdJson *self, char opener, const char *expected)
{
  if (G_UNLIKELY (peek_byte (self->input) != opener))
    {
      read_word (self->input, "null", expected);
      return FALSE;
    }

  self->input->pos++;
  self->at_first_item = TRUE;
  return TRUE;
}

gboolean
bd_json_enter_object (BdJson *self)
{
  return enter (self, '{', N_ ("an object"));
}

gboolean
bd_json_enter_array (BdJson *self)
{
  return enter (self, '[', N_ ("an array"));
}

static inline gboolean
next_item (BdJson *self, char closer, const char *expected)
{
  int c = peek_byte (self->input);
  gboolean is_first = self->at_first_item;

  self->at_first_item = FALSE;
  if (c == closer || (c == ',' && !is_first))
    {
      self->input->pos++;
      return c == ',';
    }

  if (is_first && c != AT_END)
    return TRUE;

  fail_expected (self->input, expected);
  return FALSE;
}

gboolean
bd_json_next_element (BdJson *self)
{
  return next_item (self, ']', N_ ("a comma or the end of the array"));
}

/* Consumes the string at the input's position, and gives it with its quotes and escapes. */
G_NO_INLINE static BdSlice
read_quoted (BdJson *self)
{
  BdInput *input = self->input;

  for (gsize offset = 1;;)
    {
      while (offset >= (gsize) (input->end - input->pos))
        if (!bd_input_refill (input))
          {
            fail_at_end (input);
            return (BdSlice){ "\"\"", 2 };
          }

      const char *found = self->scanner->find_quote (input->pos + offset, input->end);

      offset = (gsize) (found - input->pos);
      if (found < input->end && *found == '"')
        {
          input->pos = found + 1;
          return (BdSlice){ found - offset, offset + 1 };
        }
      if (found < input->end)
        offset += 2;
    }
}

/* Consumes the string at the input's position and decodes it outside the window. */
G_NO_INLINE static BdSlice
read_string_to_scratch (BdJson *self)
{
  BdSlice quoted = read_quoted (self);
  gsize needed = quoted.len + BD_INPUT_PADDING;

  if (needed > self->scratch_size)
    {
      g_free (self->scratch);
      self->scratch = g_try_malloc0 (needed);
      self->scratch_size = self->scratch != NULL ? needed : 0;
    }

  if (self->scratch == NULL)
    {
      bd_input_fail (self->input, BD_ERROR_TOO_LARGE, _ ("there is not enough memory"));
      return BD_SLICE_EMPTY;
    }

  BdSlice escaped = { quoted.data + 1, quoted.len - 2 };

  return (BdSlice){ self->scratch, bd_json_unescape (escaped, self->scratch) };
}

static inline BdSlice
read_string (BdJson *self)
{
  BdInput *input = self->input;
  const char *start = input->pos + 1;
  const char *found = self->scanner->find_quote (start, input->end);

  if (G_UNLIKELY (found == input->end || *found != '"'))
    return read_string_to_scratch (self);

  input->pos = found + 1;
  return bd_slice_between (start, found);
}

gboolean
bd_json_next_member (BdJson *self, BdSlice *key)
{
  BdInput *input = self->input;

  if (!next_item (self, '}', N_ ("a comma or the end of the object")))
    return FALSE;

  if (G_UNLIKELY (peek_byte (input) != '"'))
    {
      fail_expected (input, N_ ("a key in quotes"));
      return FALSE;
    }

  const char *found = self->scanner->find_quote (input->pos + 1, input->end);

  if (G_LIKELY (input->end - found >= 2 && memcmp (found, "\":", 2) == 0))
    {
      *key = bd_slice_between (input->pos + 1, found);
      input->pos = found + 2;
      return TRUE;
    }

  /* Looking for the colon may move the window, so the key cannot stay in it. */
  *key = read_string_to_scratch (self);
  if (peek_byte (input) != ':')
    {
      fail_expected (input, N_ ("a colon"));
      return FALSE;
    }

  input->pos++;
  return TRUE;
}

BdSlice
bd_json_read_string (BdJson *self)
{
  if (G_LIKELY (peek_byte (self->input) == '"'))
    return read_string (self);

  read_word (self->input, "null", N_ ("a string"));
  return BD_SLICE_EMPTY;
}

static inline gboolean
is_number_byte (char c)
{
  return (guint8) (c - '0') < 10 || c == '.' || c == '-' || c == '+' || (c | 0x20) == 'e';
}

/* Gives the bytes that may belong to the number at the input's position, without consuming them. */
static BdSlice
peek_number (BdInput *input)
{
  gsize len = 0;

  do
    while (input->pos + len < input->end && is_number_byte (input->pos[len]))
      len++;
  while (G_UNLIKELY (input->pos + len == input->end) && bd_input_refill (input));

  return bd_input_failed (input) ? BD_SLICE_EMPTY : (BdSlice){ input->pos, len };
}

/* Reads a number as a scaled integer if @integer is not NULL, and else as a double. This is the
 * way for all but a plain number in the middle of the window. Returns FALSE if there is none.
 */
G_NO_INLINE static gboolean
read_number_slowly (BdJson *self, guint decimals, gint64 *integer, double *real)
{
  BdInput *input = self->input;
  BdJsonKind kind = bd_json_peek (self);

  if (kind != BD_JSON_NUMBER && kind != BD_JSON_STRING)
    {
      read_word (input, "null", N_ ("a number"));
      return FALSE;
    }

  BdSlice text = kind == BD_JSON_STRING ? bd_slice_trim (read_string (self)) : peek_number (input);
  gsize used = integer != NULL ? bd_number_scan_scaled (text, decimals, integer)
                               : bd_number_scan_double (text, real);

  if (used > 0 && used == text.len)
    {
      input->pos += kind == BD_JSON_NUMBER ? used : 0;
      return TRUE;
    }

  if (kind == BD_JSON_STRING)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("expected a number, but found other text"));
  else if (bd_slice_end (text) == input->end)
    fail_at_end (input);
  else
    fail_expected (input, N_ ("a number of a usable size"));

  return FALSE;
}

/* Consumes a number of @used bytes, unless more of it may lie beyond the window or it starts with a
 * point, which the scanners allow and JSON does not.
 */
static inline gboolean
consume_whole_number (BdInput *input, gsize used)
{
  if (used == 0 || input->pos + used == input->end || is_number_byte (input->pos[used]) ||
      *input->pos == '.')
    return FALSE;

  input->pos += used;
  return TRUE;
}

gint64
bd_json_read_scaled (BdJson *self, guint decimals, gint64 fallback)
{
  BdInput *input = self->input;
  gint64 value = 0;

  if (peek_byte (input) == 'n')
    {
      read_word (input, "null", N_ ("a number"));
      return fallback;
    }

  if (G_LIKELY (consume_whole_number (
          input, bd_number_scan_scaled (bd_input_get_window (input), decimals, &value))))
    return value;

  return read_number_slowly (self, decimals, &value, NULL) ? value : fallback;
}

gint64
bd_json_read_int (BdJson *self, gint64 fallback)
{
  return bd_json_read_scaled (self, 0, fallback);
}

double
bd_json_read_double (BdJson *self, double fallback)
{
  BdInput *input = self->input;
  double value = 0;

  if (peek_byte (input) == 'n')
    {
      read_word (input, "null", N_ ("a number"));
      return fallback;
    }

  if (G_LIKELY (consume_whole_number (input,
                                      bd_number_scan_double (bd_input_get_window (input), &value))))
    return value;

  return read_number_slowly (self, 0, NULL, &value) ? value : fallback;
}

gboolean
bd_json_read_boolean (BdJson *self)
{
  switch (peek_byte (self->input))
    {
    case 't':
      return read_word (self->input, "true", N_ ("true or false")).len > 0;
    case 'f':
      read_word (self->input, "false", N_ ("true or false"));
      return FALSE;
    default:
      return bd_json_read_double (self, 0) != 0;
    }
}

/* Consumes the rest of an object or array that is open @offset bytes on. Unless it is to be kept
 * whole, the window moves through it and the result is only its tail.
 */
static BdSlice
read_container (BdJson *self, gsize offset, gboolean keep_whole)
{
  BdInput *input = self->input;
  BdJsonNesting nesting = { .depth = 1 };

  for (;;)
    {
      const char *stop = self->scanner->close_brackets (input->pos + offset, input->end, &nesting);

      if (G_LIKELY (nesting.depth == 0))
        {
          BdSlice text = bd_slice_between (input->pos, stop);

          input->pos = stop;
          return text;
        }

      if (!keep_whole)
        input->pos = stop;
      offset = (gsize) (stop - input->pos);

      if (!bd_input_refill (input))
        {
          fail_at_end (input);
          return BD_SLICE_EMPTY;
        }
    }
}

BdSlice
bd_json_peek_container (BdJson *self, gsize max_bytes)
{
  BdInput *input = self->input;
  BdJsonKind kind = bd_json_peek (self);
  BdJsonNesting nesting = { .depth = 1 };

  if (kind != BD_JSON_OBJECT && kind != BD_JSON_ARRAY)
    return BD_SLICE_EMPTY;

  for (gsize offset = 1;;)
    {
      const char *stop = self->scanner->close_brackets (input->pos + offset, input->end, &nesting);

      offset = (gsize) (stop - input->pos);
      if (nesting.depth == 0)
        return (BdSlice){ input->pos, offset };
      if (offset > max_bytes || !bd_input_refill (input))
        return BD_SLICE_EMPTY;
    }
}

static inline BdSlice
read_value (BdJson *self, gboolean keep_whole)
{
  BdInput *input = self->input;
  BdSlice text;

  switch (bd_json_peek (self))
    {
    case BD_JSON_OBJECT:
    case BD_JSON_ARRAY:
      return read_container (self, 1, keep_whole);
    case BD_JSON_STRING:
      text = read_quoted (self);
      return bd_input_failed (input) ? BD_SLICE_EMPTY : text;
    case BD_JSON_NUMBER:
      text = peek_number (input);
      input->pos += text.len;
      return text;
    case BD_JSON_BOOLEAN:
      return *input->pos == 't' ? read_word (input, "true", N_ ("a value"))
                                : read_word (input, "false", N_ ("a value"));
    default:
      return read_word (input, "null", N_ ("a value"));
    }
}

void
bd_json_skip (BdJson *self)
{
  read_value (self, FALSE);
}

void
bd_json_leave (BdJson *self)
{
  self->at_first_item = FALSE;
  read_container (self, 0, FALSE);
}

BdSlice
bd_json_read_raw (BdJson *self)
{
  return read_value (self, TRUE);
}

BdSlice
bd_json_read_text (BdJson *self)
{
  BdJsonKind kind = bd_json_peek (self);

  if (kind == BD_JSON_NUMBER || kind == BD_JSON_BOOLEAN)
    return bd_json_read_raw (self);

  return bd_json_read_string (self);
}

void
bd_json_expect_end (BdJson *self)
{
  if (peek_byte (self->input) != AT_END)
    fail_expected (self->input, N_ ("the end of the file"));
}
