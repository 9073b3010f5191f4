#include "formats/common/bd-native-frame.h"

#include "symbols/names/bd-demangle.h"
#include "symbols/names/bd-symbol-name.h"

/* NAME_MAX: no real file has a longer name. */
#define MAX_NAME_BYTES 255

static BdSlice
get_base_name (BdSlice path)
{
  const char *start = bd_slice_end (path);
  const char *limit = start - MIN (path.len, MAX_NAME_BYTES);

  while (start > limit && start[-1] != '/' && start[-1] != '\\')
    start--;

  return bd_slice_between (start, bd_slice_end (path));
}

static BdLibraryIndex
add_library (BdBuilder *builder, BdSlice path, BdSlice build_id, BdStringId evidence)
{
  BdLibrary library = { .name = bd_builder_add_slice (builder, get_base_name (path)) };

  if (library.name == 0)
    return 0;

  library.path = bd_builder_add_slice (builder, path);
  library.build_id = bd_builder_add_slice (builder, build_id);
  library.evidence = evidence;
  return bd_builder_add_library (builder, &library);
}

BdLibraryIndex
bd_native_frame_add_library (BdBuilder *builder, BdSlice path, BdSlice build_id)
{
  return add_library (builder, path, build_id, 0);
}

BdLibraryIndex
bd_native_frame_add_unidentified_library (BdBuilder *builder, BdSlice path, BdStringId evidence)
{
  return add_library (builder, path, BD_SLICE_EMPTY, evidence);
}

BdStringId
bd_native_frame_add_name (BdBuilder *builder, BdSlice symbol)
{
  g_autofree char *demangled = bd_demangle (symbol);

  return bd_builder_add_slice (builder,
                               bd_symbol_name_make_native_bare (
                                   demangled != NULL ? bd_slice_from_string (demangled) : symbol));
}

BdFrame
bd_native_frame_describe_address (BdBuilder *builder,
                                  BdLibraryIndex library,
                                  BdSlice library_path,
                                  guint64 address,
                                  BdAddressKind kind)
{
  BdSlice base = library != 0 ? get_base_name (library_path) : bd_slice_from_string ("unknown");
  g_autofree char *name = bd_slice_has_prefix (base, "[")
                              ? bd_slice_dup (base)
                              : g_strdup_printf ("[%.*s]", (int) base.len, base.data);
  BdFunction function = {
    .name = bd_builder_add_string (builder, name),
    .library = library,
    .flags = BD_FUNCTION_UNRESOLVED,
  };

  return (BdFrame){ address, kind, .function = bd_builder_add_function (builder, &function) };
}

BdStackIndex
bd_native_frame_ensure_stack (BdBuilder *builder, BdStackIndex stack)
{
  if (stack != BD_NONE)
    return stack;

  BdFunction function = { .name = bd_builder_add_string (builder, "(no stack)") };

  return bd_builder_add_stack (builder, BD_NONE,
                               bd_builder_add_plain_frame (builder, &function, 0));
}
