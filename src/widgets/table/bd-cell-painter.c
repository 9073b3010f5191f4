#include "widgets/table/bd-cell-painter.h"

#include <math.h>
#include <string.h>

#include "base/bd-utf8.h"
#include "paint/flame/bd-diff-painter.h"
#include "profile/bd-format.h"
#include "symbols/names/bd-symbol-name.h"
#include "widgets/bd-style.h"

#define DOT_SIZE 8
#define GAP 7

/* More than any screen shows. Shaping takes time by the length of the text. */
#define MAX_CHARS 400

typedef struct
{
  PangoWeight weight;
  double scale;
  gboolean tabular;
} Font;

static const Font plain_font = { PANGO_WEIGHT_NORMAL, 1, FALSE };
static const Font number_font = { PANGO_WEIGHT_NORMAL, 1, TRUE };
static const Font small_font = { PANGO_WEIGHT_NORMAL, 0.88, FALSE };

/* Returns the natural width. */
static int
set_text (BdCellPainter *self, const char *text, Font font)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  const char *end = bd_utf8_advance (text, MAX_CHARS);
  int width;

  pango_attr_list_insert (attributes, pango_attr_weight_new (font.weight));
  pango_attr_list_insert (attributes, pango_attr_scale_new (font.scale));
  if (font.tabular)
    pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));

  pango_layout_set_width (self->layout, -1);
  pango_layout_set_attributes (self->layout, attributes);
  pango_layout_set_text (self->layout, text, (int) (end - text));
  pango_layout_get_pixel_size (self->layout, &width, NULL);
  return width;
}

/* Returns the width that the text has then. */
static int
limit_width (BdCellPainter *self, int width, int limit)
{
  if (width > limit)
    {
      pango_layout_set_width (self->layout, MAX (limit, 0) * PANGO_SCALE);
      pango_layout_get_pixel_size (self->layout, &width, NULL);
    }

  return width;
}

/* All text stands on one baseline, whatever its size or script. */
static void
add_layout (BdCellPainter *self, GtkSnapshot *snapshot, int x, BdColor color)
{
  int y = self->baseline - PANGO_PIXELS (pango_layout_get_baseline (self->layout));
  GdkRGBA rgba = bd_style_get_rgba (color, 1);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (x, y));
  gtk_snapshot_append_layout (snapshot, self->layout, &rgba);
  gtk_snapshot_restore (snapshot);
}

static void
add_rounded (GtkSnapshot *snapshot, graphene_rect_t area, float radius, GdkRGBA color)
{
  GskRoundedRect outline;

  gtk_snapshot_push_rounded_clip (snapshot,
                                  gsk_rounded_rect_init_from_rect (&outline, &area, radius));
  gtk_snapshot_append_color (snapshot, &color, &area);
  gtk_snapshot_pop (snapshot);
}

/* Returns a context for strokes, with its origin in the middle of an icon's place. */
static cairo_t *
begin_icon (BdCellPainter *self, GtkSnapshot *snapshot, int x, BdColor color)
{
  graphene_rect_t area = GRAPHENE_RECT_INIT (x, 0, BD_CELL_ICON_WIDTH, self->row_height);
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &area);
  int middle_x = x + BD_CELL_ICON_WIDTH / 2;
  int middle_y = self->row_height / 2;

  cairo_translate (cr, middle_x, middle_y);
  cairo_set_line_width (cr, 1.6);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  bd_color_set_source (color, cr);
  return cr;
}

BdCellPainter *
bd_cell_painter_new (GtkWidget *widget)
{
  BdCellPainter *self = g_new0 (BdCellPainter, 1);
  g_autofree char *widest_share = bd_format_share (1, 1);
  int height;

  self->palette = bd_style_get_palette ();
  self->layout = gtk_widget_create_pango_layout (widget, NULL);
  pango_layout_set_single_paragraph_mode (self->layout, TRUE);
  pango_layout_set_auto_dir (self->layout, FALSE);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);

  self->digit_width = set_text (self, "0", number_font);
  self->share_width = set_text (self, widest_share, number_font);
  pango_layout_get_pixel_size (self->layout, NULL, &height);
  self->row_height = height + 6;
  self->baseline = 3 + PANGO_PIXELS (pango_layout_get_baseline (self->layout));
  return self;
}

void
bd_cell_painter_free (BdCellPainter *self)
{
  g_object_unref (self->layout);
  g_free (self);
}

void
bd_cell_painter_add_expander (BdCellPainter *self, GtkSnapshot *snapshot, gboolean open, int x)
{
  cairo_t *cr = begin_icon (self, snapshot, x, self->palette->dim_text);

  if (open)
    cairo_rotate (cr, G_PI / 2);
  cairo_move_to (cr, -1.75, -3.5);
  cairo_line_to (cr, 1.75, 0);
  cairo_line_to (cr, -1.75, 3.5);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

int
bd_cell_painter_add_depth (BdCellPainter *self, GtkSnapshot *snapshot, guint32 depth, int x)
{
  g_autofree char *text = g_strdup_printf ("%u", depth + 1);
  int width = set_text (self, text, small_font);

  add_layout (self, snapshot, x, self->palette->dim_text);
  return width + GAP;
}

static void
add_check (BdCellPainter *self, GtkSnapshot *snapshot, BdCheck check, int x)
{
  const BdPalette *palette = self->palette;
  int top = self->row_height / 2 - 7;
  graphene_rect_t box = GRAPHENE_RECT_INIT (x + 3, top, 14, 14);

  if (check == BD_CHECK_OFF)
    {
      GdkRGBA color = bd_style_get_rgba (palette->dim_text, palette->high_contrast ? 1 : 0.6f);
      GskRoundedRect outline;

      gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&outline, &box, 4),
                                  (float[]){ 1, 1, 1, 1 },
                                  (GdkRGBA[]){ color, color, color, color });
      return;
    }

  add_rounded (snapshot, box, 4, bd_style_get_rgba (palette->accent, 1));

  cairo_t *cr = begin_icon (self, snapshot, x, palette->background);

  cairo_move_to (cr, -3.5, 0);
  if (check == BD_CHECK_ON)
    cairo_line_to (cr, -1, 2.75);
  cairo_line_to (cr, 3.5, check == BD_CHECK_ON ? -2.75 : 0);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

