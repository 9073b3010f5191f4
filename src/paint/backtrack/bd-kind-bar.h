#pragma once

#include "paint/bd-palette.h"
#include "paint/bd-text-cache.h"
#include "profile/bd-causal-graph.h"

/* The bar that splits a critical path into running, queueing, the network and its other kinds of
 * time.
 */

/* A fill that can carry a label. It is a table look-up. */
BdColor bd_segment_kind_get_color (BdSegmentKind kind, const BdPalette *palette);

/* A path's time as one bar, stacked by kind. Its fields are borrowed. */
typedef struct
{
  const BdPalette *palette;
  BdTextCache *labels;
  const gint64 *by_kind_ns; /* BD_N_SEGMENT_KINDS of them */
  gint64 scale_ns;          /* what the full width stands for; 0 for their sum */
} BdKindBar;

/* Each part is named where there is room. It paints no background. */
void bd_kind_bar_paint (const BdKindBar *self, cairo_t *cr, cairo_rectangle_int_t area);
