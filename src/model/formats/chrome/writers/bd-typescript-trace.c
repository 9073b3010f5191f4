/* The habits of the TypeScript compiler. They come from the output of `tsc --generateTrace`. */

#include "formats/chrome/bd-trace-reader.h"
#include "formats/chrome/writers/bd-span-details.h"

static gboolean
is_sign (BdSlice category, BdSlice name)
{
  return bd_slice_is (name, "createSourceFile") || bd_slice_is (name, "bindSourceFile") ||
         bd_slice_is (name, "checkSourceFile");
}

/* Each phase has its own key for the file that it works on. */
static void
finish (BdTraceReader *reader)
{
  static const char *const keys[] = {
    "path", "fileName", "containingFileName", "configFilePath", "jsFilePath", "declarationFilePath",
    NULL,
  };

  bd_span_details_apply (reader->builder, keys, bd_span_details_set_subject);
}

const BdTraceWriter bd_typescript_trace_writer = { .is_sign = is_sign, .finish = finish };
