#pragma once

#include "analysis/query/bd-query.h"
#include "paint/lanes/bd-time-painter.h"

/* Paints the strip of threads: names at the left, a ruler at the top, and a lane for each thread.
 * Its fields are borrowed, and lengths are pixels.
 */
typedef struct
{
  BdTimePainter time; /* the names fill the room to its left */
  const BdProfile *profile;
  const BdQuery *query;       /* threads outside it are faded */
  const BdActivity *activity; /* NULL paints no lanes */
  const BdTimeMark *marks;    /* sorted by bd_time_mark_compare() */
  guint n_marks;
  int height;
  int ruler_height;
  int lane_height;
  int scroll_y;
} BdTimelinePainter;

/* Paints all but the selected range, background included. */
void bd_timeline_painter_paint (const BdTimelinePainter *self, cairo_t *cr);

int bd_timeline_painter_get_lane_y (const BdTimelinePainter *self, guint lane);

/* Returns BD_NONE where there is no lane. */
guint bd_timeline_painter_pick_lane (const BdTimelinePainter *self, double y);
