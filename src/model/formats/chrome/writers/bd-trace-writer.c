#include "formats/chrome/writers/bd-trace-writer.h"

#include "formats/chrome/bd-trace-reader.h"

static const BdTraceWriter *const writers[] = {
  &bd_chromium_trace_writer, &bd_dotnet_trace_writer,  &bd_llvm_trace_writer,
  &bd_py_spy_trace_writer,   &bd_pytorch_trace_writer, &bd_typescript_trace_writer,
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
  for (guint32 i = 0; i < reader->labels.labels.len; i++)
    {
      const BdTraceLabel *label = &reader->labels.labels.items[i];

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
