#include "paint/backtrack/bd-kind-bar.h"

#include <math.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "profile/bd-format.h"

#define CORNER_RADIUS 5
#define PADDING 7
#define SWATCH_SIZE 10
#define WORD_GAP 5
#define ENTRY_GAP 16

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
add_rounded_rectangle (cairo_t *cr, cairo_rectangle_int_t area, double radius)
{
  radius = MIN (radius, MIN (area.width, area.height) / 2.0);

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
  add_rounded_rectangle (cr, area, CORNER_RADIUS);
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

static void
paint_entry (const BdKindBar *self,
             cairo_t *cr,
             BdSegmentKind kind,
             const char *time,
             cairo_rectangle_int_t room)
{
  add_rounded_rectangle (cr,
                         (cairo_rectangle_int_t){ room.x, room.y + (room.height - SWATCH_SIZE) / 2,
                                                  SWATCH_SIZE, SWATCH_SIZE },
                         2);
  bd_color_set_source (bd_segment_kind_get_color (kind, self->palette), cr);
  cairo_fill (cr);

  room.x += SWATCH_SIZE + WORD_GAP;
  room.x += WORD_GAP + bd_text_cache_draw (self->labels, cr, bd_segment_kind_get_title (kind),
                                           BD_TEXT_STYLE_PLAIN, self->palette->dim_text, room);
  bd_text_cache_draw (self->labels, cr, time, BD_TEXT_STYLE_PLAIN, self->palette->text, room);
}

int
bd_kind_bar_paint_legend (const BdKindBar *self, cairo_t *cr, int x, int y, int width)
{
  int line_height = bd_text_cache_get_row_height (self->labels);
  int height = line_height;
  int used = 0;

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    {
      if (self->by_kind_ns[kind] == 0)
        continue;

      g_autofree char *time = bd_format_duration ((double) self->by_kind_ns[kind]);
      int entry_width = SWATCH_SIZE + 2 * WORD_GAP + bd_text_cache_measure (self->labels, time) +
                        bd_text_cache_measure (self->labels, bd_segment_kind_get_title (kind));

      if (used > 0 && used + entry_width > width)
        {
          used = 0;
          height += line_height;
        }
      if (cr != NULL)
        paint_entry (self, cr, kind, time,
                     (cairo_rectangle_int_t){ x + used, y + height - line_height, entry_width,
                                              line_height });
      used += entry_width + ENTRY_GAP;
    }

  return height;
}
