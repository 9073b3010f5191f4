#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/bd-preamble.h"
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
read_metadata (BdTraceReader *reader, BdJson *json)
{
  BdBuilder *builder = reader->builder;
  BdSlice key;

  if (!bd_json_enter_object (json))
    return;

  while (bd_json_next_member (json, &key))
    if (bd_slice_is (key, "product-version") && bd_json_peek (json) == BD_JSON_STRING)
      bd_builder_set_product (builder, bd_builder_add_slice (builder, bd_json_read_string (json)));
    else if ((bd_slice_is (key, "sourceMaps") || bd_slice_is (key, "resources")) &&
             bd_json_peek (json) == BD_JSON_ARRAY)
      bd_trace_reader_read_scripts (reader, json);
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
        bd_trace_reader_read_events (reader, json);
      }
    else if (bd_slice_is (key, "samples"))
      {
        has_events = TRUE;
        read_samples (reader, json);
      }
    else if (bd_slice_is (key, "stackFrames"))
      bd_trace_reader_read_stack_frames (reader, json);
    else if (bd_slice_is (key, "metadata") && bd_json_peek (json) == BD_JSON_OBJECT)
      read_metadata (reader, json);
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
  g_auto (BdTraceReader) reader = { builder, bd_builder_get_allocator (builder) };

  bd_json_init (&json, input);
  bd_trace_reader_set_finders (&reader);

  if (bd_json_peek (&json) == BD_JSON_OBJECT)
    read_object_form (&reader, &json);
  else if (!bd_trace_reader_read_events (&reader, &json))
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
