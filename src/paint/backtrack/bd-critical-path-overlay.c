#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "paint/backtrack/bd-critical-path-patterns.h"
#include "paint/backtrack/bd-kind-bar.h"
#include "profile/bd-format.h"
#include "report/wording/bd-critical-path-box-text.h"

#define PADDING 4
#define MIN_MARKED_WIDTH 4
#define MIN_LABELLED_WIDTH 40
#define STRIP_HEIGHT 4
#define DIAMOND_RADIUS 5
#define ARROW_HEAD_LENGTH 6
#define ARROW_HEAD_WIDTH 7

/* Any more arrows than one in so many pixels would hide the path. Zooming in brings them back. */
#define PIXELS_PER_ARROW 10

typedef struct
{
  const BdCriticalPathLanes *lanes;
  const BdLaneLayout *layout;
  const BdPalette *palette;
  BdTextCache *labels;
  cairo_t *cr;
  BdBoxPiece *pieces; /* of the row at hand */
} Pass;

static guint
cut_row (Pass *pass, const BdLane *lane, guint32 row)
{
  return row < lane->boxes->n_rows
             ? bd_box_rows_get_pieces (lane->boxes, row, &pass->layout->view.axis, pass->pieces)
             : 0;
}

static const BdCriticalPathBox *
get_box (const BdLanePlace *place, guint32 item)
{
  return bd_critical_path_lanes_get_box ((BdLaneSpot){ place->lane, 0, item });
}

static cairo_rectangle_int_t
get_area (const Pass *pass, const BdLanePlace *place, guint32 row, const BdBoxPiece *piece)
{
  const BdLaneViewport *view = &pass->layout->view;

  return (cairo_rectangle_int_t){ view->titles_width + piece->x,
                                  place->rows_y + (int) row * view->row_height,
                                  piece->width - (piece->width >= MIN_MARKED_WIDTH),
                                  view->row_height - 1 };
}

static cairo_rectangle_int_t
get_label_room (cairo_rectangle_int_t area)
{
  return (cairo_rectangle_int_t){ area.x + PADDING, area.y, area.width - 2 * PADDING, area.height };
}

static void
paint_blocker_pattern (Pass *pass, gboolean is_related, cairo_rectangle_int_t area)
{
  (is_related ? bd_paint_related : bd_paint_unrelated) (pass->cr, pass->palette, area);
}

static void
paint_blocker (Pass *pass, const BdCriticalPathBox *box, cairo_rectangle_int_t area)
{
  const BdBlocker *blocker = &pass->lanes->path->blockers.items[box->index];
  gboolean is_related = blocker->is_related;
  BdColor fill = bd_blocker_get_color (is_related, pass->palette);

  paint_blocker_pattern (pass, is_related, area);
  if (area.width < MIN_LABELLED_WIDTH)
    return;

  g_autofree char *label = bd_critical_path_box_dup_label (box, pass->lanes->profile,
                                                           pass->lanes->graph, pass->lanes->path);
  cairo_rectangle_int_t room = get_label_room (area);

  if (bd_text_cache_measure (pass->labels, label) > room.width)
    {
      g_free (label);
      label = bd_format_printable (
          bd_blocker_get_title (blocker, pass->lanes->profile, pass->lanes->graph));
    }

  /* A plate keeps the stripes off the text. */
  bd_color_fill (fill, pass->cr, room.x - 2, room.y + 3,
                 MIN (bd_text_cache_measure (pass->labels, label), room.width) + 4,
                 room.height - 6);
  bd_text_cache_draw (pass->labels, pass->cr, label, BD_TEXT_STYLE_PLAIN,
                      bd_palette_get_label_color (pass->palette, fill, FALSE), room);
}

static void
paint_meanwhile (Pass *pass, const BdLanePlace *place)
{
  guint n_pieces = cut_row (pass, place->lane, BD_CRITICAL_PATH_ROW_MEANWHILE);

  for (const BdBoxPiece *piece = pass->pieces; piece < pass->pieces + n_pieces; piece++)
    {
      if (piece->width < MIN_MARKED_WIDTH)
        continue;

      const BdCriticalPathBox *box = get_box (place, piece->item);
      cairo_rectangle_int_t area = get_area (pass, place, BD_CRITICAL_PATH_ROW_MEANWHILE, piece);

      if (box->type == BD_CRITICAL_PATH_BOX_BLOCKER)
        paint_blocker (pass, box, area);
      else if (box->type == BD_CRITICAL_PATH_BOX_TASK && area.width >= MIN_LABELLED_WIDTH)
        {
          g_autofree char *label = bd_critical_path_box_dup_label (
              box, pass->lanes->profile, pass->lanes->graph, pass->lanes->path);

          bd_text_cache_draw (pass->labels, pass->cr, label, BD_TEXT_STYLE_PLAIN,
                              pass->palette->dim_text, get_label_room (area));
        }
    }
}

