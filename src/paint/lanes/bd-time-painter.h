#pragma once

#include "analysis/chart/bd-activity.h"
#include "analysis/chart/bd-time-axis.h"
#include "paint/bd-palette.h"
#include "paint/bd-text-cache.h"
#include "paint/lanes/bd-time-mark.h"

/* Paints the parts that views along a time axis share. Its fields are borrowed. */
typedef struct
{
  const BdPalette *palette;
  BdTextCache *labels;
  BdTimeAxis axis;
  int x; /* where the axis starts */
} BdTimePainter;

/* Each paints a band across the axis, from @y down, and no background. */
void bd_time_painter_paint_ruler (const BdTimePainter *self, cairo_t *cr, int y, int height);
void bd_time_painter_paint_grid (const BdTimePainter *self, cairo_t *cr, int y, int height);

/* A graph stacked by role. Any activity at all is at least one pixel high. */
void bd_time_painter_paint_activity (const BdTimePainter *self,
                                     cairo_t *cr,
                                     const BdActivity *activity,
                                     guint lane,
                                     int y,
                                     int height);

/* Paints those of @marks that belong to @track. They are sorted by bd_time_mark_compare(). Kinds
 * differ in shape as well as in colour.
 */
void bd_time_painter_paint_marks (const BdTimePainter *self,
                                  cairo_t *cr,
                                  const BdTimeMark *marks,
                                  guint n_marks,
                                  BdTrackIndex track,
                                  int y,
                                  int height);

/* Returns the nearest mark of a collection of @track at a point of a band, or NULL. @y counts from
 * the band's top.
 */
const BdTimeMark *bd_time_painter_pick_gc (const BdTimePainter *self,
                                           const BdTimeMark *marks,
                                           guint n_marks,
                                           BdTrackIndex track,
                                           double x,
                                           double y,
                                           int height);

/* For qsort(): by track, kind and start. */
int bd_time_mark_compare (const void *a, const void *b);
