#include "profile/bd-format.h"
#include "widgets/time/bd-timeline-private.h"

#define BADGE_PADDING 6

/* Writes a duration on the ruler, centred on @x. */
static void
show_badge (const BdTimelinePainter *painter, GtkSnapshot *snapshot, gint64 ns, int x, BdColor fill)
{
  const BdTimePainter *time = &painter->time;
  g_autofree char *text = bd_format_duration ((double) ns);
  int text_width = bd_text_cache_measure (time->labels, text);
  int width = text_width + 2 * BADGE_PADDING;
  int left = MAX (time->x, MIN (x - width / 2, time->x + (int) time->axis.width - width));
  int height = painter->ruler_height - 1;
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (left, 0, width, height));

  bd_color_fill (fill, cr, left, 0, width, height);
  bd_text_cache_draw (time->labels, cr, text, BD_TEXT_STYLE_PLAIN,
                      bd_palette_get_label_color (time->palette, fill, FALSE),
                      (cairo_rectangle_int_t){ left + BADGE_PADDING, 0, text_width, height });
  cairo_destroy (cr);
}

static void
show_range (const BdTimelinePainter *painter, GtkSnapshot *snapshot, BdRange range)
{
  const BdTimePainter *time = &painter->time;
  const BdPalette *palette = time->palette;
  int right = time->x + (int) time->axis.width;
  int start = time->x + (int) bd_time_axis_to_x (&time->axis, range.start_ns);
  int end = MAX (time->x + (int) bd_time_axis_to_x (&time->axis, range.end_ns), start + 2);
  int top = painter->ruler_height;

  bd_snapshot_fill (
      snapshot, palette->background, 0.65f,
      (cairo_rectangle_int_t){ time->x, top, start - time->x, painter->height - top });
  bd_snapshot_fill (snapshot, palette->background, 0.65f,
                    (cairo_rectangle_int_t){ end, top, right - end, painter->height - top });
  bd_snapshot_fill (snapshot, bd_color_mix (palette->background, palette->accent, 0.18), 1,
                    (cairo_rectangle_int_t){ start, 0, end - start, top - 1 });
  bd_snapshot_outline (snapshot, palette->accent, 1,
                       (cairo_rectangle_int_t){ start, 0, end - start, painter->height });
  show_badge (painter, snapshot, range.end_ns - range.start_ns, (start + end) / 2, palette->accent);
}

static cairo_rectangle_int_t
get_name_area (const BdTimelinePainter *painter, guint lane)
{
  int y = bd_timeline_painter_get_lane_y (painter, lane);
  int top = MAX (y, painter->ruler_height);

  return (cairo_rectangle_int_t){ 0, top, painter->time.x, y + painter->lane_height - 1 - top };
}

static void
show_pointer (BdTimeline *self, const BdTimelinePainter *painter, GtkSnapshot *snapshot)
{
  const BdTimePainter *time = &painter->time;
  guint lane = bd_timeline_painter_pick_lane (painter, self->pointer_y);
  int x = (int) self->pointer_x;

  if (x >= time->x)
    {
      gint64 time_ns = bd_time_axis_to_time (&time->axis, x - time->x);

      bd_snapshot_fill (snapshot, time->palette->text, 0.5f,
                        (cairo_rectangle_int_t){ x, 0, 1, painter->height });
      show_badge (painter, snapshot, time_ns - time->axis.bounds.start_ns, x,
                  time->palette->neutral);
    }
  else if (lane != BD_NONE)
    {
      bd_snapshot_fill (snapshot, time->palette->text, 0.07f, get_name_area (painter, lane));
    }
}

void
_bd_timeline_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BdTimeline *self = BD_TIMELINE (canvas);

  if (self->profile == NULL)
    return;

  BdTimelinePainter painter = _bd_timeline_get_painter (self);
  cairo_rectangle_int_t cursor = get_name_area (&painter, self->cursor_lane);

  if (_bd_timeline_has_range (self))
    show_range (&painter, snapshot, _bd_timeline_get_range (self));
  if (self->has_pointer && !self->is_dragging)
    show_pointer (self, &painter, snapshot);
  if (gtk_widget_has_visible_focus (GTK_WIDGET (self)) && self->activity != NULL &&
      cursor.height > 0)
    bd_snapshot_outline (snapshot, painter.time.palette->accent, 2, cursor);
}
