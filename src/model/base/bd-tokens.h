#pragma once

#include "base/bd-number.h"

/* Takes lines and names apart. Each `take` function consumes what it returns, with its separator.
 */

static inline BdSlice
bd_tokens_take_until (BdSlice *text, char separator)
{
  const char *found = memchr (text->data, separator, text->len);
  BdSlice taken = found != NULL ? bd_slice_between (text->data, found) : *text;

  *text = bd_slice_between (bd_slice_end (taken) + (found != NULL), bd_slice_end (*text));
  return taken;
}

/* The result has no LF or CRLF. */
static inline BdSlice
bd_tokens_take_line (BdSlice *text)
{
  BdSlice line = bd_tokens_take_until (text, '\n');

  line.len -= bd_slice_has_suffix (line, "\r");
  return line;
}

static inline BdSlice
bd_tokens_take (BdSlice *line)
{
  return bd_tokens_take_until (line, ' ');
}

/* Consumes nothing unless @line starts with @prefix. */
static inline gboolean
bd_tokens_skip (BdSlice *line, const char *prefix)
{
  if (!bd_slice_has_prefix (*line, prefix))
    return FALSE;

  *line = bd_slice_between (line->data + strlen (prefix), bd_slice_end (*line));
  return TRUE;
}

/* Consumes @text up to the end of the first @lead, or all of it if that is absent. */
static inline gboolean
bd_tokens_skip_past (BdSlice *text, const char *lead)
{
  const char *found = bd_slice_find (*text, lead);
  const char *end = bd_slice_end (*text);

  *text = bd_slice_between (found != NULL ? found + strlen (lead) : end, end);
  return found != NULL;
}

/* These four return FALSE unless the whole word is a number. */
static inline gboolean
bd_tokens_parse_hex (BdSlice word, guint64 *value)
{
  return word.len > 0 && bd_number_scan_hex (word, value) == word.len;
}

static inline gboolean
bd_tokens_parse_decimal (BdSlice word, guint64 *value)
{
  return word.len > 0 && bd_number_scan_decimal (word, value) == word.len;
}

static inline gboolean
bd_tokens_take_hex (BdSlice *line, guint64 *value)
{
  bd_tokens_skip (line, "0x");
  return bd_tokens_parse_hex (bd_tokens_take (line), value);
}

static inline gboolean
bd_tokens_take_decimal (BdSlice *line, guint64 *value)
{
  return bd_tokens_parse_decimal (bd_tokens_take (line), value);
}

/* Takes a line or a column, as in `file:12`, off the end of @text. */
static inline gboolean
bd_tokens_take_last_number (BdSlice *text, guint32 *number)
{
  const char *colon = memrchr (text->data, ':', text->len);
  guint64 value;

  if (colon == NULL ||
      !bd_tokens_parse_decimal (bd_slice_between (colon + 1, bd_slice_end (*text)), &value) ||
      value > G_MAXUINT32)
    return FALSE;

  *number = (guint32) value;
  *text = bd_slice_between (text->data, colon);
  return TRUE;
}

/* Returns what follows the last slash, or all of @path. */
static inline BdSlice
bd_tokens_get_base_name (BdSlice path)
{
  const char *slash = memrchr (path.data, '/', path.len);

  return slash != NULL ? bd_slice_between (slash + 1, bd_slice_end (path)) : path;
}
