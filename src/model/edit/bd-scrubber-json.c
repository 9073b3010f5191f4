#include "edit/bd-scrubber.h"

#include "base/bd-tokens.h"
#include "io/json/bd-json-escapes.h"

/* Scrubs the strings of a payload, keys included, and leaves all other bytes as they are. A payload
 * was never checked beyond its quotes and brackets, so this must get through any text.
 */

/* Moves @json past its next string, and returns what is between the quotes. At the end, its data
 * is NULL.
 */
static BdSlice
take_string (BdSlice *json)
{
  const char *end = bd_slice_end (*json);
  const char *open = memchr (json->data, '"', json->len);

  if (open == NULL)
    return (BdSlice){ 0 };

  const char *close = open + 1;

  while (close < end && *close != '"')
    close += *close == '\\' && close + 1 < end ? 2 : 1;
  *json = bd_slice_between (MIN (close + 1, end), end);

  return bd_slice_between (open + 1, close);
}

/* Moves @json past a colon and the space around it, if it starts with those. */
static gboolean
take_colon (BdSlice *json)
{
  BdSlice rest = bd_slice_trim (*json);

  if (!bd_tokens_skip (&rest, ":"))
    return FALSE;

  *json = bd_slice_between (bd_slice_trim (rest).data, bd_slice_end (*json));
  return TRUE;
}

/* Moves @json to the end of the value that it starts with, and returns that value. */
static BdSlice
take_value (BdSlice *json)
{
  const char *start = json->data;

  for (gsize depth = 0; json->len > 0;)
    {
      char c = json->data[0];

      if (depth == 0 && (c == ',' || c == '}' || c == ']'))
        break;

      if (c == '{' || c == '[')
        depth++;
      else if (c == '}' || c == ']')
        depth--;

      if (c == '"')
        take_string (json);
      else
        *json = (BdSlice){ json->data + 1, json->len - 1 };
    }

  return bd_slice_between (start, json->data);
}

/* The result may lie in @buffer. */
static BdSlice
unescape (BdSlice escaped, GString *buffer)
{
  if (memchr (escaped.data, '\\', escaped.len) == NULL)
    return escaped;

  gsize len = bd_json_unescape (escaped, g_string_set_size (buffer, escaped.len)->str);

  return (BdSlice){ buffer->str, len };
}

static void
append_escaped (GString *out, const GString *text)
{
  for (gsize i = 0; i < text->len; i++)
    if ((guchar) text->str[i] < ' ' || text->str[i] == '"' || text->str[i] == '\\')
      g_string_append_printf (out, "\\u%04x", (guint) text->str[i]);
    else
      g_string_append_c (out, text->str[i]);
}

/* What is private goes whole, even if it is an object or an array. A number stays, as it may be the
 * index of a string.
 */
static gboolean
starts_private_structure (BdTextKind kind, BdSlice json)
{
  return (kind == BD_TEXT_TITLE || kind == BD_TEXT_CONTENT) &&
         (bd_slice_has_prefix (json, "{") || bd_slice_has_prefix (json, "["));
}

void
bd_scrubber_scrub_json (BdScrubber *self, BdPayloadOwner owner, BdSlice json, GString *out)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  g_autoptr (GString) clean = g_string_new (NULL);
  const char *copied = json.data;

  /* This is by the last key, so it holds for all strings of an array. */
  BdTextKind kind = BD_TEXT_VALUE;

  for (BdSlice string; (string = take_string (&json)).data != NULL;)
    {
      BdSlice text = unescape (string, buffer);
      gboolean is_key = take_colon (&json);

      bd_scrubber_scrub (self, is_key ? BD_TEXT_VALUE : kind, text, g_string_truncate (clean, 0));
      if (!bd_slice_equal (text, (BdSlice){ clean->str, clean->len }))
        {
          g_string_append_len (out, copied, string.data - copied);
          append_escaped (out, clean);
          copied = bd_slice_end (string);
        }

      if (!is_key)
        continue;

      kind = bd_scrubber_classify_field (self, owner, text);
      if (starts_private_structure (kind, json))
        {
          g_string_append_len (out, copied, json.data - copied);
          g_string_append_c (out, '"');
          bd_scrubber_scrub (self, BD_TEXT_CONTENT, take_value (&json), out);
          g_string_append_c (out, '"');
          copied = json.data;
        }
    }

  g_string_append_len (out, copied, bd_slice_end (json) - copied);
}
