#include "formats/firefox/bd-firefox-convert.h"
#include "formats/firefox/bd-firefox-payload.h"
#include "io/json/bd-json-path.h"

#define FIRST_RAW_VERSION_WITH_INDEXED_TEXT 36

/* For a file whose start times came after its markers. */
static void
shift_payloads (BdFirefoxConversion *self, BdFirefoxThread *thread, gint64 shift_ns)
{
  BdByteColumn scratch = { 0 };

  for (guint32 i = 0; i < thread->markers.len; i++)
    {
      BdMarker *marker = &thread->markers.items[i];

      /* Adding to the builder moves its payloads. */
      BdSlice text = bd_firefox_copy_text (self->allocator,
                                           bd_builder_get_payload (self->builder, marker->payload));
      g_autofree char *storage = bd_unconst (text.data);

      if (text.len == 0)
        continue;

      BdFirefoxPayload payload = bd_firefox_payload_parse (text);

      if (payload.stack_member.len > 0 || bd_firefox_payload_count_times (payload.type) > 0)
        marker->payload = bd_firefox_payload_add (&payload, self->builder, shift_ns, &scratch);
    }

  bd_column_clear (&scratch);
}

/* Firefox calls every measure "UserTiming", and has the name that the page gave it in a field. */
static void
name_measure (BdBuilder *builder, BdMarker *marker)
{
  BdSlice payload = bd_builder_get_payload (builder, marker->payload);

  if (!bd_slice_is (bd_json_path_get_text (payload, "entryType"), "measure") ||
      !bd_slice_has_prefix (bd_json_path_find (payload, "name"), "\""))
    return;

  g_autofree char *name = bd_json_path_dup_string (payload, "name");

  if (name != NULL && *name != '\0')
    marker->name = bd_builder_add_string (builder, name);
  marker->flags = (marker->flags & ~BD_MARKER_INSTANT) | BD_MARKER_MEASURE;
}

void
bd_firefox_convert_markers (BdFirefoxConversion *self, BdFirefoxThread *thread)
{
  const BdIndexColumn *strings =
      thread->tables.has_strings ? &thread->tables.strings : &self->process->shared.strings;
  const BdIndexColumn *categories = self->stacks->frames.categories;
  BdStringId user_timing = bd_builder_add_string (self->builder, "UserTiming");
  BdMarker *markers = thread->markers.items;

  self->n_untimed_rows += thread->n_untimed_markers;
  if (thread->markers.len == 0)
    return;

  for (BdMarker *marker = markers; marker < markers + thread->markers.len; marker++)
    {
      marker->start_ns += self->shift_ns;
      marker->end_ns += self->shift_ns;
      marker->name = bd_cell_get_or_zero (strings, marker->name);
      marker->category = bd_cell_get_or_zero (categories, marker->category);
      marker->stack = bd_firefox_stacks_get (self->stacks, marker->stack, &self->n_dangling_stacks);
      if (G_UNLIKELY (marker->type == user_timing))
        name_measure (self->builder, marker);
    }

  if (thread->payload_shift_ns != self->shift_ns)
    shift_payloads (self, thread, self->shift_ns - thread->payload_shift_ns);
  if (self->meta->is_from_gecko && !bd_allocator_failed (self->allocator))
    bd_firefox_drop_capture_frame (self->builder, &markers->stack, sizeof *markers,
                                   thread->markers.len);

  bd_firefox_move_column (&thread->track->markers, &thread->markers);
}

static gboolean
is_string_index (BdSlice type, BdSlice field, gboolean text_is_indexed)
{
  BdSlice format = bd_json_path_get_text (field, "format");
  BdSlice key = bd_json_path_get_text (field, "key");

  if (bd_slice_is (format, "unique-string") || bd_slice_has_suffix (format, "flow-id"))
    return TRUE;

  return text_is_indexed && ((bd_slice_is (type, "Text") && bd_slice_is (key, "name")) ||
                             (bd_slice_is (type, "Log") && bd_slice_is (key, "message")));
}

static void
add_fields (BdBuilder *builder, BdSlice schema, BdStringId type, gboolean text_is_indexed)
{
  BdSlice fields = bd_json_path_find (schema, "fields");
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input, fields.len > 0 ? fields : bd_json_path_find (schema, "data"));
  bd_json_init (&json, &input);
  if (bd_json_peek (&json) != BD_JSON_ARRAY || !bd_json_enter_array (&json))
    return;

  while (bd_json_next_element (&json))
    {
      BdSlice text = bd_json_read_raw (&json);
      BdMarkerField field = { .type = type, .key = bd_firefox_add_member (builder, text, "key") };

      /* An entry without a key is a fixed remark. */
      if (field.key == 0)
        continue;

      field.label = bd_firefox_add_member (builder, text, "label");
      field.format = bd_firefox_add_member (builder, text, "format");
      field.is_string_index =
          is_string_index (bd_json_path_get_text (schema, "name"), text, text_is_indexed);
      bd_builder_add_marker_field (builder, &field);
    }
}

void
bd_firefox_convert_marker_schemas (BdFirefoxConversion *self)
{
  const BdIndexColumn *definitions = &self->meta->marker_schemas;
  gboolean text_is_indexed =
      self->is_raw && self->meta->version >= FIRST_RAW_VERSION_WITH_INDEXED_TEXT;

  for (guint32 i = 0; i < definitions->len; i++)
    {
      BdSlice text = bd_builder_get_payload (self->builder, definitions->items[i]);
      BdMarkerSchema schema = { bd_firefox_add_member (self->builder, text, "name"),
                                definitions->items[i] };

      if (schema.type != 0 && bd_builder_add_marker_schema (self->builder, &schema))
        add_fields (self->builder, text, schema.type, text_is_indexed);
    }
}
