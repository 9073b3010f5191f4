#include "formats/speedscope/bd-speedscope-writers.h"

#include "formats/bd-dotnet-leaves.h"

BdSpeedscopeMeaning
bd_speedscope_writers_interpret (const BdSpeedscopeDocument *document,
                                 const BdSpeedscopeFrame *frame,
                                 BdBuilder *builder)
{
  BdFunction function = { frame->name, frame->file, .column = frame->column };
  BdFrame row = { 0 };
  BdSlice name = bd_builder_get_string (builder, frame->name);
  BdDotnetLeaf leaf = frame->file == 0 ? bd_dotnet_leaf_from_name (name) : BD_DOTNET_LEAF_NONE;
  gboolean is_pyinstrument =
      bd_slice_has_prefix (bd_builder_get_string (builder, document->exporter), "pyinstrument");

  /* pyinstrument gives a function's own time as a child, if the function has other children. */
  gboolean is_pyinstrument_self = is_pyinstrument && bd_slice_is (name, "[self]");

  /* JavaScript tools and Backdraft give the line and the column of the definition. pyinstrument
   * gives only its line. py-spy and rbspy give the line being executed, and no column.
   */
  if (frame->has_column || is_pyinstrument)
    function.line = frame->line;
  else
    row.line = frame->line;

  row.function = bd_builder_add_function (builder, &function);
  return (BdSpeedscopeMeaning){
    .frame = bd_builder_add_frame (builder, &row),
    .is_self_time = leaf != BD_DOTNET_LEAF_NONE || is_pyinstrument_self,
    .is_cpu_time = leaf == BD_DOTNET_LEAF_MANAGED,
  };
}
