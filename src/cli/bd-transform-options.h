#pragma once

#include "analysis/query/bd-query.h"

/* A transform as it was typed. */
typedef struct
{
  BdTransformKind kind;
  char *operand;
} BdTransformOption;

/* Appends a GOptionEntry for each kind of transform. They append BdTransformOptions, in the order
 * of the command line, to the array that the user data of their option group points to.
 */
void bd_transform_options_add_entries (GArray *entries);

/* Adds @options, which may be NULL, to @query. Fails for a name that @profile does not have. */
gboolean bd_transform_options_resolve (const GArray *options,
                                       const BdProfile *profile,
                                       BdQuery *query,
                                       GError **error);
