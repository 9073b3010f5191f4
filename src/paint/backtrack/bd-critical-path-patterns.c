#include "config.h"

#include "paint/backtrack/bd-critical-path-patterns.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "paint/backtrack/bd-kind-bar.h"
#include "paint/bd-color-keys.h"
#include "profile/bd-format.h"

#define STRIPE_PERIOD 6
#define BAR_PADDING 2
#define LEGEND_GAP 3

void
bd_paint_unrelated (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area)
{
  cairo_save (cr);
  cairo_rectangle (cr, area.x, area.y, area.width, area.height);
  cairo_clip (cr);
  for (int x = area.x - area.height; x < area.x + area.width; x += STRIPE_PERIOD)
    {
      cairo_move_to (cr, x - 1, area.y + area.height + 1);
      cairo_rel_line_to (cr, area.height + 2, -area.height - 2);
    }
  bd_color_set_source (bd_color_mix (palette->alert, bd_blocker_get_color (FALSE, palette), 0.25),
                       cr);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
bd_paint_related (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area)
{
  bd_color_fill (palette->accent, cr, area.x, area.y + area.height - 2, area.width, 2);
}

void
bd_paint_inferred (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area)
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

static GArray *
list_keys (const BdCriticalPath *path, const BdPalette *palette)
{
  GArray *keys = bd_color_keys_new ();
  gboolean has_related = FALSE;

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (path->by_kind_ns[kind] > 0)
      g_array_append_vals (keys,
                           &(BdColorKey){ bd_segment_kind_get_color (kind, palette),
                                          g_strdup (bd_segment_kind_get_title (kind)),
                                          bd_format_duration ((double) path->by_kind_ns[kind]) },
                           1);

  for (guint32 i = 0; i < path->blockers.len && !has_related; i++)
    has_related = path->blockers.items[i].is_related;

  const BdColorKey patterns[] = {
    { bd_blocker_get_color (FALSE, palette),
      path->unrelated_ns > 0 ? g_strdup (_ ("Unrelated blocker")) : NULL, NULL,
      bd_paint_unrelated },
    { bd_blocker_get_color (TRUE, palette), has_related ? g_strdup (_ ("Related blocker")) : NULL,
      NULL, bd_paint_related },
    { palette->background, path->n_inferred_links > 0 ? g_strdup (_ ("Inferred")) : NULL, NULL,
      bd_paint_inferred },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    if (patterns[i].name != NULL)
      g_array_append_val (keys, patterns[i]);

  return keys;
}

int
bd_critical_path_paint_bar (const BdCriticalPath *path,
                            cairo_t *cr,
                            const BdPalette *palette,
                            BdTextCache *labels,
                            int width)
{
  g_autoptr (GArray) keys = list_keys (path, palette);
  cairo_rectangle_int_t area = { 0, 0, width,
                                 bd_text_cache_get_row_height (labels) + 2 * BAR_PADDING };

  if (cr != NULL)
    bd_kind_bar_paint (&(BdKindBar){ palette, labels, path->by_kind_ns }, cr, area);

  area.y = area.height + LEGEND_GAP;
  return area.y + bd_color_keys_paint (keys, cr, palette, labels, area);
}