/* A lane of one row has its blockers along the foot of their waits. */
static void
paint_blocker_strips (Pass *pass, const BdLanePlace *place)
{
  guint n_pieces = cut_row (pass, place->lane, BD_CRITICAL_PATH_ROW_MEANWHILE);

  for (const BdBoxPiece *piece = pass->pieces; piece < pass->pieces + n_pieces; piece++)
    {
      const BdCriticalPathBox *box = get_box (place, piece->item);

      if (piece->width < MIN_MARKED_WIDTH || box->type != BD_CRITICAL_PATH_BOX_BLOCKER)
        continue;

      gboolean is_related = pass->lanes->path->blockers.items[box->index].is_related;
      cairo_rectangle_int_t area = get_area (pass, place, BD_CRITICAL_PATH_ROW_SEGMENTS, piece);

      area.y += area.height - STRIP_HEIGHT + 1;
      area.height = STRIP_HEIGHT;
      bd_color_fill (bd_blocker_get_color (is_related, pass->palette), pass->cr, area.x, area.y,
                     area.width, area.height);
      paint_blocker_pattern (pass, is_related, area);
    }
}

/* A wait reaches down around its blockers. */
static void
paint_pocket (Pass *pass, const BdSegment *segment, cairo_rectangle_int_t area)
{
  BdColor color = bd_segment_kind_get_color (segment->kind, pass->palette);
  int top = area.y + area.height, depth = pass->layout->view.row_height + 1;

  bd_color_fill (color, pass->cr, area.x, top, area.width, 1);
  bd_color_fill (color, pass->cr, area.x, top, 1, depth);
  bd_color_fill (color, pass->cr, area.x + area.width - 1, top, 1, depth);
  bd_color_fill (color, pass->cr, area.x, top + depth - 1, area.width, 1);
}

static void
paint_band (Pass *pass, const BdLanePlace *place)
{
  gboolean is_open = bd_lane_get_n_shown_rows (place->lane) > BD_CRITICAL_PATH_ROW_MEANWHILE;

  if (is_open)
    paint_meanwhile (pass, place);
  else
    paint_blocker_strips (pass, place);

  guint n_pieces = cut_row (pass, place->lane, BD_CRITICAL_PATH_ROW_SEGMENTS);

  for (const BdBoxPiece *piece = pass->pieces; piece < pass->pieces + n_pieces; piece++)
    {
      if (piece->width < MIN_MARKED_WIDTH)
        continue;

      const BdSegment *segment =
          &pass->lanes->path->segments.items[get_box (place, piece->item)->index];
      cairo_rectangle_int_t area = get_area (pass, place, BD_CRITICAL_PATH_ROW_SEGMENTS, piece);

      /* The blockers of a wait within a task are in the lanes of other threads. */
      if (is_open && segment->n_blockers > 0 &&
          (place->lane->parent == NULL || segment->wait == BD_NONE))
        paint_pocket (pass, segment, area);
      if (segment->is_inferred)
        bd_paint_inferred (pass->cr, pass->palette, area);
    }
}

/* Solid on the path, and hollow where there is slack. */
static void
paint_diamond (Pass *pass, double x, double y, gboolean is_solid)
{
  cairo_t *cr = pass->cr;

  cairo_move_to (cr, x - DIAMOND_RADIUS, y);
  cairo_line_to (cr, x, y - DIAMOND_RADIUS);
  cairo_line_to (cr, x + DIAMOND_RADIUS, y);
  cairo_line_to (cr, x, y + DIAMOND_RADIUS);
  cairo_close_path (cr);
  bd_color_set_source (is_solid ? pass->palette->text : pass->palette->background, cr);
  cairo_fill_preserve (cr);
  bd_color_set_source (pass->palette->text, cr);
  cairo_set_line_width (cr, 1.25);
  cairo_stroke (cr);
}

static void
paint_need (Pass *pass, const BdCriticalPathBox *box, int y)
{
  const BdLaneViewport *view = &pass->layout->view;

  if (box->end_ns < view->axis.visible.start_ns || box->start_ns > view->axis.visible.end_ns)
    return;

  g_autofree char *label = bd_critical_path_box_dup_label (box, pass->lanes->profile,
                                                           pass->lanes->graph, pass->lanes->path);
  int x = bd_lane_layout_to_x (pass->layout, box->start_ns);
  int gap = DIAMOND_RADIUS + PADDING;
  int width = bd_text_cache_measure (pass->labels, label);
  int room_before = x - gap - view->titles_width;
  int room_after = view->titles_width + (int) view->axis.width - x - gap;
  cairo_rectangle_int_t room = { x + gap, y, room_after, view->row_height - 1 };

  if (width > room_after && room_before > room_after)
    {
      room.width = MIN (width, room_before);
      room.x = x - gap - room.width;
    }

  if (box->start_ns >= view->axis.visible.start_ns)
    paint_diamond (pass, x + 0.5, y + room.height / 2.0,
                   pass->lanes->path->needs.items[box->index].is_on_path);
  bd_text_cache_draw (pass->labels, pass->cr, label, BD_TEXT_STYLE_PLAIN, pass->palette->text,
                      room);
}

