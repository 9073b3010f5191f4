#include "paint/backtrack/bd-kind-bar.h"

#include <math.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "profile/bd-format.h"

#define CORNER_RADIUS 5
#define PADDING 7

BdColor
bd_segment_kind_get_color (BdSegmentKind kind, const BdPalette *palette)
{
  /* Light, then dark. Neighbours in the bar differ in lightness as well as in hue. */
  static const BdColor colors[BD_N_SEGMENT_KINDS][2] = {
    [BD_SEGMENT_RUN] = { 0x2f6fd0, 0x6fa4f2 },     [BD_SEGMENT_QUEUE] = { 0xf7c255, 0xe9b850 },
    [BD_SEGMENT_NETWORK] = { 0x53c3bd, 0x45b5af }, [BD_SEGMENT_TIMER] = { 0xc9aef2, 0xc0a4ec },
    [BD_SEGMENT_FRAME] = { 0x9fadc0, 0x8d9bae },   [BD_SEGMENT_LOCK] = { 0xb53d7c, 0xe77fb2 },
    [BD_SEGMENT_IO] = { 0xb3d06b, 0xaac765 },
  };

  return colors[kind][palette->dark != FALSE];
}

static gint64
get_total_ns (const BdKindBar *self)
{
  gint64 total_ns = 0;

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    total_ns += self->by_kind_ns[kind];

  return total_ns;
}

static void
add_rounded_rectangle (cairo_t *cr, cairo_rectangle_int_t area)
{
  double radius = MIN (CORNER_RADIUS, MIN (area.width, area.height) / 2.0);
  double left = area.x + radius, right = area.x + area.width - radius;
  double top = area.y + radius, bottom = area.y + area.height - radius;

  cairo_new_sub_path (cr);
  cairo_arc (cr, right, top, radius, -G_PI_2, 0);
  cairo_arc (cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc (cr, left, bottom, radius, G_PI_2, G_PI);
  cairo_arc (cr, left, top, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}

static void
paint_part (const BdKindBar *self, cairo_t *cr, BdSegmentKind kind, cairo_rectangle_int_t area)
{
  BdColor fill = bd_segment_kind_get_color (kind, self->palette);
  const char *title = bd_segment_kind_get_title (kind);
  g_autofree char *share =
      bd_format_share ((double) self->by_kind_ns[kind], (double) get_total_ns (self));
  g_autofree char *both = g_strjoin (" ", title, share, NULL);
  cairo_rectangle_int_t room = { area.x + PADDING, area.y, area.width - PADDING - 2, area.height };
  const char *label = bd_text_cache_measure (self->labels, both) <= room.width ? both : title;

  bd_color_fill (fill, cr, area.x, area.y, area.width, area.height);
  if (bd_text_cache_measure (self->labels, label) <= room.width)
    bd_text_cache_draw (self->labels, cr, label, BD_TEXT_STYLE_PLAIN,
                        bd_palette_get_label_color (self->palette, fill, FALSE), room);
}

void
bd_kind_bar_paint (const BdKindBar *self, cairo_t *cr, cairo_rectangle_int_t area)
{
  gint64 total_ns = get_total_ns (self);
  double pixels_per_ns = area.width / (double) MAX (MAX (self->scale_ns, total_ns), 1);
  gint64 sum_ns = 0;
  int start = 0;

  area.width = (int) lround ((double) total_ns * pixels_per_ns);
  cairo_save (cr);
  add_rounded_rectangle (cr, area);
  cairo_clip (cr);

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    {
      sum_ns += self->by_kind_ns[kind];

      int end = (int) lround ((double) sum_ns * pixels_per_ns);
      int gap = end < area.width && end - start > 2;

      if (end > start)
        paint_part (
            self, cr, kind,
            (cairo_rectangle_int_t){ area.x + start, area.y, end - start - gap, area.height });
      start = end;
    }

  cairo_restore (cr);
}
