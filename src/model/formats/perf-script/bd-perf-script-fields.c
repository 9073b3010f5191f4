#include "formats/perf-script/bd-perf-script-fields.h"

#include "base/bd-number.h"

/* The kernel prints at most a few pages for one event. */
#define MAX_TEXT_BYTES (64 << 10)

static void
append_string (GString *json, BdSlice text)
{
  g_autofree char *repaired = NULL;

  if (!g_utf8_validate_len (text.data, text.len, NULL))
    {
      repaired = g_utf8_make_valid (text.data, (gssize) text.len);
      text = bd_slice_from_string (repaired);
    }

  g_string_append_c (json, '"');
  for (gsize i = 0; i < text.len; i++)
    {
      guchar c = (guchar) text.data[i];

      if (c == '"' || c == '\\' || c < ' ')
        g_string_append_printf (json, "\\u%04x", c);
      else
        g_string_append_c (json, (char) c);
    }
  g_string_append_c (json, '"');
}

/* JSON allows no leading zeros, which `target_cpu=001` has. */
static gboolean
append_integer (GString *json, BdSlice text)
{
  gboolean is_negative = bd_slice_has_prefix (text, "-");
  BdSlice digits = { text.data + is_negative, text.len - (gsize) is_negative };
  guint64 value;

  /* Sixteen digits may be a pointer that happens to have no letters. */
  if (digits.len == 0 || digits.len >= 16 || bd_number_scan_decimal (digits, &value) != digits.len)
    return FALSE;

  while (digits.len > 1 && digits.data[0] == '0')
    digits = (BdSlice){ digits.data + 1, digits.len - 1 };

  if (is_negative)
    g_string_append_c (json, '-');
  g_string_append_len (json, digits.data, (gssize) digits.len);
  return TRUE;
}

static void
append_field (GString *json, BdSlice key, BdSlice value)
{
  static const char *const fillers[] = { ",", "==>", "[ns]" };

  value = bd_slice_trim (value);
  for (gsize i = 0; i < G_N_ELEMENTS (fillers); i++)
    if (bd_slice_has_suffix (value, fillers[i]))
      value = bd_slice_trim ((BdSlice){ value.data, value.len - strlen (fillers[i]) });

  if (key.len == 0 && value.len == 0)
    return;

  if (json->len > 1)
    g_string_append_c (json, ',');
  append_string (json, key.len > 0 ? key : bd_slice_from_string ("text"));
  g_string_append_c (json, ':');

  /* A thread may well be called "2048". */
  if (bd_slice_has_suffix (key, "comm") || !append_integer (json, value))
    append_string (json, value);
}

/* Returns the length of the key that starts @text and is followed by @separator, or 0. */
static gsize
measure_key (BdSlice text, const char *separator)
{
  gsize len = 0;

  while (len < text.len && (g_ascii_isalnum (text.data[len]) || text.data[len] == '_'))
    len++;

  return bd_slice_has_prefix ((BdSlice){ text.data + len, text.len - len }, separator) ? len : 0;
}

void
bd_perf_script_fields_to_json (BdSlice text, GString *json)
{
  text = bd_slice_trim ((BdSlice){ text.data, MIN (text.len, MAX_TEXT_BYTES) });

  const char *separator = memchr (text.data, '=', text.len) != NULL ? "=" : ": ";
  const char *end = bd_slice_end (text);
  const char *value = text.data;
  BdSlice key = BD_SLICE_EMPTY;

  g_string_assign (json, "{");

  /* A value can hold spaces, so it runs up to the next key. */
  for (const char *word = text.data; word < end; word++)
    {
      gboolean starts_word = word == text.data || word[-1] == ' ';
      gsize key_len = starts_word ? measure_key (bd_slice_between (word, end), separator) : 0;

      if (key_len > 0)
        {
          append_field (json, key, bd_slice_between (value, word));
          key = (BdSlice){ word, key_len };
          value = word + key_len + 1;
        }
    }

  append_field (json, key, bd_slice_between (value, end));
  g_string_append_c (json, '}');
}
