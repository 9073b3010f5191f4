#include "symbols/bd-named-frame.h"

#include "symbols/names/bd-demangle.h"
#include "symbols/names/bd-jit-name.h"
#include "symbols/names/bd-symbol-name.h"

/* The JIT map is not the function's library: its name holds a process id, and differs in every run.
 */
BdFrame
bd_named_frame_describe_jit (BdBuilder *builder, const BdJitName *parts)
{
  static const char *const categories[] = {
    [BD_JIT_JAVASCRIPT] = "JavaScript",
    [BD_JIT_PYTHON] = "Script",
    [BD_JIT_DOTNET] = ".NET",
  };
  BdFunction function = {
    .line = parts->line,
    .column = parts->column,
    .flags = parts->language == BD_JIT_JAVASCRIPT ? BD_FUNCTION_JS : 0,
  };
  BdFrame frame = { 0 };

  if (parts->library.len > 0)
    function.library = bd_builder_add_library (
        builder, &(BdLibrary){ .name = bd_builder_add_slice (builder, parts->library) });

  function.name = bd_builder_add_slice (builder, parts->name);
  function.file = bd_builder_add_slice (builder, parts->file);
  frame.function = bd_builder_add_function (builder, &function);
  frame.category = bd_builder_add_category (
      builder, bd_builder_add_string (builder, categories[parts->language]), BD_ROLE_SCRIPT);
  frame.tier = bd_builder_add_slice (builder, parts->tier);

  return frame;
}

BdStringId
bd_named_frame_add_name (BdBuilder *builder, BdSlice symbol)
{
  g_autofree char *demangled = bd_demangle (symbol);

  if (demangled != NULL)
    symbol = bd_slice_from_string (demangled);

  return bd_builder_add_slice (builder, bd_symbol_name_make_bare (symbol));
}

BdFrame
bd_named_frame_describe (BdBuilder *builder,
                         BdSlice symbol,
                         BdSlice file,
                         guint32 line,
                         BdLibraryIndex library)
{
  BdJitName parts;

  if (bd_jit_name_split (symbol, &parts))
    return bd_named_frame_describe_jit (builder, &parts);

  BdFunction function = { .library = library, .line = line };

  function.name = bd_named_frame_add_name (builder, symbol);
  function.file = bd_builder_add_slice (builder, file);
  return (BdFrame){ .function = bd_builder_add_function (builder, &function) };
}
