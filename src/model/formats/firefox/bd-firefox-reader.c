#include "config.h"

#include "formats/firefox/bd-firefox-reader.h"

#include <glib/gi18n.h>

#include "base/bd-number.h"
#include "io/json/bd-json-path.h"

/* Real files stay under 20. It bounds the recursion through child processes and slabs. */
#define MAX_DEPTH 64

/* Enough for the start of a reference, even an indented one. */
#define REFERENCE_LOOKAHEAD_BYTES 256

struct BdFirefoxPart
{
  BdJson json;
  BdJson *outer_json;
  BdFirefoxPart *outer;
  guint outer_depth;
  char *text; /* NULL for a slab */
};

void
bd_firefox_take_input (BdFirefoxReader *self, BdInput *input)
{
  BdFirefoxPart *part = g_new (BdFirefoxPart, 1);

  *part = (BdFirefoxPart){ .outer_json = self->json, self->part, self->depth++ };
  bd_json_init (&part->json, input);
  self->part = part;
  self->json = &part->json;
}

void
bd_firefox_take_text (BdFirefoxReader *self, BdSlice copy)
{
  BdInput *input = g_new (BdInput, 1);

  bd_input_init_for_slice (input, copy);
  bd_firefox_take_input (self, input);
  self->part->text = bd_unconst (copy.data);
}

static void
close_part (BdFirefoxReader *self)
{
  g_autofree BdFirefoxPart *part = self->part;
  g_autoptr (BdInput) input = part->json.input;

  bd_json_expect_end (&part->json);
  bd_json_clear (&part->json);
  g_free (part->text);
  self->json = part->outer_json;
  self->part = part->outer;
  self->depth = part->outer_depth;

  /* The file goes on after this part, so an early end of it is damage. */
  if (g_error_matches (input->error, BD_ERROR, BD_ERROR_CUT_SHORT))
    input->error->code = BD_ERROR_MALFORMED;
  if (bd_input_failed (input))
    bd_input_take_error (self->json->input, g_steal_pointer (&input->error));
}

BdSlice
bd_firefox_copy_text (BdAllocator *allocator, BdSlice text)
{
  char *copy = bd_allocator_new0 (allocator, char, text.len + BD_INPUT_PADDING + 1);

  return copy != NULL ? (BdSlice){ memcpy (copy, text.data, text.len), text.len } : (BdSlice){ 0 };
}

static gboolean
is_at_reference (BdJson *json)
{
  if (bd_json_peek (json) != BD_JSON_OBJECT)
    return FALSE;

  bd_input_prefetch (json->input, REFERENCE_LOOKAHEAD_BYTES);

  BdSlice window = bd_input_get_window (json->input);

  return window.len > 0 &&
         bd_slice_has_prefix (bd_slice_trim ((BdSlice){ window.data + 1, window.len - 1 }),
                              "\"$s\"");
}

BdInput *
bd_firefox_open_reference (BdFirefoxReader *self, BdSlabType *type)
{
  BdJson *json = self->json;
  gint64 index = -1;
  BdSlice key;

  if (self->slabs == NULL || !is_at_reference (json))
    return NULL;

  bd_json_enter_object (json);
  while (bd_json_next_member (json, &key))
    index = bd_json_read_int (json, -1);

  return bd_json_failed (json) ? NULL
                               : bd_json_slabs_open_slab (self->slabs, index, json->input, type);
}

void
bd_firefox_enter (BdFirefoxReader *self, BdJsonKind kind)
{
  BdSlabType type;
  BdInput *slab;

  while (self->depth < MAX_DEPTH && (slab = bd_firefox_open_reference (self, &type)) != NULL)
    {
      if (type != BD_SLAB_JSON)
        bd_input_fail (self->json->input, BD_ERROR_MALFORMED,
                       _ ("expected a slab of JSON, but found one of numbers"));
      bd_firefox_take_input (self, slab);
    }

  if (++self->depth > MAX_DEPTH)
    bd_input_fail (self->json->input, BD_ERROR_MALFORMED,
                   _ ("processes or slabs are nested more than %d deep"), MAX_DEPTH);

  self->is_empty = kind == BD_JSON_OBJECT ? !bd_json_enter_object (self->json)
                                          : !bd_json_enter_array (self->json);
}

gboolean
bd_firefox_next (BdFirefoxReader *self, BdSlice *key)
{
  if (!self->is_empty &&
      (key != NULL ? bd_json_next_member (self->json, key) : bd_json_next_element (self->json)))
    return TRUE;

  self->is_empty = FALSE;
  self->depth--;
  while (self->part != NULL && self->part->outer_depth + 1 == self->depth)
    close_part (self);

  return FALSE;
}

BdStringId
bd_firefox_read_string (BdFirefoxReader *self)
{
  return bd_builder_add_slice (self->builder, bd_json_read_text (self->json));
}

BdStringId
bd_firefox_read_id (BdFirefoxReader *self)
{
  gboolean is_number = bd_json_peek (self->json) == BD_JSON_NUMBER;
  BdSlice text = bd_json_read_text (self->json);
  gint64 whole;
  double exact;

  if (is_number && bd_number_scan_scaled (text, 0, &whole) > 0 &&
      bd_number_scan_double (text, &exact) > 0 && exact == (double) whole)
    return bd_builder_add_number (self->builder, whole);

  return bd_builder_add_slice (self->builder, text);
}

BdStringId
bd_firefox_add_window_id (BdBuilder *builder, double id)
{
  return id >= 1 && id <= 0x1p53 ? bd_builder_add_number (builder, (gint64) id) : 0;
}

BdStringId
bd_firefox_add_member (BdBuilder *builder, BdSlice object, const char *key)
{
  g_autofree char *text = bd_json_path_dup_string (object, key);

  return text != NULL ? bd_builder_add_string (builder, text) : 0;
}
