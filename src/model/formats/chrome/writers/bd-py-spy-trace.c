/* The habits of py-spy. They come from the output of `py-spy record --format chrometrace`. */

#include "formats/chrome/bd-trace-reader.h"
#include "formats/chrome/writers/bd-span-details.h"

static gboolean
is_sign (BdSlice category, BdSlice name)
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
finish (BdTraceReader *reader)
{
  bd_span_details_apply (reader->builder, (const char *const[]){ "filename", NULL }, set_file);
}

const BdTraceWriter bd_py_spy_trace_writer = { .is_sign = is_sign, .finish = finish };
