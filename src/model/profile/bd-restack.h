#pragma once

#include "profile/bd-builder.h"

/* Makes a profile that differs from another only in its stacks, as after symbolication or
 * labelling. All other columns are shared, and all indexes but those of stacks stay valid.
 */

/* Returns a builder that holds the strings, categories, libraries, functions, frames and warnings
 * of @base, and no stacks. Add to those tables only, then call bd_restack_finish().
 */
BdBuilder *bd_restack_begin (const BdProfile *base);

/* @stack_map gives the new stack for each of the base's. Fails only when memory ran out. */
BdProfile *bd_restack_finish (BdBuilder *builder, const BdStackIndex *stack_map, GError **error);
