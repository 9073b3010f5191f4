#pragma once

#include "analysis/calls/bd-function-table.h"
#include "paint/bd-palette.h"

/* The legend that says what a view's colours mean. */

/* One entry of a legend. */
typedef struct
{
  BdColor fill;
  char *name; /* plain text */
} BdColorKey;

/* Returns an empty array of BdColorKey that owns the names. */
GArray *bd_color_keys_new (void);

/* Returns the most prominent colours of @breakdown, whose @functions are by self cost. */
GArray *bd_color_keys_list (const BdBreakdown *breakdown,
                            const BdFunctionTable *functions,
                            BdColorBy color_by,
                            const BdPalette *palette);
