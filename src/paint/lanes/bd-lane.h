#pragma once

#include "analysis/chart/bd-box-rows.h"
#include "paint/lanes/bd-time-painter.h"

/* A lane is a named strip along a time axis. Every view of time is a list of lanes. A lane holds
 * one of three things: rows of boxes, the graph of a counter, or a band that its kind paints. Boxes
 * and a graph's points are items, which can be picked and selected.
 */
typedef struct BdLane BdLane;
typedef struct BdLanePlace BdLanePlace;
typedef struct BdLaneLayout BdLaneLayout;

/* Paints over the rows of the lanes from @first up to @end. They are all that is in view of either
 * the fixed or the scrolling lanes.
 */
typedef void BdLanePaintOver (const BdLaneLayout *layout,
                              const BdLanePlace *first,
                              const BdLanePlace *end,
                              const BdTimePainter *time,
                              cairo_t *cr);

/* How a lane looks and reads. Define it statically. */
typedef struct
{
  /* It is asked for each pixel, so it must be quick. A graph's colour is that of item 0. */
  BdColor (*get_fill) (const BdLane *lane, guint32 item, const BdPalette *palette);

  /* Optional. The result is borrowed until the next call, and may be NULL. */
  const char *(*get_label) (const BdLane *lane, guint32 item);
  BdTextStyle label_kind;

  /* One line of plain text, for the status line and for screen readers. Free it with g_free(). */
  char *(*describe) (const BdLane *lane, guint32 item);

  /* All that a band needs, and how a tall row is painted. Paints from @y down, before the title is
   * painted. Returns NULL, or a band's subtitle for g_free() if that depends on what is in view.
   */
  char *(
      *paint_band) (const BdLane *lane, const BdTimePainter *time, cairo_t *cr, int y, int height);

  BdLanePaintOver *paint_over; /* optional, for a view whose lanes are all of this kind */

  /* Optional. The part of a box that is filled. Whiskers stand for the rest. */
  BdRange (*get_core) (const BdLane *lane, guint32 item);
  gboolean has_side_labels; /* the label of a narrow box stands after it, where there is room */
} BdLaneKind;

typedef enum
{
  BD_LANE_OPEN,      /* down to its usual rows */
  BD_LANE_UNFOLDED,  /* all rows */
  BD_LANE_COLLAPSED, /* the top row alone, and no lanes under it */
} BdLaneFold;

/* Its owner fills it in, and may embed it in a struct of its own for the functions of its kind. All
 * fields are borrowed.
 */
struct BdLane
{
  const BdLaneKind *kind;
  const char *title;
  const char *subtitle; /* may be NULL */
  const BdLane *parent; /* NULL, or the top-level lane under which it is listed */

  const BdBoxRows *boxes;      /* may be NULL */
  const BdBoxRows *highlights; /* NULL, or a subset of the boxes; the others are then dimmed */
  const BdPeakIndex *graph;    /* NULL, or in place of boxes */
  const BdTimeMark *marks;     /* sorted by kind and start */
  guint n_marks;

  int band_height;       /* in pixels, with the rule under it; 0 unless the lane is a band */
  int padding;           /* more room above and below its rows, in pixels */
  int n_tall_rows;       /* 0, or the height in rows of its one row of boxes */
  guint32 n_usual_rows;  /* 0 for all */
  BdLaneFold fold;       /* a BdLaneView changes it */
  gboolean is_pinned;    /* pinned lanes at the head of the list stay while the others scroll */
  gboolean is_faded;     /* its title is dim */
  gboolean is_nested;    /* each box lies within one of the row above, as calls do */
  gboolean has_children; /* it is the parent of other lanes */
};

/* An item of a lane, or the lane itself. */
typedef struct
{
  BdLane *lane; /* NULL for nothing */
  guint32 row;
  guint32 item; /* BD_NONE for the lane itself */
} BdLaneSpot;

#define BD_LANE_SPOT_NONE ((BdLaneSpot){ .item = BD_NONE })

/* Lends the lane those of @marks that are of @track. They are sorted by bd_time_mark_compare(). */
void bd_lane_set_marks (BdLane *self, const GArray *marks, BdTrackIndex track);

/* A graph has one row, and a band has none. */
guint32 bd_lane_get_n_rows (const BdLane *self);
guint32 bd_lane_get_n_shown_rows (const BdLane *self);

/* Whether it has more than its usual rows, and is not collapsed. */
gboolean bd_lane_has_fold (const BdLane *self);
gboolean bd_lane_can_collapse (const BdLane *self);

/* FALSE under a collapsed parent. */
gboolean bd_lane_is_shown (const BdLane *self);

/* For a point of a graph, the time until the next. */
BdRange bd_lane_get_range (const BdLane *self, guint32 item);

/* As bd_box_rows_find_nearest() and bd_box_rows_step(), for graphs too. */
guint32 bd_lane_find_nearest (const BdLane *self, guint32 row, gint64 time_ns, BdRange within);
guint32 bd_lane_step (const BdLane *self, guint32 row, guint32 item, int step);

/* The text is empty for nothing. Free it with g_free(). */
char *bd_lane_spot_describe (BdLaneSpot self);
