#include "io/json/bd-json-writer.h"

#include <math.h>

#include "base/bd-utf8.h"

#define MAX_DECIMALS 18

/* A sign, 20 digits and a point, rounded up. */
#define MAX_NUMBER_BYTES 24

#define REPLACEMENT_CHARACTER 0xfffd

static void
write_escape (BdOutput *output, gunichar c)
{
  if (c == '"' || c == '\\' || c == '\n')
    {
      bd_output_put (output, '\\');
      bd_output_put (output, c == '\n' ? 'n' : (char) c);
      return;
    }

  bd_output_print (output, "\\u");
  for (int shift = 12; shift >= 0; shift -= 4)
    bd_output_put (output, "0123456789abcdef"[(c >> shift) & 0xf]);
}

/* JSON allows DEL, the C1 controls and the marks that reorder a line, but a terminal obeys them. */
static gboolean
needs_escape (gunichar c)
{
  return c < 0xa0 || c == 0x061c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

/* Writes a character that is not plain ASCII, and returns where the next starts. */
static const char *
write_special (BdOutput *output, const char *pos, const char *end)
{
  gunichar c = *pos == '\0' ? 0 : g_utf8_get_char_validated (pos, end - pos);

  if (!g_unichar_validate (c))
    {
      write_escape (output, REPLACEMENT_CHARACTER);
      return pos + 1;
    }

  if (needs_escape (c))
    write_escape (output, c);
  else
    bd_output_write (output, bd_slice_between (pos, bd_utf8_next (pos)));
  return bd_utf8_next (pos);
}

static inline gboolean
is_plain (guchar byte)
{
  return byte >= 0x20 && byte < 0x7f && byte != '"' && byte != '\\';
}

/* Tells the same of eight bytes at once. Each term sets a top bit only if some byte fails it. */
static inline gboolean
is_plain_word (guint64 word)
{
  const guint64 ones = G_GUINT64_CONSTANT (0x0101010101010101);
  guint64 failures = word | (word + ones) | (word - 0x20 * ones) | ((word ^ '"' * ones) - ones) |
                     ((word ^ '\\' * ones) - ones);

  return (failures & 0x80 * ones) == 0;
}

/* Writes the start of @text as far as it is plain and fits the buffer, and returns where that ends.
 */
static inline const char *
write_plain_start (BdOutput *output, BdSlice text)
{
  gsize len = MIN (text.len, BD_OUTPUT_BUFFER_BYTES / 16);
  gsize i = 0;

  bd_output_reserve (output, len);

  char *out = output->pos;

  for (guint64 word; i + sizeof word <= len; i += sizeof word)
    {
      memcpy (&word, text.data + i, sizeof word);
      if (!is_plain_word (word))
        break;
      memcpy (out + i, &word, sizeof word);
    }
  for (; i < len && is_plain ((guchar) text.data[i]); i++)
    out[i] = text.data[i];

  output->pos += i;
  return text.data + i;
}

static void
write_string (BdOutput *output, BdSlice text)
{
  const char *end = bd_slice_end (text);

  bd_output_put (output, '"');
  for (const char *pos = text.data; pos < end;)
    {
      pos = write_plain_start (output, bd_slice_between (pos, end));
      if (pos < end && !is_plain ((guchar) *pos))
        pos = write_special (output, pos, end);
    }
  bd_output_put (output, '"');
}

static inline void
write_number (BdOutput *output, gboolean is_negative, guint64 digits, guint decimals)
{
  /* Twice the size, so that the copy below has a constant length and needs no call. */
  char text[2 * MAX_NUMBER_BYTES] = { 0 };
  char *end = text + MAX_NUMBER_BYTES;
  char *start = end;

  for (; decimals > 0 && digits % 10 == 0; decimals--)
    digits /= 10;

  if (decimals > 0)
    {
      for (; decimals > 0; decimals--, digits /= 10)
        *--start = (char) ('0' + digits % 10);
      *--start = '.';
    }

  do
    *--start = (char) ('0' + digits % 10);
  while ((digits /= 10) > 0);

  if (is_negative)
    *--start = '-';

  bd_output_reserve (output, MAX_NUMBER_BYTES);
  memcpy (output->pos, start, MAX_NUMBER_BYTES);
  output->pos += end - start;
}

static void
break_line (BdJsonWriter *self)
{
  bd_output_put (self->output, '\n');
  bd_output_repeat (self->output, ' ', 2 * self->depth);
}

static inline void
begin_item (BdJsonWriter *self, const char *key)
{
  if (self->has_items)
    bd_output_put (self->output, ',');
  self->has_items = TRUE;

  if (self->depth > 0 && self->depth <= self->line_depth)
    break_line (self);

  if (key != NULL)
    {
      write_string (self->output, bd_slice_from_string (key));
      bd_output_put (self->output, ':');
    }
}

static void
open_bracket (BdJsonWriter *self, const char *key, char bracket)
{
  begin_item (self, key);
  bd_output_put (self->output, bracket);
  self->depth++;
  self->has_items = FALSE;
}

static void
close_bracket (BdJsonWriter *self, char bracket)
{
  g_return_if_fail (self->depth > 0);

  self->depth--;
  if (self->has_items && self->depth < self->line_depth)
    break_line (self);
  bd_output_put (self->output, bracket);
  self->has_items = TRUE;
}

void
bd_json_writer_begin_object (BdJsonWriter *self, const char *key)
{
  open_bracket (self, key, '{');
}

void
bd_json_writer_end_object (BdJsonWriter *self)
{
  close_bracket (self, '}');
}

void
bd_json_writer_begin_array (BdJsonWriter *self, const char *key)
{
  open_bracket (self, key, '[');
}

void
bd_json_writer_end_array (BdJsonWriter *self)
{
  close_bracket (self, ']');
}

void
bd_json_writer_add_raw (BdJsonWriter *self, const char *key, BdSlice json)
{
  begin_item (self, key);
  bd_output_write (self->output, json);
}

void
bd_json_writer_add_null (BdJsonWriter *self, const char *key)
{
  bd_json_writer_add_raw (self, key, bd_slice_from_string ("null"));
}

void
bd_json_writer_add_boolean (BdJsonWriter *self, const char *key, gboolean value)
{
  bd_json_writer_add_raw (self, key, bd_slice_from_string (value ? "true" : "false"));
}

void
bd_json_writer_add_int (BdJsonWriter *self, const char *key, gint64 value)
{
  bd_json_writer_add_scaled (self, key, value, 0);
}

void
bd_json_writer_add_uint (BdJsonWriter *self, const char *key, guint64 value)
{
  begin_item (self, key);
  write_number (self->output, FALSE, value, 0);
}

void
bd_json_writer_add_scaled (BdJsonWriter *self, const char *key, gint64 value, guint decimals)
{
  g_return_if_fail (decimals <= MAX_DECIMALS);

  begin_item (self, key);
  write_number (self->output, value < 0, value < 0 ? -(guint64) value : (guint64) value, decimals);
}

static void
add_any_double (BdJsonWriter *self, const char *key, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (text, sizeof text, "%.15g", value);
  if (g_ascii_strtod (text, NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);

  bd_json_writer_add_raw (self, key, bd_slice_from_string (text));
}

void
bd_json_writer_add_double (BdJsonWriter *self, const char *key, double value)
{
  /* Nearly all numbers in profiles are whole or have a few decimals, and need no printf(). A
   * division rounds as reading does, so the second test proves that those digits are enough.
   */
  if (fabs (value) < 0x1p63 && (double) (gint64) value == value)
    bd_json_writer_add_int (self, key, (gint64) value);
  else if (fabs (value) < 1e9 && (double) llrint (value * 1e6) / 1e6 == value)
    bd_json_writer_add_scaled (self, key, llrint (value * 1e6), 6);
  else if (isfinite (value))
    add_any_double (self, key, value);
  else
    bd_json_writer_add_null (self, key);
}

void
bd_json_writer_add_slice (BdJsonWriter *self, const char *key, BdSlice text)
{
  begin_item (self, key);
  write_string (self->output, text);
}

void
bd_json_writer_add_string (BdJsonWriter *self, const char *key, const char *text)
{
  if (text == NULL)
    bd_json_writer_add_null (self, key);
  else
    bd_json_writer_add_slice (self, key, bd_slice_from_string (text));
}
