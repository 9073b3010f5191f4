#pragma once

#include "analysis/calls/bd-flame-layout.h"
#include "analysis/query/bd-search.h"
#include "paint/bd-palette.h"
#include "paint/bd-text-cache.h"

/* Paints a flame graph with cairo, for the window and for image files alike. */

/* How one node looks. The strings are borrowed until the next node is styled. */
typedef struct
{
  BdColor fill;
  const char *label;
  const char *note; /* drawn at the right where there is room; NULL for the node's cost */
} BdFlameStyle;

/* Changes @style, which holds the usual look of @node. */
typedef void (*BdFlameStyleFunc) (BdCallTree *tree,
                                  BdNodeIndex node,
                                  const BdPalette *palette,
                                  BdFlameStyle *style,
                                  gpointer user_data);

/* All that decides a flame graph's look, borrowed. */
typedef struct
{
  BdCallTree *tree;
  const BdPalette *palette;
  BdTextCache *labels;
  BdColorBy color_by;
  const BdSearch *search;      /* may be NULL */
  BdFlameStyleFunc style_func; /* may be NULL */
  gpointer style_data;
} BdFlamePainter;

/* Paints the whole view of @layout, background included, on any kind of surface. */
void bd_flame_painter_paint (const BdFlamePainter *self, cairo_t *cr, const BdFlameLayout *layout);
