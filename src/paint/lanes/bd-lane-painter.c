#include "config.h"

#include <glib/gi18n.h>

#include "paint/lanes/bd-lane-layout.h"
#include "paint/lanes/bd-row-painter.h"

#define MARGIN 6
#define BAND_MARGIN 8
#define INDENT 14
#define MIN_SUBTITLE_ROOM 40
#define FOLDED_HINT_HEIGHT 3

typedef struct
{
  cairo_t *cr;
  const BdLaneLayout *layout;
  BdTimePainter time;
  BdRowPainter *rows;
  int top; /* of the part of the view that is being painted */
  int bottom;
} Pass;

static int
get_width (const BdLaneLayout *layout)
{
  return layout->view.titles_width + (int) layout->view.axis.width;
}

static void
paint_expander (Pass *pass, gboolean is_open, double x, double y)
{
  cairo_t *cr = pass->cr;

  cairo_move_to (cr, x + (is_open ? 0 : 2), y + (is_open ? -2 : -4));
  cairo_rel_line_to (cr, 4, 4);
  cairo_rel_line_to (cr, is_open ? 4 : -4, is_open ? -4 : 4);
  bd_color_set_source (pass->time.palette->dim_text, cr);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
}

static void
paint_pin (Pass *pass, double x, double y)
{
  bd_color_fill (pass->time.palette->accent, pass->cr, x + 2, y - 5, 5, 5);
  bd_color_fill (pass->time.palette->accent, pass->cr, x, y, 9, 2);
  bd_color_fill (pass->time.palette->accent, pass->cr, x + 4, y + 2, 1, 4);
}

static int
paint_text (Pass *pass, const char *text, BdColor color, cairo_rectangle_int_t room)
{
  return bd_text_cache_draw (pass->time.labels, pass->cr, text, BD_TEXT_STYLE_PLAIN, color, room);
}

/* A title stays in view for as long as its lane does. */
static void
paint_title (Pass *pass, const BdLanePlace *place)
{
  const BdPalette *palette = pass->time.palette;
  const BdLane *lane = place->lane;
  int row_height = pass->layout->view.row_height;
  int end_y = place->rows_y + bd_lane_layout_get_rows_height (pass->layout, lane);
  int y = MIN (MAX (place->rows_y, pass->top), end_y - row_height);
  int x = MARGIN + (lane->parent != NULL ? INDENT : 0);
  cairo_rectangle_int_t room = { x + INDENT, y, pass->time.x - x - INDENT - MARGIN, row_height };

  if (bd_lane_can_collapse (lane))
    paint_expander (pass, lane->fold != BD_LANE_COLLAPSED, x, y + row_height / 2);
  if (lane->is_pinned && lane->is_nested)
    {
      room.width -= INDENT;
      paint_pin (pass, room.x + room.width + MARGIN, y + row_height / 2);
    }

  int used =
      paint_text (pass, lane->title, lane->is_faded ? palette->dim_text : palette->text, room);

  if (y + 2 * row_height <= end_y)
    room.y += row_height;
  else
    room = (cairo_rectangle_int_t){ room.x + used + MARGIN, y, room.width - used - MARGIN,
                                    row_height };

  if (lane->subtitle != NULL && room.width >= MIN_SUBTITLE_ROOM)
    paint_text (pass, lane->subtitle, palette->dim_text, room);
}

/* The top edge of the first hidden row shows where there is more to see. */
static void
paint_fold (Pass *pass, const BdLane *lane, int y)
{
  guint32 n_shown = bd_lane_get_n_shown_rows (lane);
  guint32 n_hidden = bd_lane_get_n_rows (lane) - n_shown;
  int x = MARGIN + INDENT + (lane->parent != NULL ? INDENT : 0);
  g_autofree char *text =
      n_hidden > 0
          ? g_strdup_printf (ngettext ("Show %u more row", "Show %u more rows", n_hidden), n_hidden)
          : g_strdup (_ ("Show fewer rows"));

  if (n_hidden > 0)
    bd_row_painter_paint_boxes (pass->rows, lane, n_shown, y, FOLDED_HINT_HEIGHT);

  paint_text (
      pass, text, pass->time.palette->accent,
      (cairo_rectangle_int_t){ x, y, pass->time.x - x - MARGIN, pass->layout->view.row_height });
}

static void
paint_rows (Pass *pass, const BdLanePlace *place)
{
  int row_height = pass->layout->view.row_height;
  guint32 n_rows = bd_lane_get_n_shown_rows (place->lane);
  guint32 row = (guint32) MAX (0, (pass->top - place->rows_y) / row_height);

  for (int y = place->rows_y + (int) row * row_height; row < n_rows && y < pass->bottom;
       row++, y += row_height)
    bd_row_painter_paint_boxes (pass->rows, place->lane, row, y, row_height - 1);
}

