#include "paint/lanes/bd-lane-layout.h"

#define LANE_PADDING 2
#define MARKS_HEIGHT 10
#define GRAPH_ROWS 2
#define PICK_SLACK 3
#define TITLES_WIDTH_IN_ROWS 12

/* Far beyond any screen, and far from overflow. */
#define MAX_HEIGHT (1 << 28)

int
bd_lane_layout_get_rows_height (const BdLaneLayout *self, const BdLane *lane)
{
  gint64 n_rows = MAX (1, bd_lane_get_n_shown_rows (lane));

  if (lane->graph != NULL && lane->fold != BD_LANE_COLLAPSED)
    n_rows = GRAPH_ROWS;
  if (lane->n_tall_rows > 0 && lane->fold != BD_LANE_COLLAPSED)
    n_rows = lane->n_tall_rows;

  return (int) MIN (n_rows * self->view.row_height, MAX_HEIGHT);
}

static BdLanePlace
place_lane (const BdLaneLayout *self, BdLane *lane, int y)
{
  if (lane->band_height > 0)
    return (BdLanePlace){ lane, y, y, lane->band_height };

  int above = LANE_PADDING + lane->padding + (lane->n_marks > 0 ? MARKS_HEIGHT : 0);
  int below = LANE_PADDING + lane->padding + (bd_lane_has_fold (lane) ? self->view.row_height : 0);

  return (BdLanePlace){ lane, y, y + above,
                        above + bd_lane_layout_get_rows_height (self, lane) + below };
}

/* Pinned lanes that would leave too little room for the rest scroll like them. */
static guint
count_fixed (const BdLaneLayout *self)
{
  guint n_fixed = 0;

  for (; n_fixed < self->n_places; n_fixed++)
    {
      const BdLanePlace *place = &self->places[n_fixed];

      if (!place->lane->is_pinned || place->y + place->height > self->view.height * 2 / 3)
        break;
    }

  return n_fixed;
}

BdLaneLayout *
bd_lane_layout_new (const GPtrArray *lanes, const BdLaneViewport *view)
{
  BdLaneLayout *self = g_new0 (BdLaneLayout, 1);

  self->view = *view;
  self->places = g_new (BdLanePlace, lanes->len);
  self->ruler_height = view->hides_ruler ? 0 : view->row_height;
  self->fixed_height = self->content_height = self->ruler_height;

  for (guint i = 0; i < lanes->len && self->content_height < MAX_HEIGHT; i++)
    {
      if (!bd_lane_is_shown (lanes->pdata[i]))
        continue;

      self->places[self->n_places] = place_lane (self, lanes->pdata[i], self->content_height);
      self->content_height += self->places[self->n_places++].height;
    }

  for (guint i = 0, n_fixed = count_fixed (self); i < self->n_places; i++)
    {
      BdLanePlace *place = &self->places[i];

      place->is_fixed = i < n_fixed;
      if (place->is_fixed)
        self->fixed_height += place->height;
      else
        {
          place->y -= view->scroll_y;
          place->rows_y -= view->scroll_y;
        }
    }

  return self;
}

void
bd_lane_layout_free (BdLaneLayout *self)
{
  g_free (self->places);
  g_free (self);
}

int
bd_lane_layout_suggest_titles_width (int width, int row_height)
{
  return MIN (TITLES_WIDTH_IN_ROWS * row_height, width / 3);
}

const BdLanePlace *
bd_lane_layout_find (const BdLaneLayout *self, const BdLane *lane)
{
  for (guint i = 0; i < self->n_places; i++)
    if (self->places[i].lane == lane)
      return &self->places[i];

  return NULL;
}

