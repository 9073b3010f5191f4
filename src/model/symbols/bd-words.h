#pragma once

#include "io/bd-number.h"

/* Takes apart the lines of symbol files, whose fields are separated by spaces. Each function
 * consumes what it returns, with the separator after it.
 */

static inline BdSlice
bd_words_take_until (BdSlice *text, char separator)
{
  const char *found = memchr (text->data, separator, text->len);
  BdSlice taken = found != NULL ? bd_slice_between (text->data, found) : *text;

  *text = bd_slice_between (bd_slice_end (taken) + (found != NULL), bd_slice_end (*text));
  return taken;
}

/* The result has no LF or CRLF. */
static inline BdSlice
bd_words_take_line (BdSlice *text)
{
  BdSlice line = bd_words_take_until (text, '\n');

  line.len -= bd_slice_has_suffix (line, "\r");
  return line;
}

static inline BdSlice
bd_words_take (BdSlice *line)
{
  return bd_words_take_until (line, ' ');
}

/* Consumes nothing unless @line starts with @prefix. */
static inline gboolean
bd_words_skip (BdSlice *line, const char *prefix)
{
  if (!bd_slice_has_prefix (*line, prefix))
    return FALSE;

  *line = bd_slice_between (line->data + strlen (prefix), bd_slice_end (*line));
  return TRUE;
}

/* These return FALSE unless the whole word is a number. */

static inline gboolean
bd_words_take_hex (BdSlice *line, guint64 *value)
{
  bd_words_skip (line, "0x");

  BdSlice word = bd_words_take (line);

  return word.len > 0 && bd_number_scan_hex (word, value) == word.len;
}

static inline gboolean
bd_words_take_decimal (BdSlice *line, guint64 *value)
{
  BdSlice word = bd_words_take (line);

  return word.len > 0 && bd_number_scan_decimal (word, value) == word.len;
}
