#include "io/json/bd-json-path.h"

#include "base/bd-number.h"
#include "io/json/bd-json.h"

/* Stops before the value of the object's member @name. */
static gboolean
enter_member (BdJson *json, BdSlice name)
{
  BdSlice key;

  if (bd_json_peek (json) != BD_JSON_OBJECT || !bd_json_enter_object (json))
    return FALSE;

  while (bd_json_next_member (json, &key))
    {
      if (bd_slice_equal (key, name))
        return TRUE;
      bd_json_skip (json);
    }

  return FALSE;
}

BdSlice
bd_json_path_find (BdSlice text, const char *path)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input, text);
  bd_json_init (&json, &input);

  while (*path != '\0')
    {
      const char *dot = strchrnul (path, '.');

      if (!enter_member (&json, bd_slice_between (path, dot)))
        return BD_SLICE_EMPTY;
      path = *dot == '.' ? dot + 1 : dot;
    }

  BdJsonKind kind = bd_json_peek (&json);

  return kind == BD_JSON_END || kind == BD_JSON_NULL ? BD_SLICE_EMPTY : bd_json_read_raw (&json);
}

BdSlice
bd_json_path_get_text (BdSlice json, const char *path)
{
  BdSlice value = bd_json_path_find (json, path);

  if (value.len == 0 || value.data[0] == '{' || value.data[0] == '[')
    return BD_SLICE_EMPTY;

  return value.data[0] == '"' ? (BdSlice){ value.data + 1, value.len - 2 } : value;
}

char *
bd_json_path_dup_string (BdSlice text, const char *path)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input, bd_json_path_find (text, path));
  bd_json_init (&json, &input);

  BdJsonKind kind = bd_json_peek (&json);

  if (kind != BD_JSON_STRING && kind != BD_JSON_NUMBER)
    return NULL;

  BdSlice value = bd_json_read_text (&json);

  return bd_json_failed (&json) ? NULL : g_utf8_make_valid (value.data, (gssize) value.len);
}

gint64
bd_json_path_get_int (BdSlice json, const char *path, gint64 fallback)
{
  return bd_json_path_get_scaled (json, path, 0, fallback);
}

gint64
bd_json_path_get_scaled (BdSlice json, const char *path, guint decimals, gint64 fallback)
{
  BdSlice text = bd_json_path_get_text (json, path);
  gint64 value = 0;

  return text.len > 0 && bd_number_scan_scaled (text, decimals, &value) == text.len ? value
                                                                                    : fallback;
}

double
bd_json_path_get_double (BdSlice json, const char *path, double fallback)
{
  BdSlice text = bd_json_path_get_text (json, path);
  double value = 0;

  return text.len > 0 && bd_number_scan_double (text, &value) == text.len ? value : fallback;
}

gboolean
bd_json_path_get_boolean (BdSlice json, const char *path)
{
  return bd_slice_is (bd_json_path_find (json, path), "true");
}
