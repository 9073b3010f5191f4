#pragma once

#include "analysis/calls/bd-function-table.h"
#include "paint/bd-palette.h"
#include "paint/bd-text-cache.h"

/* The legend that says what a view's colours mean. */

/* One entry of a legend. */
typedef struct
{
  BdColor fill;
  char *name;  /* plain text */
  char *value; /* NULL, or a figure that follows the name */

  /* Optional. Paints over the fill. */
  void (*paint_pattern) (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area);
} BdColorKey;

/* Returns an empty array of BdColorKey that owns the texts. */
GArray *bd_color_keys_new (void);

/* Returns the most prominent colours of @breakdown, whose @functions are by self cost. */
GArray *bd_color_keys_list (const BdBreakdown *breakdown,
                            const BdFunctionTable *functions,
                            BdColorBy color_by,
                            const BdPalette *palette);

/* Paints @keys in as many lines as the width of @room calls for, and returns their height. A NULL
 * @cr only measures.
 */
int bd_color_keys_paint (const GArray *keys,
                         cairo_t *cr,
                         const BdPalette *palette,
                         BdTextCache *labels,
                         cairo_rectangle_int_t room);
