#include "formats/folded/bd-folded.h"

#include "base/bd-tokens.h"
#include "symbols/names/bd-jit-name.h"
#include "symbols/names/bd-jvm-name.h"
#include "symbols/names/bd-name-syntax.h"

/* awk and printf write the decimal comma of their locale. */
static BdFoldedWeight
parse_with_comma (BdSlice word, double *weight)
{
  BdSlice decimals = word;
  BdSlice whole = bd_tokens_take_until (&decimals, ',');
  guint64 integer, fraction;

  if (!bd_tokens_parse_decimal (whole, &integer) || !bd_tokens_parse_decimal (decimals, &fraction))
    return BD_FOLDED_WEIGHT_NONE;
  if (decimals.len == 3 && whole.len <= 3 && integer > 0)
    return BD_FOLDED_WEIGHT_AMBIGUOUS;

  g_autofree char *text = bd_slice_dup (word);

  text[whole.len] = '.';
  *weight = g_ascii_strtod (text, NULL);
  return BD_FOLDED_WEIGHT_TAKEN;
}

/* flamegraph.pl also takes `12.`, which is how Fortran and OCaml print a whole number. */
static gboolean
parse_with_point (BdSlice word, double *weight)
{
  guint64 integer;

  if (!bd_slice_has_suffix (word, ".") ||
      !bd_tokens_parse_decimal ((BdSlice){ word.data, word.len - 1 }, &integer))
    return FALSE;

  *weight = (double) integer;
  return TRUE;
}

BdFoldedWeight
bd_folded_line_take_weight (BdSlice *text, double *weight)
{
  const char *start = bd_slice_end (*text);

  while (start > text->data && !g_ascii_isspace (start[-1]))
    start--;

  BdSlice word = bd_slice_between (start, bd_slice_end (*text));
  gboolean is_negative = bd_tokens_skip (&word, "-");

  if (start == text->data || word.len == 0 || !g_ascii_isdigit (word.data[0]))
    return BD_FOLDED_WEIGHT_NONE;

  double value = 0;
  BdFoldedWeight result =
      bd_number_scan_double (word, &value) == word.len || parse_with_point (word, &value)
          ? BD_FOLDED_WEIGHT_TAKEN
          : parse_with_comma (word, &value);

  if (result == BD_FOLDED_WEIGHT_TAKEN)
    {
      *text = bd_slice_trim (bd_slice_between (text->data, start));
      *weight = is_negative ? -value : value;
    }

  return result;
}

gboolean
bd_folded_line_is_blank_or_comment (BdSlice line)
{
  if (line.len == 0 || line.data[0] != '#')
    return line.len == 0 || bd_slice_has_prefix (line, "// ");

  BdSlice rest = line;
  double weight;

  while (bd_tokens_skip (&rest, "#"))
    continue;

  return rest.len == 0 || g_ascii_isspace (rest.data[0]) ||
         bd_folded_line_take_weight (&line, &weight) == BD_FOLDED_WEIGHT_NONE ||
         bd_folded_line_is_wordy (line);
}

/* The length of an array in Rust, as in `[u8; 4]` and `[T; N]`. @text follows the semicolon. */
static gboolean
starts_with_array_length (BdSlice text)
{
  return bd_tokens_skip (&text, " ") && bd_name_take_word (&text, "").len > 0 &&
         bd_slice_has_prefix (text, "]");
}

const char *
bd_folded_line_find_separator (BdSlice stack)
{
  const char *end = bd_slice_end (stack);
  gsize n_skipped = bd_slice_has_prefix (stack, "L") ? bd_jvm_name_measure (stack) : 0;
  const char *separator = memchr (stack.data + n_skipped, ';', stack.len - n_skipped);

  while (separator != NULL && starts_with_array_length (bd_slice_between (separator + 1, end)))
    separator = memchr (separator + 1, ';', (gsize) (end - separator - 1));

  return separator;
}

gboolean
bd_folded_line_has_call (BdSlice stack)
{
  for (const char *separator; (separator = bd_folded_line_find_separator (stack)) != NULL;)
    {
      stack = bd_slice_between (separator + 1, bd_slice_end (stack));
      if (stack.len > 0 && !g_ascii_isspace (stack.data[0]))
        return TRUE;
    }

  return FALSE;
}

gboolean
bd_folded_line_is_wordy (BdSlice stack)
{
  BdSlice rest = stack;
  BdSlice name, file;
  guint32 line;

  return !bd_folded_line_has_call (stack) && bd_name_take_until (&rest, ' ').len < stack.len &&
         !bd_slice_has_suffix (stack, ")") && !bd_slice_has_suffix (stack, "]") &&
         !bd_folded_frame_split_source (stack, &name, &file, &line);
}

gboolean
bd_folded_line_is_marked_frame (BdSlice frame)
{
  BdSlice rest = frame;
  BdSlice name, file;
  BdJitName parts;
  guint32 line;

  if (bd_slice_has_suffix (frame, ")") || bd_slice_has_suffix (frame, "]") ||
      bd_slice_find (frame, "::") != NULL)
    if (bd_name_take_until (&rest, ' ').len == frame.len)
      return TRUE;

  return bd_folded_frame_split_source (frame, &name, &file, &line) ||
         bd_jit_name_split (frame, &parts);
}

/* @colon is the first of the two in `12:00:01`, and has those bytes around it. */
static gboolean
is_in_time_of_day (const char *colon)
{
  return g_ascii_isdigit (colon[-1]) && g_ascii_isdigit (colon[1]) && g_ascii_isdigit (colon[2]) &&
         colon[3] == ':' && g_ascii_isdigit (colon[4]) && g_ascii_isdigit (colon[5]);
}

/* A log puts its time first, perhaps in brackets, or else ends its prefix with a colon. */
static gboolean
is_like_log_prefix (BdSlice root)
{
  return g_ascii_isdigit (root.data[0]) || root.data[0] == '[' ||
         bd_slice_find (root, ": ") != NULL;
}

gboolean
bd_folded_line_is_logged (BdSlice stack)
{
  const gsize max_time_offset = 32;
  BdSlice rest = stack;
  BdSlice root = bd_tokens_take_until (&rest, ';');

  if (bd_name_has_char (root, '\033'))
    return TRUE;

  for (gsize i = 1; i + 5 < root.len && i < max_time_offset; i++)
    if (root.data[i] == ':' && is_in_time_of_day (root.data + i))
      return bd_name_has_char (bd_slice_between (root.data + i, bd_slice_end (root)), ' ') &&
             (is_like_log_prefix (root) || !bd_folded_line_has_call (stack));

  return FALSE;
}
