#pragma once

#include "profile/bd-profile.h"

/* Tells a native program's own code from the system's. Every wait ends in the same few functions of
 * the C library and the kernel, so only the callers above them say what a thread was waiting for.
 */

static inline gboolean
bd_stack_is_in_kernel (const BdProfile *profile, BdStackIndex stack)
{
  return profile->categories[profile->stack_categories[stack]].role == BD_ROLE_KERNEL;
}

/* Returns the innermost caller of @leaf that is outside the kernel. A stack that lies wholly in the
 * kernel stays whole. @leaf may be BD_NONE.
 */
BdStackIndex bd_stack_skip_kernel (const BdProfile *profile, BdStackIndex leaf);

/* Whether @function has a name, and is no part of the kernel or of the C and C++ runtimes. */
gboolean bd_function_is_own (const BdProfile *profile, BdFunctionIndex function);
