#pragma once

#include "paint/lanes/bd-lane.h"

/* A lane layout says where each lane lies in a view that has a ruler along the top, titles at the
 * left, and the time axis in the rest. Making one takes time linear in the lanes, whatever they
 * hold. Lengths are pixels.
 */

typedef struct
{
  BdTimeAxis axis; /* its width is the view's, less the titles */
  int titles_width;
  int height;
  int row_height;
  int scroll_y;
  gboolean hides_ruler;
} BdLaneViewport;

struct BdLanePlace
{
  BdLane *lane;
  int y; /* in the view, so it may be negative */
  int rows_y;
  int height;
  gboolean is_fixed;
};

struct BdLaneLayout
{
  BdLaneViewport view;
  BdLanePlace *places; /* of the lanes that are shown, from the top down */
  guint n_places;
  int ruler_height;
  int fixed_height; /* of the ruler and the lanes that do not scroll */
  int content_height;
};

typedef enum
{
  BD_LANE_PART_NONE,
  BD_LANE_PART_RULER,
  BD_LANE_PART_TITLE,
  BD_LANE_PART_ROWS,
  BD_LANE_PART_FOLD, /* the line that shows or hides the unusual rows */
} BdLanePart;

/* @lanes holds BdLane pointers, each followed by those under it. */
BdLaneLayout *bd_lane_layout_new (const GPtrArray *lanes, const BdLaneViewport *view);
void bd_lane_layout_free (BdLaneLayout *self);

/* The room for titles in a view of that @width. */
int bd_lane_layout_suggest_titles_width (int width, int row_height);

/* Returns NULL for a lane that is not shown. */
const BdLanePlace *bd_lane_layout_find (const BdLaneLayout *self, const BdLane *lane);

/* Sets @spot to the item that is drawn at or just beside a point, or else to the lane. */
BdLanePart bd_lane_layout_pick (const BdLaneLayout *self, double x, double y, BdLaneSpot *spot);

/* The area of an item, cut to the axis, or of a lane's title. Returns FALSE if its row is not
 * shown. The width is 0 for an item beyond the axis, and the area may be scrolled out of view.
 */
gboolean
bd_lane_layout_get_area (const BdLaneLayout *self, BdLaneSpot spot, cairo_rectangle_int_t *area);

/* Of a time, cut to the axis. */
int bd_lane_layout_to_x (const BdLaneLayout *self, gint64 time_ns);

/* The height of the rows or the graph of @lane, without its marks and its fold. */
int bd_lane_layout_get_rows_height (const BdLaneLayout *self, const BdLane *lane);

/* Paints the whole view, background included, on any kind of surface. */
void bd_lane_layout_paint (const BdLaneLayout *layout,
                           cairo_t *cr,
                           const BdPalette *palette,
                           BdTextCache *labels);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLaneLayout, bd_lane_layout_free)
