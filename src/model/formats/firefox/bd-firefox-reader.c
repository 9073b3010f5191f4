#include "config.h"

#include "formats/firefox/bd-firefox-reader.h"

#include <glib/gi18n.h>

#include "base/bd-number.h"
#include "io/json/bd-json-path.h"

/* Real files stay under 20. It bounds the recursion through child processes and slabs. */
#define MAX_DEPTH 64

/* Enough for the start of a reference, even an indented one. */
#define REFERENCE_LOOKAHEAD_BYTES 256

typedef struct
{
  BdFirefoxMemberFunc read_member;
  BdFirefoxValueFunc read_element;
  gpointer data;
} Container;

void
bd_firefox_read_input (BdFirefoxReader *self,
                       BdInput *input,
                       BdFirefoxValueFunc read,
                       gpointer data)
{
  BdJson *outer = self->json;
  g_auto (BdJson) json;

  bd_json_init (&json, input);
  self->json = &json;
  read (self, data);
  bd_json_expect_end (&json);
  self->json = outer;

  if (!bd_input_failed (input))
    return;

  /* The file goes on after this part, so an early end of it is damage. */
  if (g_error_matches (input->error, BD_ERROR, BD_ERROR_CUT_SHORT))
    input->error->code = BD_ERROR_MALFORMED;
  bd_input_take_error (outer->input, g_steal_pointer (&input->error));
}

char *
bd_firefox_copy_text (BdFirefoxReader *self, BdSlice text)
{
  char *copy = bd_allocator_new0 (self->allocator, char, text.len + BD_INPUT_PADDING + 1);

  return copy != NULL ? memcpy (copy, text.data, text.len) : NULL;
}

void
bd_firefox_read_embedded (BdFirefoxReader *self, BdFirefoxValueFunc read, gpointer data)
{
  BdSlice text = bd_json_read_string (self->json);
  g_autofree char *copy = bd_firefox_copy_text (self, text);
  g_auto (BdInput) input;

  bd_input_init_for_slice (&input, copy != NULL ? (BdSlice){ copy, text.len } : BD_SLICE_EMPTY);
  bd_firefox_read_input (self, &input, read, data);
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

static void
read_items (BdFirefoxReader *self, const Container *container)
{
  BdJson *json = self->json;
  BdSlice key;

  if (container->read_member != NULL && bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      container->read_member (self, key, container->data);
  else if (container->read_element != NULL && bd_json_enter_array (json))
    while (bd_json_next_element (json))
      container->read_element (self, container->data);
}

static void
read_container (BdFirefoxReader *self, gpointer container)
{
  BdSlabType type;
  g_autoptr (BdInput) slab = bd_firefox_open_reference (self, &type);

  if (++self->depth > MAX_DEPTH)
    bd_input_fail (self->json->input, BD_ERROR_MALFORMED,
                   _ ("processes or slabs are nested more than %d deep"), MAX_DEPTH);
  else if (slab == NULL)
    read_items (self, container);
  else if (type == BD_SLAB_JSON)
    bd_firefox_read_input (self, slab, read_container, container);
  else
    bd_input_fail (self->json->input, BD_ERROR_MALFORMED,
                   _ ("expected a slab of JSON, but found one of numbers"));

  self->depth--;
}

void
bd_firefox_read_object (BdFirefoxReader *self, BdFirefoxMemberFunc read_member, gpointer data)
{
  read_container (self, &(Container){ .read_member = read_member, .data = data });
}

void
bd_firefox_read_array (BdFirefoxReader *self, BdFirefoxValueFunc read_element, gpointer data)
{
  read_container (self, &(Container){ .read_element = read_element, .data = data });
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