static void
paint_lane (Pass *pass, const BdLanePlace *place)
{
  const BdLane *lane = place->lane;
  int rows_height = bd_lane_layout_get_rows_height (pass->layout, lane);
  int rule_x = lane->parent != NULL ? MARGIN + INDENT : 0;
  int rule_end = lane->parent != NULL ? pass->time.x : get_width (pass->layout);

  bd_color_fill (pass->time.palette->rule, pass->cr, rule_x, place->y - 1, rule_end - rule_x, 1);
  if (lane->n_marks > 0)
    bd_time_painter_paint_marks (&pass->time, pass->cr, lane->marks, lane->n_marks, place->y + 1,
                                 place->rows_y - place->y - 2);

  if (lane->graph != NULL)
    bd_time_painter_paint_counter (&pass->time, pass->cr, lane->graph,
                                   lane->kind->get_fill (lane, 0, pass->time.palette),
                                   place->rows_y, rows_height - 1);
  else if (lane->n_tall_rows > 0)
    g_free (lane->kind->paint_band (lane, &pass->time, pass->cr, place->rows_y, rows_height - 1));
  else
    paint_rows (pass, place);

  if (bd_lane_has_fold (lane) && place->rows_y + rows_height < pass->bottom)
    paint_fold (pass, lane, place->rows_y + rows_height);
  paint_title (pass, place);
}

static void
paint_band (Pass *pass, const BdLanePlace *place)
{
  const BdPalette *palette = pass->time.palette;
  const BdLane *lane = place->lane;
  cairo_rectangle_int_t room = { BAND_MARGIN, place->y, pass->time.x - BAND_MARGIN * 3 / 2,
                                 place->height - 1 };
  g_autofree char *scale =
      lane->kind->paint_band (lane, &pass->time, pass->cr, room.y, room.height);
  const char *subtitle = scale != NULL ? scale : lane->subtitle;
  int used =
      paint_text (pass, lane->title, lane->is_faded ? palette->dim_text : palette->text, room);

  room.x += used + BAND_MARGIN;
  room.width -= used + BAND_MARGIN;
  if (subtitle != NULL)
    paint_text (pass, subtitle, palette->dim_text, room);

  bd_color_fill (palette->rule, pass->cr, 0, room.y + room.height, get_width (pass->layout), 1);
}

static void
paint_lanes (Pass *pass, gboolean fixed, int top, int bottom)
{
  const BdLaneLayout *layout = pass->layout;
  const BdLanePlace *first = layout->places;
  const BdLanePlace *all_end = layout->places + layout->n_places;
  const BdLanePlace *place;

  pass->top = top;
  pass->bottom = bottom;
  cairo_save (pass->cr);
  cairo_rectangle (pass->cr, 0, top, get_width (layout), bottom - top);
  cairo_clip (pass->cr);

  while (first < all_end && (first->is_fixed != fixed || first->y + first->height <= top))
    first++;
  for (place = first; place < all_end && place->is_fixed == fixed && place->y < bottom; place++)
    (place->lane->band_height > 0 ? paint_band : paint_lane) (pass, place);

  if (first < place && first->lane->kind->paint_over != NULL)
    {
      cairo_rectangle (pass->cr, pass->time.x, top, pass->time.axis.width, bottom - top);
      cairo_clip (pass->cr);
      first->lane->kind->paint_over (layout, first, place, &pass->time, pass->cr);
    }

  cairo_restore (pass->cr);
}

static void
paint_backdrop (Pass *pass)
{
  const BdLaneViewport *view = &pass->layout->view;
  const BdPalette *palette = pass->time.palette;
  cairo_t *cr = pass->cr;
  int width = get_width (pass->layout);
  int ruler_height = pass->layout->ruler_height;
  int content_end_y = pass->layout->content_height - view->scroll_y;
  int end_y = MIN (content_end_y, view->height);

  if (view->hides_ruler)
    {
      bd_color_set_source (palette->background, cr);
      cairo_paint (cr);
      bd_time_painter_paint_grid (&pass->time, cr, 0, end_y);
      return;
    }

  bd_color_fill (palette->background, cr, 0, 0, width, view->height);
  bd_time_painter_paint_ruler (&pass->time, cr, 0, ruler_height);
  bd_time_painter_paint_grid (&pass->time, cr, ruler_height, end_y - ruler_height);
  bd_color_fill (palette->rule, cr, view->titles_width - 1, 0, 1, end_y);
  bd_color_fill (palette->rule, cr, 0, ruler_height - 1, width, 1);
  bd_color_fill (palette->rule, cr, 0, content_end_y - 1, width, 1);
}

void
bd_lane_layout_paint (const BdLaneLayout *layout,
                      cairo_t *cr,
                      const BdPalette *palette,
                      BdTextCache *labels)
{
  const BdLaneViewport *view = &layout->view;
  BdTimePainter time = { palette, labels, view->axis, view->titles_width };
  g_autoptr (BdRowPainter) rows = bd_row_painter_new (&time, cr);
  Pass pass = { cr, layout, time, rows };

  paint_backdrop (&pass);
  paint_lanes (&pass, TRUE, layout->ruler_height, layout->fixed_height);
  paint_lanes (&pass, FALSE, layout->fixed_height, view->height);
  if (layout->fixed_height > layout->ruler_height)
    bd_color_fill (palette->dim_text, cr, 0, layout->fixed_height - 1, get_width (layout), 1);
}
