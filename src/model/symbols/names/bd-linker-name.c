#include "symbols/names/bd-linker-name.h"

#include "symbols/names/bd-name-syntax.h"

gboolean
bd_linker_name_is_library (BdSlice text)
{
  return bd_slice_has_suffix (text, ".so") || bd_slice_find (text, ".so.") != NULL ||
         bd_slice_has_suffix (text, ".dll") || bd_slice_has_suffix (text, ".exe") ||
         bd_slice_has_suffix (text, ".dylib");
}

BdSlice
bd_linker_name_strip_offset (BdSlice symbol)
{
  BdSlice rest = symbol;

  bd_name_drop_hex (&rest, "/0x", 1);
  if (bd_name_drop_hex (&rest, "+0x", 1) || bd_name_drop_hex (&rest, " + 0x", 1))
    return bd_linker_name_is_library (rest) ? symbol : rest;

  return symbol;
}

/* `memcpy@@GLIBC_2.14` and `memcpy@GLIBC_2.2.5` are memcpy, but `memcpy@plt` is code of its own,
 * and `worker@Node_1` is a label.
 */
static BdSlice
strip_version (BdSlice symbol)
{
  const char *at = memrchr (symbol.data, '@', symbol.len);

  if (at == NULL || at == symbol.data)
    return symbol;

  BdSlice name = bd_slice_between (symbol.data, at);
  BdSlice rest = bd_slice_between (at + 1, bd_slice_end (symbol));
  BdSlice version = bd_name_take_word (&rest, ".");

  if (rest.len > 0 || version.len == 0 || !g_ascii_isupper (version.data[0]))
    return symbol;

  gboolean is_default_version = bd_name_drop_suffix (&name, "@");
  gboolean is_numbered = bd_name_has_char (version, '_') && bd_name_has_char (version, '.');

  return is_default_version || is_numbered || bd_slice_has_suffix (version, "_PRIVATE") ? name
                                                                                        : symbol;
}

/* GNU's demangler writes ` [clone .cold]`, and LLVM's ` (.cold)`. */
static gboolean
drop_demangled_clone_suffix (BdSlice *text)
{
  BdSlice rest = *text;
  BdSlice inside;
  gboolean is_clone = bd_name_drop_group (&rest, '[', ']', &inside)
                          ? bd_slice_has_prefix (inside, "clone .")
                          : bd_name_drop_group (&rest, '(', ')', &inside) && inside.len > 1 &&
                                inside.data[0] == '.' && bd_name_is_word_char (inside.data[1]);

  if (!is_clone || !bd_name_drop_suffix (&rest, " "))
    return FALSE;

  *text = rest;
  return TRUE;
}

static gboolean
drop_clone_suffix (BdSlice *text)
{
  static const char *const numbered[] = {
    ".__uniq.", ".clone.",    ".cold.", ".constprop.",   ".isra.",
    ".llvm.",   ".lto_priv.", ".part.", ".specialized.",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (numbered); i++)
    if (bd_name_drop_decimal (text, numbered[i]))
      return TRUE;

  return bd_name_drop_suffix (text, ".cold") || bd_name_drop_suffix (text, ".localalias") ||
         drop_demangled_clone_suffix (text);
}

/* Only C, C++ and Rust have such marks. Where dots separate scopes, as in Go's `net/weather.cold`,
 * the last part is a name.
 */
static gboolean
can_be_cloned (BdSlice name)
{
  BdSlice rest = name;

  bd_name_take_word (&rest, "");
  if (rest.len == 0 || bd_slice_find (name, "::") != NULL)
    return TRUE;

  return rest.data[0] != '.' && rest.data[0] != '/' &&
         (bd_name_has_char (rest, '(') || bd_name_has_char (rest, '<'));
}

BdSlice
bd_linker_name_strip_suffixes (BdSlice symbol)
{
  BdSlice versionless = strip_version (symbol);
  BdSlice name = versionless;

  if (!bd_name_has_char (name, '.'))
    return name;

  while (drop_clone_suffix (&name))
    continue;

  return name.len < versionless.len && can_be_cloned (name) ? name : versionless;
}
