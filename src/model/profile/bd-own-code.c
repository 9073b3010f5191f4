#include "profile/bd-own-code.h"

BdStackIndex
bd_stack_skip_kernel (const BdProfile *profile, BdStackIndex leaf)
{
  for (BdStackIndex stack = leaf; stack != BD_NONE; stack = profile->stack_parents[stack])
    if (!bd_stack_is_in_kernel (profile, stack))
      return stack;

  return leaf;
}

gboolean
bd_function_is_own (const BdProfile *profile, BdFunctionIndex function)
{
  static const char *const system_prefixes[] = {
    "[kernel",      "[vdso]",    "libc.so",  "libc-2",   "libpthread",
    "libstdc++.so", "libc++.so", "libgcc_s", "ld-linux", "ld-musl",
  };
  const char *library = bd_profile_get_function_library (profile, function);

  for (gsize i = 0; i < G_N_ELEMENTS (system_prefixes); i++)
    if (g_str_has_prefix (library, system_prefixes[i]))
      return FALSE;

  return !(profile->functions[function].flags & BD_FUNCTION_UNRESOLVED);
}
