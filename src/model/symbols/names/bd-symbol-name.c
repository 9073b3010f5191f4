#include "symbols/names/bd-symbol-name.h"

#include "symbols/names/bd-cpp-name.h"
#include "symbols/names/bd-dotnet-name.h"
#include "symbols/names/bd-jvm-name.h"
#include "symbols/names/bd-linker-name.h"
#include "symbols/names/bd-rust-name.h"
#include "symbols/names/bd-script-name.h"

static const BdJitName no_parts = {
  .name = BD_SLICE_LITERAL (""),
  .file = BD_SLICE_LITERAL (""),
  .library = BD_SLICE_LITERAL (""),
  .tier = BD_SLICE_LITERAL (""),
};

BdSlice
bd_symbol_name_strip_offset (BdSlice symbol)
{
  return bd_linker_name_strip_offset (symbol);
}

static BdSlice
make_bare (BdSlice symbol, BdCppDoubt doubt)
{
  BdSlice name = bd_linker_name_strip_offset (bd_slice_trim (symbol));
  BdJitName parts = no_parts;

  if (bd_script_name_is_regexp (name))
    return name;
  if (bd_dotnet_name_split (name, &parts))
    return parts.name;

  name = bd_linker_name_strip_suffixes (name);
  if (bd_rust_name_drop_hash (&name) || bd_jvm_name_drop_signature (&name))
    return name;

  return bd_cpp_name_make_bare (name, doubt);
}

BdSlice
bd_symbol_name_make_bare (BdSlice symbol)
{
  return make_bare (symbol, BD_CPP_DOUBT_KEEPS);
}

BdSlice
bd_symbol_name_make_native_bare (BdSlice symbol)
{
  return make_bare (symbol, BD_CPP_DOUBT_TRIMS);
}

gboolean
bd_symbol_name_split_jit (BdSlice symbol, BdJitName *parts)
{
  static gboolean (*const rules[]) (BdSlice, BdJitName *) = {
    bd_script_name_split_v8,
    bd_script_name_split_spidermonkey,
    bd_script_name_split_cpython,
    bd_dotnet_name_split,
  };

  symbol = bd_linker_name_strip_offset (symbol);
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      *parts = no_parts;
      if (rules[i](symbol, parts))
        return TRUE;
    }

  return FALSE;
}
