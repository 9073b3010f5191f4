#include "formats/saved/bd-saved.h"

#include "io/json/bd-json-path.h"

/* Gives the string at @key of a payload, which lives until @json is cleared. */
static BdSlice
read_member (BdJson *json, BdInput *input, BdSlice payload, const char *key)
{
  bd_input_init_for_slice (input, bd_json_path_find (payload, key));
  bd_json_init (json, input);

  return bd_json_peek (json) == BD_JSON_STRING ? bd_json_read_string (json) : BD_SLICE_EMPTY;
}

/* Copies to @text, since adding to the builder moves its payloads. */
static BdSlice
copy_member (BdBuilder *builder, BdPayloadId payload, const char *key, BdByteColumn *text)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice value = read_member (&json, &input, bd_builder_get_payload (builder, payload), key);

  text->len = 0;
  bd_column_extend (bd_builder_get_allocator (builder), text, value.data, value.len);
  return text->len > 0 ? (BdSlice){ (const char *) text->items, text->len } : BD_SLICE_EMPTY;
}

void
bd_saved_restore_payloads (BdFirefoxThread *thread, BdBuilder *builder)
{
  BdStringId wrapper = bd_builder_add_string (builder, BD_SAVED_WRAPPER_TYPE);
  BdStringId major = bd_builder_add_string (builder, "GCMajor");
  BdStringId slice = bd_builder_add_string (builder, "GCSlice");
  BdByteColumn text = { 0 };

  for (guint32 i = 0; i < thread->markers.len; i++)
    {
      BdMarker *marker = &thread->markers.items[i];
      gboolean is_wrapped = marker->type == wrapper;

      if (!is_wrapped && marker->type != major && marker->type != slice)
        continue;

      if (is_wrapped)
        marker->type = bd_builder_add_slice (
            builder, copy_member (builder, marker->payload, BD_SAVED_TYPE_KEY, &text));

      BdSlice details = copy_member (builder, marker->payload, BD_SAVED_DETAILS_KEY, &text);

      /* A NUL would end the payload early. */
      if (memchr (details.data, '\0', details.len) == NULL && (is_wrapped || details.len > 0))
        marker->payload = bd_builder_add_payload (builder, details);
    }

  bd_column_clear (&text);
}
