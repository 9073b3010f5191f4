#include "io/json/bd-json-leaves.h"

#define MAX_DEPTH 8

typedef struct
{
  gboolean is_array;
  guint n_items;
  gsize path_len;
} Level;

typedef struct
{
  BdJson *json;
  GString *path;
  GString *text;
  Level levels[MAX_DEPTH];
  guint depth;
} Walk;

static void
append_valid (GString *string, BdSlice text)
{
  g_autofree char *valid = g_utf8_make_valid (text.data, (gssize) text.len);

  g_string_append (string, valid);
}

static void
enter (Walk *self, gboolean is_array)
{
  if (is_array ? bd_json_enter_array (self->json) : bd_json_enter_object (self->json))
    self->levels[self->depth++] = (Level){ is_array, 0, self->path->len };
}

/* Moves to the next value, out of any containers that have ended. */
static gboolean
advance (Walk *self)
{
  for (; self->depth > 0; self->depth--)
    {
      Level *level = &self->levels[self->depth - 1];
      BdSlice key = BD_SLICE_EMPTY;

      if (level->is_array ? !bd_json_next_element (self->json)
                          : !bd_json_next_member (self->json, &key))
        continue;

      g_string_truncate (self->path, level->path_len);
      if (self->depth > 1)
        g_string_append_c (self->path, '.');

      if (level->is_array)
        g_string_append_printf (self->path, "%u", level->n_items++);
      else
        append_valid (self->path, key);
      return TRUE;
    }

  return FALSE;
}

static const char *
skip_digits (const char *pos)
{
  return g_ascii_isdigit (*pos) ? pos + strspn (pos, "0123456789") : NULL;
}

gboolean
bd_json_is_number (const char *text)
{
  const char *pos = text + (*text == '-');

  pos = *pos == '0' ? pos + 1 : skip_digits (pos);
  if (pos != NULL && *pos == '.')
    pos = skip_digits (pos + 1);
  if (pos != NULL && g_ascii_tolower (*pos) == 'e')
    pos = skip_digits (pos + 1 + (pos[1] == '+' || pos[1] == '-'));

  return pos != NULL && *pos == '\0';
}

/* Nothing has checked a payload's numbers, and Python writes NaN and Infinity among them. */
static BdSlice
read_bare_word (BdInput *input)
{
  const char *start = input->pos;

  while (input->pos < input->end && *input->pos != ',' && *input->pos != ']' && *input->pos != '}')
    input->pos++;

  return bd_slice_trim (bd_slice_between (start, input->pos));
}

static gboolean
visit_value (Walk *self, BdJsonLeafFunc func, gpointer data)
{
  BdJsonKind kind = bd_json_peek (self->json);

  if ((kind == BD_JSON_OBJECT || kind == BD_JSON_ARRAY) && self->depth < MAX_DEPTH)
    {
      enter (self, kind == BD_JSON_ARRAY);
      return FALSE;
    }

  gboolean is_bare = kind == BD_JSON_NUMBER || kind == BD_JSON_OTHER;
  BdSlice value = is_bare                  ? read_bare_word (self->json->input)
                  : kind == BD_JSON_STRING ? bd_json_read_string (self->json)
                                           : bd_json_read_raw (self->json);

  if (kind == BD_JSON_NULL || bd_json_failed (self->json))
    return FALSE;

  append_valid (g_string_truncate (self->text, 0), value);
  if (is_bare && !bd_json_is_number (self->text->str))
    kind = BD_JSON_STRING;

  return func (&(BdJsonLeaf){ self->path->str, kind, self->text->str }, data);
}

gboolean
bd_json_visit_leaves (BdSlice text, BdJsonLeafFunc func, gpointer data)
{
  if (text.len == 0)
    return FALSE;

  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GString) value = g_string_new (NULL);
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  Walk walk = { .json = &json, .path = path, .text = value };

  bd_input_init_for_slice (&input, text);
  bd_json_init (&json, &input);

  do
    if (visit_value (&walk, func, data))
      return TRUE;
  while (advance (&walk));

  return FALSE;
}
