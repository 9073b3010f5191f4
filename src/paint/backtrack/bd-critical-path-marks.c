#include "config.h"

#include "paint/backtrack/bd-critical-path-marks.h"

#include <glib/gi18n.h>

#define STRIPE_PERIOD 6
#define SWATCH_WIDTH 18
#define SWATCH_HEIGHT 12
#define WORD_GAP 5
#define ENTRY_GAP 14

typedef enum
{
  KEY_UNRELATED,
  KEY_RELATED,
  KEY_INFERRED,
  N_KEYS,
} Key;

static void
paint_stripes (cairo_t *cr, BdColor color, cairo_rectangle_int_t area)
{
  cairo_save (cr);
  cairo_rectangle (cr, area.x, area.y, area.width, area.height);
  cairo_clip (cr);
  for (int x = area.x - area.height; x < area.x + area.width; x += STRIPE_PERIOD)
    {
      cairo_move_to (cr, x - 1, area.y + area.height + 1);
      cairo_rel_line_to (cr, area.height + 2, -area.height - 2);
    }
  bd_color_set_source (color, cr);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
bd_critical_path_mark_blocker (cairo_t *cr,
                               const BdPalette *palette,
                               gboolean is_related,
                               cairo_rectangle_int_t area)
{
  if (is_related)
    bd_color_fill (palette->accent, cr, area.x, area.y + area.height - 2, area.width, 2);
  else
    paint_stripes (cr, bd_color_mix (palette->alert, bd_blocker_get_color (FALSE, palette), 0.25),
                   area);
}

void
bd_critical_path_mark_inferred (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area)
{
  cairo_save (cr);
  cairo_rectangle (cr, area.x + 0.5, area.y + 0.5, area.width - 1, area.height - 1);
  cairo_set_line_width (cr, 1);
  bd_color_set_source (palette->background, cr);
  cairo_stroke_preserve (cr);
  cairo_set_dash (cr, (const double[]){ 3, 2 }, 2, 0.5);
  bd_color_set_source (palette->text, cr);
  cairo_stroke (cr);
  cairo_restore (cr);
}

static void
paint_swatch (cairo_t *cr, const BdPalette *palette, Key key, cairo_rectangle_int_t area)
{
  if (key == KEY_INFERRED)
    {
      bd_critical_path_mark_inferred (cr, palette, area);
      return;
    }

  bd_color_fill (bd_blocker_get_color (key == KEY_RELATED, palette), cr, area.x, area.y, area.width,
                 area.height);
  bd_critical_path_mark_blocker (cr, palette, key == KEY_RELATED, area);
}

int
bd_critical_path_marks_paint_key (const BdCriticalPathLanes *lanes,
                                  cairo_t *cr,
                                  const BdPalette *palette,
                                  BdTextCache *labels,
                                  int x,
                                  int y)
{
  const char *const titles[N_KEYS] = {
    [KEY_UNRELATED] = lanes->path->unrelated_ns > 0 ? _ ("Unrelated blocker") : NULL,
    [KEY_RELATED] = lanes->has_related ? _ ("Related blocker") : NULL,
    [KEY_INFERRED] = lanes->path->n_inferred_links > 0 ? _ ("Inferred") : NULL,
  };
  int height = bd_text_cache_get_row_height (labels);
  int used = 0;

  for (Key key = 0; key < N_KEYS; key++)
    {
      if (titles[key] == NULL)
        continue;

      int start = x + used + (used > 0 ? ENTRY_GAP : 0);
      cairo_rectangle_int_t room = { start + SWATCH_WIDTH + WORD_GAP, y,
                                     bd_text_cache_measure (labels, titles[key]), height };

      used = room.x + room.width - x;
      if (cr == NULL)
        continue;

      paint_swatch (cr, palette, key,
                    (cairo_rectangle_int_t){ start, y + (height - SWATCH_HEIGHT) / 2, SWATCH_WIDTH,
                                             SWATCH_HEIGHT });
      bd_text_cache_draw (labels, cr, titles[key], BD_TEXT_STYLE_PLAIN, palette->dim_text, room);
    }

  return used;
}
