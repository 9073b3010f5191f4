#include "base/bd-tokens.h"
#include "formats/chrome/bd-trace-reader.h"
#include "formats/v8/bd-v8-tree.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-handler-log.h"

/* Each FunctionCall names the function that the browser called, with its position. */

/* The calls of one function differ only in the id of their sample. */
static guint64
hash_call (BdSlice args)
{
  const char *found = strstr (args.data, "\"sampleTraceId\":");

  if (found == NULL)
    return bd_hash_bytes (args);

  BdSlice rest = bd_slice_between (found, bd_slice_end (args));
  guint64 hash = bd_hash_bytes (bd_slice_between (args.data, found));

  bd_tokens_take_until (&rest, ',');
  return bd_hash_mix (hash, bd_hash_bytes (rest));
}

/* Returns BD_NONE for a call of something that is no script. */
static BdStackIndex
add_stack (BdBuilder *builder, BdSlice args)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdV8CallFrame frame = { 0 };
  BdSlice key;

  bd_input_init_for_slice (&input, bd_json_path_find (args, "data"));
  bd_json_init (&json, &input);
  if (bd_json_enter_object (&json))
    while (bd_json_next_member (&json, &key))
      bd_v8_call_frame_read_member (&frame, &json, builder, key, 1);

  return frame.url != 0
             ? bd_builder_add_stack (builder, BD_NONE, bd_v8_call_frame_add (&frame, builder))
             : BD_NONE;
}

void
bd_chromium_trace_find_handlers (BdTraceReader *reader)
{
  BdBuilder *builder = reader->builder;
  BdStringId call = bd_builder_add_string (builder, "FunctionCall");
  BdHandlerLog *log = bd_side_tables_new (&bd_handler_log_type);
  g_auto (BdIdMap) stacks = { 0 };

  for (BdTrackIndex track = 0;
       track < bd_builder_get_n_tracks (builder) && !bd_builder_should_stop (builder); track++)
    {
      const BdRawSpans *spans = &bd_builder_get_track (builder, track)->spans;

      for (const BdRawSpan *span = spans->items; span < spans->items + spans->len; span++)
        {
          if (span->payload == 0 || span->end_ns == BD_TIME_NEVER ||
              bd_builder_get_function (builder,
                                       bd_builder_get_frame (builder, span->frame).function)
                      .name != call)
            continue;

          BdSlice args = bd_builder_get_payload (builder, span->payload);
          guint64 key = hash_call (args);
          BdStackIndex stack = bd_id_map_get (&stacks, 0, key);

          if (stack == BD_NONE && (stack = add_stack (builder, args)) == BD_NONE)
            continue;

          bd_id_map_set (&stacks, reader->allocator, 0, key, stack);
          bd_column_append (
              reader->allocator, &log->rows,
              (BdHandler){ { span->start_ns, MAX (span->start_ns, span->end_ns) }, track, stack });
        }
    }

  bd_builder_take_side_tables (builder, &log->side);
}
