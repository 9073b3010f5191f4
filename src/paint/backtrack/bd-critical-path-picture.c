#include "paint/backtrack/bd-critical-path-picture.h"

#include "analysis/backtrack/bd-critical-path-text.h"
#include "paint/backtrack/bd-critical-path-marks.h"
#include "paint/backtrack/bd-critical-path-overlay.h"
#include "paint/backtrack/bd-kind-bar.h"
#include "profile/bd-format.h"
#include "report/wording/bd-diagnostic-text.h"

#define MARGIN 14
#define SPACING 8
#define LEGEND_GAP 3
#define KEY_GAP 24
#define MAX_PARAGRAPH_LINES 6

int
bd_critical_path_picture_paint_bar (const BdCriticalPathPicture *self,
                                    cairo_t *cr,
                                    int x,
                                    int y,
                                    int width)
{
  BdKindBar bar = { self->palette, self->labels, self->lanes->path->by_kind_ns };
  int row_height = bd_text_cache_get_row_height (self->labels);
  int bar_height = row_height + 4;
  int legend_y = y + bar_height + LEGEND_GAP;
  int key_width =
      bd_critical_path_marks_paint_key (self->lanes, NULL, self->palette, self->labels, 0, 0);
  int legend_height = bd_kind_bar_paint_legend (&bar, cr, x, legend_y, width);
  gboolean is_key_beside =
      key_width == 0 ||
      bd_kind_bar_paint_legend (&bar, NULL, 0, 0, width - key_width - KEY_GAP) == row_height;

  if (cr != NULL)
    {
      bd_kind_bar_paint (&bar, cr, (cairo_rectangle_int_t){ x, y, width, bar_height });
      bd_critical_path_marks_paint_key (self->lanes, cr, self->palette, self->labels,
                                        is_key_beside ? x + width - key_width : x,
                                        is_key_beside ? legend_y : legend_y + legend_height);
    }

  return legend_y - y + legend_height + (is_key_beside ? 0 : row_height);
}

static int
paint_paragraph (cairo_t *cr, const char *text, const char *font, BdColor color, int y, int width)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoLayout) layout = pango_layout_new (context);
  g_autoptr (PangoFontDescription) description = pango_font_description_from_string (font);
  g_autofree char *printable = bd_format_printable (text);
  int height;

  g_object_unref (context);
  pango_layout_set_font_description (layout, description);
  pango_layout_set_width (layout, (width - 2 * MARGIN) * PANGO_SCALE);
  pango_layout_set_height (layout, -MAX_PARAGRAPH_LINES);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_text (layout, printable, -1);
  pango_layout_get_pixel_size (layout, NULL, &height);

  if (cr != NULL)
    {
      bd_color_set_source (color, cr);
      cairo_move_to (cr, MARGIN, y);
      pango_cairo_show_layout (cr, layout);
      cairo_new_path (cr);
    }

  return height + SPACING;
}

static int
paint_lanes (const BdCriticalPathPicture *self, cairo_t *cr, int y, int width)
{
  int row_height = bd_text_cache_get_row_height (self->labels);
  int titles_width = bd_lane_layout_suggest_titles_width (width, row_height);
  BdLaneViewport view = { bd_time_axis (self->lanes->path->range, MAX (1, width - titles_width)),
                          titles_width, 0, row_height };
  g_autoptr (BdLaneLayout) layout = bd_lane_layout_new (self->lanes->list, &view);
  BdLanePainter painter = { self->palette, self->labels, bd_critical_path_overlay_paint,
                            self->lanes };

  layout->view.height = layout->content_height;
  if (cr != NULL)
    {
      cairo_save (cr);
      cairo_translate (cr, 0, y);
      bd_lane_painter_paint (&painter, cr, layout);
      bd_color_fill (self->palette->rule, cr, 0, 0, width, 1);
      cairo_restore (cr);
    }

  return layout->content_height;
}

static int
paint_parts (const BdCriticalPathPicture *self, cairo_t *cr, int width)
{
  const BdCriticalPath *path = self->lanes->path;
  g_autofree char *answer = bd_critical_path_dup_answer (path, self->lanes->graph);
  g_autoptr (BdDiagnostic) dead_end = bd_critical_path_dup_warning (path, self->lanes->graph);
  g_autofree char *warning = bd_diagnostic_describe (dead_end);
  int y = MARGIN;

  y += paint_paragraph (cr, answer, "Sans Bold 15px", self->palette->text, y, width);
  if (dead_end != NULL)
    y += paint_paragraph (cr, warning, "Sans 13px", self->palette->dim_text, y, width);
  if (path->segments.len == 0)
    return y + MARGIN - SPACING;

  y += bd_critical_path_picture_paint_bar (self, cr, MARGIN, y, width - 2 * MARGIN) + SPACING;
  return y + paint_lanes (self, cr, y, width);
}

int
bd_critical_path_picture_paint (const BdCriticalPathPicture *self, cairo_t *cr, int width)
{
  if (cr != NULL)
    bd_color_fill (self->palette->background, cr, 0, 0, width, paint_parts (self, NULL, width));

  return paint_parts (self, cr, width);
}
