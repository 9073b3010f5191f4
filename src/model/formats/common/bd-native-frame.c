#include "config.h"

#include "formats/common/bd-native-frame.h"

#include <glib/gi18n.h>

#include "base/bd-tokens.h"
#include "symbols/bd-named-frame.h"
#include "symbols/jit/bd-runtime-code.h"
#include "symbols/names/bd-demangle.h"
#include "symbols/names/bd-jvm-name.h"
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

BdLibraryIndex
bd_native_frame_add_library_with_evidence (BdBuilder *builder,
                                           BdSlice path,
                                           BdSlice build_id,
                                           BdStringId evidence)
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
  return bd_native_frame_add_library_with_evidence (builder, path, build_id, 0);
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
bd_native_frame_add_placeholder (BdBuilder *builder, const char *name)
{
  BdFunction function = { .name = bd_builder_add_string (builder, name) };

  return bd_builder_add_stack (builder, BD_NONE,
                               bd_builder_add_plain_frame (builder, &function, 0));
}

BdStackIndex
bd_native_frame_ensure_stack (BdBuilder *builder, BdStackIndex stack)
{
  return stack != BD_NONE ? stack : bd_native_frame_add_placeholder (builder, "(no stack)");
}

BdCategoryIndex
bd_symbol_frame_add_kernel_category (BdBuilder *builder)
{
  return bd_builder_add_category (builder, bd_builder_add_string (builder, "Kernel"),
                                  BD_ROLE_KERNEL);
}

BdFrame
bd_symbol_frame_describe (BdBuilder *builder,
                          BdSlice symbol,
                          BdLibraryIndex library,
                          gboolean is_kernel)
{
  BdFrame frame = bd_named_frame_describe (builder, symbol, BD_SLICE_EMPTY, 0, library);

  if (is_kernel && frame.category == 0)
    frame.category = bd_symbol_frame_add_kernel_category (builder);

  return frame;
}

void
bd_symbol_frame_add_all (BdBuilder *builder,
                         BdSlice symbol,
                         const BdSymbolSite *site,
                         BdIndexColumn *frames)
{
  guint32 n_frames = bd_jvm_name_count_inlined (symbol);

  for (guint32 i = 0; i < n_frames; i++)
    {
      BdFrame frame =
          bd_symbol_frame_describe (builder, bd_jvm_name_take_inlined (&symbol, n_frames - i),
                                    site->library, site->is_kernel);

      frame.inline_depth = site->inline_depth + i;
      bd_column_append (bd_builder_get_allocator (builder), frames,
                        bd_builder_add_frame (builder, &frame));
    }
}

gboolean
bd_symbol_frame_is_jit_module (BdSlice path)
{
  BdSlice name = bd_tokens_get_base_name (path);

  return (bd_slice_has_prefix (name, "perf-") && bd_slice_has_suffix (name, ".map")) ||
         (bd_slice_has_prefix (name, "jitted-") && bd_slice_has_suffix (name, ".so"));
}

BdLibraryIndex
bd_symbol_frame_add_module (BdBuilder *builder, BdSlice path)
{
  BdSlice name = bd_tokens_get_base_name (path);

  /* These files are named after the process, and would keep two runs from matching. */
  if (bd_symbol_frame_is_jit_module (path))
    return bd_builder_add_library (
        builder, &(BdLibrary){ .name = bd_builder_add_string (builder, BD_JIT_LIBRARY_NAME) });
  if (bd_slice_is (name, "[unknown]") || bd_slice_is (name, "unknown"))
    return 0;

  return bd_native_frame_add_library (builder, path, BD_SLICE_EMPTY);
}

#define UNCHECKED_FRAMES 1000000
#define MAX_FRAMES_PER_BYTE 16

gboolean
bd_inline_budget_spend (BdInlineBudget *self, BdInput *input, guint32 n_frames)
{
  self->n_frames += n_frames;
  if (self->n_frames <= UNCHECKED_FRAMES ||
      self->n_frames / MAX_FRAMES_PER_BYTE <= bd_input_get_offset (input))
    return TRUE;

  bd_input_fail (input, BD_ERROR_TOO_LARGE,
                 _ ("inlining expands the stacks to more than %d frames for each byte of the file"),
                 MAX_FRAMES_PER_BYTE);
  return FALSE;
}
