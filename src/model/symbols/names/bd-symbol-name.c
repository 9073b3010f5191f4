#include "symbols/names/bd-symbol-name.h"

#include "symbols/names/bd-cpp-name.h"
#include "symbols/names/bd-demangle.h"
#include "symbols/names/bd-jit-name.h"
#include "symbols/names/bd-jvm-name.h"
#include "symbols/names/bd-linker-name.h"

static BdSlice
make_bare (BdSlice symbol, BdCppDoubt doubt)
{
  BdSlice name = bd_linker_name_strip_offset (bd_slice_trim (symbol));
  BdJitName parts;

  if (bd_jit_name_is_regexp (name))
    return name;
  if (bd_jit_name_split_dotnet (name, &parts))
    return parts.name;

  name = bd_linker_name_strip_suffixes (name);
  if (bd_drop_rust_hash (&name) || bd_jvm_name_drop_signature (&name))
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