/* Going by what is drawn, the answer is the same box whose colour the pixel has. */
static guint32
pick_box (const BdBoxRows *rows, guint32 row, const BdTimeAxis *axis, int x, int slack)
{
  g_autofree BdBoxPiece *pieces = g_new (BdBoxPiece, (gsize) axis->width);
  guint n_pieces = bd_box_rows_get_pieces (rows, row, axis, pieces);
  guint32 item = BD_NONE;

  for (const BdBoxPiece *piece = pieces; piece < pieces + n_pieces; piece++)
    {
      int distance = MAX (0, MAX (piece->x - x, x - (piece->x + piece->width - 1)));

      if (distance <= slack)
        {
          item = piece->item;
          slack = distance - 1;
        }
    }

  return item;
}

static void
pick_item (const BdLaneLayout *self, int x, int y, BdLaneSpot *spot)
{
  const BdTimeAxis *axis = &self->view.axis;
  const BdLane *lane = spot->lane;
  guint32 row = lane->n_tall_rows > 0 ? 0 : (guint32) (y / self->view.row_height);

  if (lane->graph != NULL)
    spot->item = bd_peak_index_find (lane->graph, (BdRange){ bd_time_axis_to_time (axis, x),
                                                             bd_time_axis_to_time (axis, x + 1) });
  else if (y >= 0 && row < bd_lane_get_n_shown_rows (lane))
    {
      spot->row = row;
      if (lane->highlights != NULL)
        spot->item = pick_box (lane->highlights, row, axis, x, 1);
      if (spot->item == BD_NONE)
        spot->item = pick_box (lane->boxes, row, axis, x, PICK_SLACK);
    }
}

BdLanePart
bd_lane_layout_pick (const BdLaneLayout *self, double x, double y, BdLaneSpot *spot)
{
  const BdLaneViewport *view = &self->view;

  *spot = BD_LANE_SPOT_NONE;
  if (y < self->ruler_height)
    return x >= view->titles_width ? BD_LANE_PART_RULER : BD_LANE_PART_NONE;

  for (const BdLanePlace *place = self->places; place < self->places + self->n_places; place++)
    {
      if (y < place->y || y >= place->y + place->height)
        continue;

      int rows_y = (int) y - place->rows_y;

      spot->lane = place->lane;
      if (bd_lane_has_fold (place->lane) &&
          rows_y >= bd_lane_layout_get_rows_height (self, place->lane))
        return BD_LANE_PART_FOLD;
      if (x < view->titles_width)
        return BD_LANE_PART_TITLE;

      pick_item (self, (int) x - view->titles_width, rows_y, spot);
      return BD_LANE_PART_ROWS;
    }

  return BD_LANE_PART_NONE;
}

int
bd_lane_layout_to_x (const BdLaneLayout *self, gint64 time_ns)
{
  double x = bd_time_axis_to_x (&self->view.axis, time_ns);

  return self->view.titles_width + (int) CLAMP (x, 0, self->view.axis.width);
}

gboolean
bd_lane_layout_get_area (const BdLaneLayout *self, BdLaneSpot spot, cairo_rectangle_int_t *area)
{
  const BdLaneViewport *view = &self->view;
  const BdLanePlace *place = bd_lane_layout_find (self, spot.lane);

  if (place == NULL)
    return FALSE;

  if (spot.item == BD_NONE)
    {
      *area = (cairo_rectangle_int_t){ 0, place->y, view->titles_width, place->height };
      return TRUE;
    }

  if (spot.row >= bd_lane_get_n_shown_rows (spot.lane))
    return FALSE;

  BdRange range = bd_lane_get_range (spot.lane, spot.item);
  gboolean is_in_view =
      range.end_ns >= view->axis.visible.start_ns && range.start_ns < view->axis.visible.end_ns;

  area->x = bd_lane_layout_to_x (self, range.start_ns);
  area->width = MAX (bd_lane_layout_to_x (self, range.end_ns) - area->x, is_in_view);
  area->y = place->rows_y + (int) MIN ((gint64) spot.row * view->row_height, MAX_HEIGHT);
  area->height = spot.lane->graph != NULL || spot.lane->n_tall_rows > 0
                     ? bd_lane_layout_get_rows_height (self, spot.lane)
                     : view->row_height - 1;
  return TRUE;
}
