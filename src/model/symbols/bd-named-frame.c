#include "symbols/bd-named-frame.h"

#include "text/bd-demangle.h"
#include "text/bd-symbol-name.h"

static BdCategoryIndex
add_category (BdBuilder *builder, const char *name, BdRole role)
{
  return bd_builder_add_category (builder, bd_builder_add_string (builder, name), role);
}

/* The function has no library: a JIT map's name holds a process id, and differs in every run. */
static BdFrame
describe_jit_code (BdBuilder *builder, const BdJitName *parts)
{
  BdFunction function = {
    .line = parts->line,
    .column = parts->column,
    .flags = parts->is_js ? BD_FUNCTION_JS : 0,
  };
  BdFrame frame = { 0 };

  function.name = bd_builder_add_slice (builder, parts->name);
  function.file = bd_builder_add_slice (builder, parts->file);
  frame.function = bd_builder_add_function (builder, &function);
  frame.category = add_category (builder, parts->is_js ? "JavaScript" : "Script", BD_ROLE_SCRIPT);
  frame.tier = bd_builder_add_string (builder, parts->tier);

  return frame;
}

BdFrame
bd_named_frame_describe (BdBuilder *builder,
                         BdSlice symbol,
                         BdSlice file,
                         guint32 line,
                         BdLibraryIndex library)
{
  BdJitName parts;

  if (bd_symbol_name_split_jit (symbol, &parts))
    return describe_jit_code (builder, &parts);

  g_autofree char *demangled = bd_demangle (symbol);
  BdFunction function = { .library = library, .line = line };

  if (demangled != NULL)
    symbol = bd_slice_from_string (demangled);

  function.name = bd_builder_add_slice (builder, bd_symbol_name_make_bare (symbol));
  function.file = bd_builder_add_slice (builder, file);
  return (BdFrame){ .function = bd_builder_add_function (builder, &function) };
}
