#pragma once

#include "analysis/chart/bd-activity.h"
#include "analysis/chart/bd-peak-index.h"
#include "analysis/chart/bd-time-mark.h"
#include "paint/bd-palette.h"
#include "paint/bd-text-cache.h"

/* A time painter paints rulers, grids, activity, counters and marks along a time axis, on any kind
 * of surface. Its fields are borrowed, and lengths are pixels.
 */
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

/* Each pixel shows its peak. The scale takes in zero and the whole counter. */
void bd_time_painter_paint_counter (const BdTimePainter *self,
                                    cairo_t *cr,
                                    const BdPeakIndex *graph,
                                    BdColor color,
                                    int y,
                                    int height);

/* @marks are sorted by kind and start. Kinds differ in shape as well as in colour. */
void bd_time_painter_paint_marks (const BdTimePainter *self,
                                  cairo_t *cr,
                                  const BdTimeMark *marks,
                                  guint n_marks,
                                  int y,
                                  int height);

/* Returns the nearest mark of a garbage collection at a point of a band, or NULL. @y counts from
 * the band's top.
 */
const BdTimeMark *bd_time_painter_pick_gc (const BdTimePainter *self,
                                           const BdTimeMark *marks,
                                           guint n_marks,
                                           double x,
                                           double y,
                                           int height);