/* Returns the width taken by the check box and the dot. */
static int
add_prefix (BdCellPainter *self, GtkSnapshot *snapshot, const BdCell *cell, int x)
{
  int width = 0;

  if (cell->check != BD_CHECK_NONE)
    {
      add_check (self, snapshot, cell->check, x);
      width += BD_CELL_ICON_WIDTH + 3;
    }

  if (cell->profile != NULL)
    {
      BdRole role = cell->profile->categories[cell->category].role;
      BdColor color = bd_palette_get_role_color (self->palette, role);
      int top = (self->row_height - DOT_SIZE) / 2;

      add_rounded (snapshot, GRAPHENE_RECT_INIT (x + width, top, DOT_SIZE, DOT_SIZE),
                   DOT_SIZE / 2.f,
                   bd_style_get_rgba (color, cell->flags & BD_CELL_DIM ? 0.45f : 1));
      width += DOT_SIZE + GAP;
    }

  return width;
}

static BdColor
get_text_color (const BdCellPainter *self, const BdCell *cell)
{
  if (cell->color != 0)
    return cell->color;
  if (cell->flags & BD_CELL_SIGNED)
    return bd_diff_get_text_color (self->palette, BD_DIFF_SIGNED_COLORS, cell->value);

  return cell->flags & BD_CELL_DIM ? self->palette->dim_text : self->palette->text;
}

static Font
get_font (const BdCell *cell, Font font)
{
  if (cell->flags & (BD_CELL_STRONG | BD_CELL_MATCH))
    font.weight = PANGO_WEIGHT_BOLD;

  return font;
}

gboolean
bd_cell_painter_add_text (BdCellPainter *self,
                          GtkSnapshot *snapshot,
                          const BdCell *cell,
                          int x,
                          int width)
{
  const BdPalette *palette = self->palette;
  g_autofree char *text = bd_cell_format_text (cell);
  g_autofree char *detail = bd_cell_format_detail (cell);
  int end = x + width;

  x += add_prefix (self, snapshot, cell, x);

  int room = MAX (end - x, 0);
  int natural = set_text (self, text, get_font (cell, plain_font));
  int used = natural;

  /* The end of a qualified name says the most, so an ellipsis is the last resort. */
  if (natural > room && cell->kind == BD_CELL_FUNCTION)
    {
      gint64 n_chars = (gint64) pango_layout_get_character_count (self->layout) * room / natural;
      g_autofree char *shorter = bd_symbol_name_shorten (text, MAX (n_chars, 8));

      used = set_text (self, shorter, get_font (cell, plain_font));
    }

  used = limit_width (self, used, room);
  if (cell->flags & BD_CELL_MATCH)
    add_rounded (snapshot, GRAPHENE_RECT_INIT (x - 3, 2, used + 6, self->row_height - 4), 4,
                 bd_style_get_rgba (palette->warning, 0.25f));
  add_layout (self, snapshot, x, get_text_color (self, cell));

  if (*detail == '\0')
    return natural <= room;

  x += used + GAP + 2;
  if (natural > room || end - x < 4 * self->digit_width)
    return FALSE;

  natural = set_text (self, detail, small_font);
  limit_width (self, natural, end - x);
  add_layout (self, snapshot, x, palette->dim_text);
  return natural <= end - x;
}

static void
add_bar (BdCellPainter *self, GtkSnapshot *snapshot, const BdCell *cell, int x, int width)
{
  int length = (int) lround (bd_cell_get_fraction (cell) * (width + BD_CELL_PADDING));
  int end = x + width + BD_CELL_PADDING / 2;
  gboolean is_colored = cell->color != 0 || cell->flags & BD_CELL_SIGNED;

  if (length > 1)
    add_rounded (
        snapshot, GRAPHENE_RECT_INIT (end - length, 2, length, self->row_height - 4), 3,
        bd_style_get_rgba (is_colored ? get_text_color (self, cell) : self->palette->accent,
                           self->palette->dark ? 0.17f : 0.13f));
}

gboolean
bd_cell_painter_add_number (BdCellPainter *self,
                            GtkSnapshot *snapshot,
                            const BdCell *cell,
                            int x,
                            int width)
{
  const BdPalette *palette = self->palette;
  gboolean is_nothing = cell->kind == BD_CELL_COST && cell->value == 0;
  g_autofree char *text = is_nothing ? g_strdup ("–") : bd_cell_format_text (cell);
  g_autofree char *share = bd_cell_format_detail (cell);
  int share_room = cell->kind == BD_CELL_COST ? self->share_width + GAP : 0;

  add_bar (self, snapshot, cell, x, width);

  int natural = set_text (self, text, get_font (cell, number_font));
  gboolean fits = natural + share_room <= width + BD_CELL_PADDING;

  /* The share gives way before the value loses a digit. */
  if (!fits)
    share_room = 0;

  int used = limit_width (self, natural, width + BD_CELL_PADDING - share_room);

  add_layout (self, snapshot, x + width - share_room - used,
              is_nothing ? palette->dim_text : get_text_color (self, cell));
  if (share_room > 0 && *share != '\0')
    add_layout (self, snapshot, x + width - set_text (self, share, number_font), palette->dim_text);

  return fits;
}