static void
paint_needs (Pass *pass, const BdLanePlace *place)
{
  const BdLaneViewport *view = &pass->layout->view;
  guint32 n_rows = bd_lane_get_n_shown_rows (place->lane);
  guint32 row = (guint32) MAX (0, -place->rows_y / view->row_height);

  for (int y = place->rows_y + (int) row * view->row_height; row < n_rows && y < view->height;
       row++, y += view->row_height)
    paint_need (pass, get_box (place, row), y);
}

/* Returns the top of the row in which the segment lies in its thread's lane. */
static int
get_thread_y (const Pass *pass, const BdSegment *segment)
{
  /* The threads follow the whole path. The layout stops short only far below any view. */
  guint position = 1 + pass->lanes->boxes->thread_of_track[segment->track];

  return pass->layout->places[MIN (position, pass->layout->n_places - 1)].rows_y;
}

/* It leaves the middle of one row, and its head touches the edge of the other. */
static void
paint_arrow (Pass *pass, double x, const BdSegment *from, const BdSegment *to, gboolean is_minor)
{
  cairo_t *cr = pass->cr;
  int height = pass->layout->view.row_height - 1;
  int from_y = get_thread_y (pass, from), to_y = get_thread_y (pass, to);
  int direction = to_y > from_y ? 1 : -1;
  double tail_y = from_y + height / 2.0, tip_y = to_y + (direction > 0 ? 0 : height);
  double neck_y = tip_y - direction * ARROW_HEAD_LENGTH;

  bd_color_set_source (is_minor ? bd_color_mix (pass->palette->dim_text, pass->palette->rule, 0.45)
                                : pass->palette->text,
                       cr);
  cairo_set_dash (cr, (const double[]){ 3, 2 }, to->is_inferred ? 2 : 0, 0);
  cairo_set_line_width (cr, 1);
  cairo_move_to (cr, x, tail_y);
  cairo_line_to (cr, x, neck_y);
  cairo_stroke (cr);

  cairo_arc (cr, x, tail_y, 2, 0, 2 * G_PI);
  cairo_move_to (cr, x, tip_y);
  cairo_line_to (cr, x - ARROW_HEAD_WIDTH / 2.0, neck_y);
  cairo_line_to (cr, x + ARROW_HEAD_WIDTH / 2.0, neck_y);
  cairo_fill (cr);
}

static gboolean
is_hop (const Pass *pass, guint piece)
{
  const BdSegment *segments = pass->lanes->path->segments.items;

  return segments[pass->pieces[piece - 1].item].track != segments[pass->pieces[piece].item].track;
}

/* Whether the path, having come to a thread at @piece, leaves it again within a sliver. */
static gboolean
is_brief_visit (const Pass *pass, guint piece, guint n_pieces)
{
  guint next = piece + 1;

  while (next < n_pieces && !is_hop (pass, next))
    next++;

  return next < n_pieces && pass->pieces[next].x - pass->pieces[piece].x < MIN_MARKED_WIDTH;
}

/* The arrows of brief visits are faint, and lie under the others. */
static void
paint_arrows (Pass *pass)
{
  const BdLaneViewport *view = &pass->layout->view;
  const BdSegment *segments = pass->lanes->path->segments.items;
  guint n_pieces = cut_row (pass, &pass->lanes->whole.lane, BD_CRITICAL_PATH_ROW_SEGMENTS);
  guint n_hops = 0;

  for (guint i = 1; i < n_pieces; i++)
    n_hops += (guint) is_hop (pass, i);
  if (n_hops > view->axis.width / PIXELS_PER_ARROW)
    return;

  for (int is_minor = TRUE; is_minor >= FALSE; is_minor--)
    for (guint i = 1; i < n_pieces; i++)
      {
        const BdBoxPiece *piece = &pass->pieces[i];

        if (is_hop (pass, i) && is_brief_visit (pass, i, n_pieces) == is_minor)
          paint_arrow (pass, view->titles_width + piece->x + 0.5, &segments[piece[-1].item],
                       &segments[piece->item], is_minor);
      }
}

void
bd_critical_path_lanes_paint_over (const BdLaneLayout *layout,
                                   const BdLanePlace *first,
                                   const BdLanePlace *end,
                                   const BdTimePainter *time,
                                   cairo_t *cr)
{
  const BdCriticalPathLanes *lanes = ((const BdCriticalPathLane *) first->lane)->owner;
  g_autofree BdBoxPiece *pieces = g_new (BdBoxPiece, (gsize) time->axis.width);
  Pass pass = { lanes, layout, time->palette, time->labels, cr, pieces };

  for (const BdLanePlace *place = first; place < end; place++)
    {
      if (place->lane->parent != NULL)
        bd_color_fill (time->palette->rule, cr, time->x, place->y - 1, time->axis.width, 1);
      if (place->lane == &lanes->needs.lane)
        paint_needs (&pass, place);
      else
        paint_band (&pass, place);
    }

  if (!first->is_fixed && lanes->whole.lane.fold != BD_LANE_COLLAPSED)
    paint_arrows (&pass);
}
