#include "formats/bd-preamble.h"

#include "base/bd-tokens.h"
#include "io/bd-decode.h"

static BdSlice
trim (BdSlice text)
{
  return bd_slice_trim (bd_decode_skip_marks (text));
}

/* Many messages start with a bracket, but few go on as a profile does. */
static gboolean
starts_document (BdSlice text)
{
  if (!bd_slice_has_prefix (text, "{") && !bd_slice_has_prefix (text, "["))
    return FALSE;

  const char *next = text.data + 1;

  while (next < bd_slice_end (text) && g_ascii_isspace (*next))
    next++;

  return next < bd_slice_end (text) && *next == (text.data[0] == '{' ? '"' : '{');
}

gboolean
bd_preamble_take_json (BdSlice *text, BdSlice *value)
{
  const char *end = bd_slice_end (*text);

  while (text->len > 0)
    {
      BdSlice line = trim (bd_tokens_take_until (text, '\n'));
      BdJsonNesting nesting = { .depth = 1 };

      if (line.len == 0 || !starts_document (bd_slice_between (line.data, end)))
        continue;

      *value = bd_slice_between (
          line.data, bd_json_scanner_list ()[0]->close_brackets (line.data + 1, end, &nesting));
      *text = bd_slice_between (bd_slice_end (*value), end);
      return TRUE;
    }

  return FALSE;
}

void
bd_preamble_skip_above (BdInput *input, gsize size_bytes, BdBuilder *builder)
{
  const char *bytes = (const char *) bd_input_take (input, size_bytes);
  gulong n_lines = 0;

  for (BdSlice text = { bytes, size_bytes }; bytes != NULL && text.len > 0;)
    n_lines += trim (bd_tokens_take_line (&text)).len > 0;

  if (n_lines > 0)
    bd_builder_warn (builder, BD_WARN_TEXT_ABOVE_JSON, n_lines);
}

static gboolean
is_at_line_end (BdInput *input)
{
  while (bd_input_prefetch (input, 1) && *input->pos != '\n' && g_ascii_isspace (*input->pos))
    input->pos++;

  return bd_slice_has_prefix (bd_input_get_window (input), "\n");
}

static gboolean
is_at_message (BdJson *json)
{
  if (bd_json_peek (json) == BD_JSON_END)
    return FALSE;

  bd_input_prefetch (json->input, strlen (BD_BYTE_ORDER_MARK "[{"));

  BdSlice text = bd_decode_skip_marks (bd_input_get_window (json->input));

  return text.len > 0 && strchr ("\"{}],", text.data[0]) == NULL &&
         !bd_slice_has_prefix (text, "[{");
}

/* Unlike bd_input_read_line(), this leaves failures to name their byte. */
static void
skip_line (BdInput *input)
{
  while (bd_input_prefetch (input, 1) && *input->pos != '\n')
    input->pos++;
}

void
bd_preamble_skip_below (BdJson *json, BdBuilder *builder)
{
  gulong n_lines = 0;

  for (; is_at_line_end (json->input) && is_at_message (json); n_lines++)
    skip_line (json->input);

  bd_json_expect_end (json);
  if (n_lines > 0)
    bd_builder_warn (builder, BD_WARN_TEXT_BELOW_JSON, n_lines);
}
