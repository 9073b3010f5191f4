#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/bd-preamble.h"
#include "formats/chrome/bd-trace-finders.h"
#include "formats/chrome/bd-trace-queue.h"
#include "formats/chrome/bd-trace-reader.h"

static BdMatch
sniff (const BdHead *head)
{
  if (head->json_opener == '{')
    {
      if (bd_head_has_key (head, "traceEvents"))
        return BD_MATCH_CERTAIN;

      /* DevTools can write megabytes of source maps before the events. */
      return bd_head_has_key (head, "stackFrames") || bd_head_has_key (head, "displayTimeUnit") ||
                     (bd_head_has_key (head, "metadata") && !head->is_whole_file)
                 ? BD_MATCH_POSSIBLE
                 : BD_MATCH_NO;
    }

  if (head->json_opener != '[')
    return BD_MATCH_NO;

  BdSlice list = bd_slice_trim (head->bytes);
  BdSlice first = bd_slice_trim (bd_slice_between (list.data + 1, bd_slice_end (list)));

  if (bd_slice_has_prefix (first, ","))
    first = bd_slice_trim (bd_slice_between (first.data + 1, bd_slice_end (first)));
  if (!bd_slice_has_prefix (first, "{"))
    return BD_MATCH_NO;
  if (bd_slice_find (first, "\"ph\"") != NULL)
    return BD_MATCH_CERTAIN;

  return head->is_whole_file ? BD_MATCH_NO : BD_MATCH_POSSIBLE;
}

static gboolean
add_event (const BdTraceEvent *event, gpointer reader)
{
  bd_trace_reader_add_event (reader, event);
  return !bd_trace_reader_failed (reader);
}

/* Returns FALSE if the input ends between two events. Writers that append as they go leave that. */
static gboolean
parse_events (BdTraceReader *reader, BdJson *json, BdAllocator *allocator)
{
  g_autoptr (BdTraceQueue) queue = bd_trace_queue_new (allocator, add_event, reader);
  g_auto (BdTraceEvent) event = { 0 };

  if (!bd_json_enter_array (json))
    return TRUE;

  while (bd_json_peek (json) != BD_JSON_END)
    {
      if (!bd_json_next_element (json))
        return TRUE;

      BdJsonKind kind = bd_json_peek (json);

      /* Writers that put a comma before or after every event leave an empty place in the list. */
      if (kind == BD_JSON_END ||
          (kind == BD_JSON_OTHER && (*json->input->pos == ']' || *json->input->pos == ',')))
        continue;
      if (bd_trace_event_read (&event, json, allocator) && !bd_trace_queue_push (queue, &event))
        return TRUE;
    }

  return bd_json_failed (json);
}

/* The builder is lent to the queue's thread meanwhile, so the parser has an allocator of its own.
 */
static gboolean
read_events (BdTraceReader *reader, BdJson *json)
{
  g_auto (BdAllocator) allocator = { 0 };
  GError *const *sink_error = bd_input_swap_sink_error (json->input, &allocator.error);
  gboolean is_closed = parse_events (reader, json, &allocator);

  bd_input_swap_sink_error (json->input, sink_error);
  if (bd_allocator_failed (&allocator))
    bd_allocator_fail (reader->allocator, allocator.error->message);

  /* The parser runs ahead, so any failure of its own lies later in the file. */
  if (bd_trace_reader_failed (reader))
    {
      g_clear_error (&json->input->error);
      bd_input_take_error (json->input, bd_trace_reader_dup_error (reader));
    }

  return is_closed;
}

static void
read_samples (BdTraceReader *reader, BdJson *json)
{
  g_auto (BdTraceEvent) event = { 0 };

  if (bd_json_enter_array (json))
    while (bd_json_next_element (json))
      if (bd_trace_event_read (&event, json, reader->allocator))
        bd_trace_reader_add_sample (reader, &event);
}

static void
read_metadata (BdJson *json, BdBuilder *builder)
{
  BdSlice key;

  if (!bd_json_enter_object (json))
    return;

  while (bd_json_next_member (json, &key))
    if (bd_slice_is (key, "product-version") && bd_json_peek (json) == BD_JSON_STRING)
      bd_builder_set_product (builder, bd_builder_add_slice (builder, bd_json_read_string (json)));
    else
      bd_json_skip (json);
}

static void
skip_system_trace (BdJson *json, BdBuilder *builder)
{
  bd_input_prefetch (json->input, 2);
  if (!bd_slice_has_prefix (bd_input_get_window (json->input), "\"\""))
    bd_builder_warn (builder, BD_WARN_KERNEL_TRACE_LEFT_OUT);

  bd_json_skip (json);
}

static void
read_object_form (BdTraceReader *reader, BdJson *json)
{
  gboolean has_events = FALSE;
  BdSlice key;

  if (!bd_json_enter_object (json))
    return;

  while (bd_json_next_member (json, &key))
    if (bd_slice_is (key, "traceEvents"))
      {
        has_events = TRUE;
        read_events (reader, json);
      }
    else if (bd_slice_is (key, "samples"))
      {
        has_events = TRUE;
        read_samples (reader, json);
      }
    else if (bd_slice_is (key, "stackFrames"))
      bd_stack_samples_read_frames (&reader->stack_samples, json, reader->builder);
    else if (bd_slice_is (key, "metadata") && bd_json_peek (json) == BD_JSON_OBJECT)
      read_metadata (json, reader->builder);
    else if (bd_slice_is (key, "systemTraceEvents") && bd_json_peek (json) == BD_JSON_STRING)
      skip_system_trace (json, reader->builder);
    else
      bd_json_skip (json);

  if (!has_events)
    bd_input_fail (json->input, BD_ERROR_MALFORMED, _ ("there is no “traceEvents” list"));
}

static void
read_trace (BdInput *input, BdBuilder *builder)
{
  g_auto (BdJson) json;
  g_auto (BdTraceReader) reader;

  bd_json_init (&json, input);
  bd_trace_reader_init (&reader, builder);
  bd_builder_set_cause_finder (builder, bd_trace_find_causes);
  bd_builder_set_request_finder (builder, bd_trace_find_requests);
  bd_builder_set_jank_finder (builder, bd_trace_find_jank);
  bd_builder_set_gc_finder (builder, bd_v8_find_gcs);

  if (bd_json_peek (&json) == BD_JSON_OBJECT)
    read_object_form (&reader, &json);
  else if (!read_events (&reader, &json))
    bd_builder_warn (builder, BD_WARN_EVENT_LIST_NOT_CLOSED);

  bd_preamble_skip_below (&json, builder);
  if (!bd_input_failed (input) || g_error_matches (input->error, BD_ERROR, BD_ERROR_CUT_SHORT))
    bd_trace_reader_finish (&reader);
}

const BdImporter bd_chrome_trace_importer = {
  .id = "chrome-trace",
  .title = N_ ("Chrome trace"),
  .sniff = sniff,
  .read = read_trace,
};
