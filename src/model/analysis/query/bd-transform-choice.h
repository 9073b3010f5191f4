#pragma once

#include "analysis/query/bd-query.h"

/* Finds the function, call path or pattern that a transform is to apply to. */

/* Turns what a user typed into a transform that can follow those of @query. A function is its
 * exact name, which stands for all functions of that name; a node is names joined by semicolons.
 * What the profile does not have is a BD_ERROR_BAD_QUERY that lists what comes close.
 */
BdTransform *bd_choose_transform (const BdProfile *profile,
                                  const BdQuery *query,
                                  BdTransformKind kind,
                                  const char *text,
                                  GError **error);

/* "Focus: parse", as plain text. Free it with g_free(). */
char *bd_transform_describe (const BdTransform *self, const BdProfile *profile);
