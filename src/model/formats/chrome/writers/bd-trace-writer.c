#include "formats/chrome/writers/bd-trace-writer.h"

#include "formats/chrome/bd-trace-reader.h"
#include "formats/common/bd-dotnet-leaves.h"
#include "io/json/bd-json-path.h"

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

/* The habits of `dotnet-trace --format Chromium`, which writes sampled stacks as spans. */

static gboolean
dotnet_watches (BdSlice category, BdSlice name)
{
  return bd_slice_is (category, "sampleEvent") &&
         bd_dotnet_leaf_from_name (name) != BD_DOTNET_LEAF_NONE;
}

static char
dotnet_amend (BdTraceReader *reader, const BdTraceEvent *event, char phase)
{
  return phase == 'B' || phase == 'E' ? BD_PHASE_LEFT_OUT : phase;
}

static const BdTraceWriter dotnet_writer = { .watches = dotnet_watches, .amend = dotnet_amend };

/* The habits of py-spy. They come from the output of `py-spy record --format chrometrace`. */

static gboolean
py_spy_is_sign (BdSlice category, BdSlice name)
{
  return bd_slice_is (category, "py-spy");
}

static void
set_file (BdBuilder *builder, const char *file, BdFunction *function)
{
  function->file = bd_builder_add_string (builder, file);
}

/* A name is bare, so only its file tells one `<module>` or `__init__` from another. */
static void
py_spy_finish (BdTraceReader *reader)
{
  bd_span_details_apply (reader->builder, (const char *const[]){ "filename", NULL }, set_file);
}

static const BdTraceWriter py_spy_writer = { .is_sign = py_spy_is_sign, .finish = py_spy_finish };

/* The habits of PyTorch's profiler. They come from the traces that its library, Kineto, writes. */

static gboolean
pytorch_watches (BdSlice category, BdSlice name)
{
  return bd_slice_is (category, "Trace");
}

/* A span in a made-up process says when the profiler was on. It is no work. */
static char
pytorch_amend (BdTraceReader *reader, const BdTraceEvent *event, char phase)
{
  BdSlice pid = bd_trace_event_get_text (event, BD_FIELD_PID);
  BdSlice name = bd_trace_event_get_text (event, BD_FIELD_NAME);
  gboolean is_session = bd_slice_is (pid, "Spans") || bd_slice_is (pid, "Traces") ||
                        bd_slice_has_prefix (name, "PyTorch Profiler (");

  if (phase != 'X' || !is_session)
    return phase;

  gint64 start_ns = bd_trace_event_get_time (event, BD_FIELD_TIME, 0);
  gint64 duration_ns = bd_trace_event_get_time (event, BD_FIELD_DURATION, 0);

  bd_builder_include_time (reader->builder, start_ns);
  if (duration_ns > 0 && duration_ns < BD_TIME_LIMIT - start_ns)
    bd_builder_include_time (reader->builder, start_ns + duration_ns);

  return BD_PHASE_LEFT_OUT;
}

static const BdTraceWriter pytorch_writer = { .watches = pytorch_watches, .amend = pytorch_amend };

/* The habits of the TypeScript compiler. They come from the output of `tsc --generateTrace`. */

static gboolean
typescript_is_sign (BdSlice category, BdSlice name)
{
  return bd_slice_is (name, "createSourceFile") || bd_slice_is (name, "bindSourceFile") ||
         bd_slice_is (name, "checkSourceFile");
}

/* Each phase has its own key for the file that it works on. */
static void
typescript_finish (BdTraceReader *reader)
{
  static const char *const keys[] = {
    "path", "fileName", "containingFileName", "configFilePath", "jsFilePath", "declarationFilePath",
    NULL,
  };

  bd_span_details_apply (reader->builder, keys, bd_span_details_set_subject);
}

static const BdTraceWriter typescript_writer = { .is_sign = typescript_is_sign,
                                                 .finish = typescript_finish };

static const BdTraceWriter *const writers[] = {
  &bd_chromium_trace_writer, &dotnet_writer,     &bd_llvm_trace_writer,     &py_spy_writer,
  &pytorch_writer,           &typescript_writer, &bd_script_rundown_writer,
};

const BdTraceWriter *
bd_trace_writers_find_watcher (BdSlice category, BdSlice name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    if (writers[i]->watches != NULL && writers[i]->watches (category, name))
      return writers[i];

  return NULL;
}

static gboolean
has_left_a_sign (const BdTraceWriter *writer, const BdTraceReader *reader)
{
  for (guint32 i = 0; i < reader->labels.len; i++)
    {
      const BdTraceLabel *label = &reader->labels.items[i];

      if (label->watcher == writer && label->is_claimed)
        return TRUE;
      if (writer->is_sign (bd_builder_get_string (reader->builder, label->categories),
                           bd_builder_get_string (reader->builder, label->name)))
        return TRUE;
    }

  return FALSE;
}

void
bd_trace_writers_finish (BdTraceReader *reader)
{
  for (gsize i = 0; i < G_N_ELEMENTS (writers) && !bd_allocator_failed (reader->allocator); i++)
    if (writers[i]->is_sign != NULL && has_left_a_sign (writers[i], reader))
      writers[i]->finish (reader);
}
