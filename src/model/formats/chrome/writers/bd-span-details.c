#include "formats/chrome/writers/bd-span-details.h"

#include "io/json/bd-json-path.h"
#include "profile/bd-builder-cancel.h"

void
bd_span_details_set_subject (BdBuilder *builder, const char *detail, BdFunction *function)
{
  function->file = bd_builder_add_string (builder, detail);
  function->flags |= BD_FUNCTION_HAS_SUBJECT;
}

static void
apply_to_span (BdBuilder *builder, const char *const *keys, BdDetailFunc func, BdRawSpan *span)
{
  BdSlice args = bd_builder_get_payload (builder, span->payload);
  g_autofree char *detail = NULL;

  for (const char *const *key = keys; *key != NULL && detail == NULL; key++)
    detail = bd_json_path_dup_string (args, *key);

  if (detail == NULL || *detail == '\0')
    return;

  BdFrame frame = bd_builder_get_frame (builder, span->frame);
  BdFunction function = bd_builder_get_function (builder, frame.function);

  func (builder, detail, &function);
  span->frame = bd_builder_add_plain_frame (builder, &function, frame.category);
}

void
bd_span_details_apply (BdBuilder *builder, const char *const *keys, BdDetailFunc func)
{
  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
    {
      BdRawSpans *spans = &bd_builder_get_track (builder, t)->spans;

      for (guint32 i = 0; i < spans->len && !bd_builder_should_stop (builder); i++)
        if (spans->items[i].payload != 0)
          apply_to_span (builder, keys, func, &spans->items[i]);
    }
}
