#include "import/speedscope/bd-speedscope-writers.h"

/* JavaScript tools and Backdraft give the line and the column of the definition. pyinstrument gives
 * only its line. py-spy and rbspy give the line being executed, and no column.
 */
static gboolean
gives_definition (BdSlice exporter, const BdSpeedscopeFrame *frame)
{
  return frame->has_column || bd_slice_has_prefix (exporter, "pyinstrument");
}

BdSpeedscopeMeaning
bd_speedscope_writers_interpret (const BdSpeedscopeDocument *document,
                                 const BdSpeedscopeFrame *frame,
                                 BdBuilder *builder)
{
  BdFunction function = { frame->name, frame->file, .column = frame->column };
  BdFrame row = { 0 };

  if (gives_definition (bd_builder_get_string (builder, document->exporter), frame))
    function.line = frame->line;
  else
    row.line = frame->line;

  row.function = bd_builder_add_function (builder, &function);
  return (BdSpeedscopeMeaning){
    .frame = bd_builder_add_frame (builder, &row),
    .leaf = frame->file == 0
                ? bd_dotnet_leaf_from_name (bd_builder_get_string (builder, frame->name))
                : BD_DOTNET_LEAF_NONE,
  };
}
