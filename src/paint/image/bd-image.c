#include "config.h"

#include "paint/image/bd-image.h"

#include <glib/gi18n.h>

#include "paint/image/bd-text-layer.h"
#include "profile/bd-format.h"

#define MARGIN 14
#define SPACING 3
#define MAX_PARAGRAPH_LINES 6
#define TITLE_FONT "Sans Bold 17px"
#define LEAD_FONT "Sans Bold 15px"
#define CAPTION_FONT "Sans 13px"

typedef struct
{
  BdImagePartFunc func;
  gpointer data;
} Part;

static void
part_clear (gpointer part)
{
  g_free (((Part *) part)->data);
}

static char *
make_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return bd_format_printable (valid);
}

BdImage *
bd_image_new (const char *title, const BdPalette *palette)
{
  BdImage *self = g_new0 (BdImage, 1);

  self->title = make_printable (title);
  self->captions = g_ptr_array_new_with_free_func (g_free);
  self->keys = bd_color_keys_new ();
  self->palette = palette;
  self->labels = bd_text_cache_new (NULL);
  self->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_array_set_clear_func (self->parts, part_clear);
  return self;
}

void
bd_image_free (BdImage *self)
{
  g_array_unref (self->parts);
  bd_text_cache_free (self->labels);
  g_array_unref (self->keys);
  g_ptr_array_unref (self->captions);
  g_free (self->lead);
  g_free (self->title);
  g_free (self);
}

void
bd_image_add_caption (BdImage *self, const char *text)
{
  g_ptr_array_add (self->captions, make_printable (text));
}

void
bd_image_add_key (BdImage *self, BdColor fill, const char *name)
{
  g_array_append_vals (self->keys, &(BdColorKey){ fill, make_printable (name) }, 1);
}

void
bd_image_add_part (BdImage *self, BdImagePartFunc func, gconstpointer data, gsize size)
{
  g_array_append_vals (self->parts, &(Part){ func, g_memdup2 (data, size) }, 1);
}

/* This and the next return the y below what they paint, and only measure for a NULL @cr. */
static int
paint_paragraph (cairo_t *cr, const char *text, const char *font, BdColor color, int y, int width)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoLayout) layout = pango_layout_new (context);
  g_autoptr (PangoFontDescription) description = pango_font_description_from_string (font);
  cairo_rectangle_int_t area = { MARGIN, y };

  g_object_unref (context);
  pango_layout_set_font_description (layout, description);
  pango_layout_set_width (layout, (width - 2 * MARGIN) * PANGO_SCALE);
  pango_layout_set_height (layout, -MAX_PARAGRAPH_LINES);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &area.width, &area.height);

  if (cr != NULL)
    {
      bd_color_set_source (color, cr);
      cairo_move_to (cr, MARGIN, y);
      pango_cairo_show_layout (cr, layout);
      cairo_new_path (cr);
      bd_text_layer_note (cr, text, area);
    }

  return y + area.height + SPACING;
}

static int
paint_heading (const BdImage *self, cairo_t *cr, int width)
{
  int y = paint_paragraph (cr, self->title, TITLE_FONT, self->palette->text, MARGIN, width);

  if (self->lead != NULL)
    y = paint_paragraph (cr, self->lead, LEAD_FONT, self->palette->text, y + SPACING, width);
  for (guint i = 0; i < self->captions->len; i++)
    y = paint_paragraph (cr, self->captions->pdata[i], CAPTION_FONT, self->palette->dim_text, y,
                         width);

  y += bd_color_keys_paint (self->keys, cr, self->palette, self->labels,
                            (cairo_rectangle_int_t){ MARGIN, y, width - 2 * MARGIN });
  return y + 2 * SPACING;
}

int
bd_image_measure (const BdImage *self, int width)
{
  int height = paint_heading (self, NULL, width);

  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = &g_array_index (self->parts, Part, i);

      height += part->func (self, part->data, NULL, width - 2 * MARGIN, 0);
    }

  return height + MARGIN;
}

static void
paint_parts (const BdImage *self, cairo_t *cr, int y, int width, int bottom)
{
  for (guint i = 0; i < self->parts->len && y < bottom; i++)
    {
      const Part *part = &g_array_index (self->parts, Part, i);
      int height = MIN (part->func (self, part->data, NULL, width, 0), bottom - y);

      cairo_save (cr);
      cairo_translate (cr, MARGIN, y);
      cairo_rectangle (cr, 0, 0, width, height);
      cairo_clip (cr);
      part->func (self, part->data, cr, width, height);
      cairo_restore (cr);
      y += height;
    }
}

void
bd_image_paint (const BdImage *self, cairo_t *cr, int width, int height)
{
  int bottom = height - MARGIN;

  bd_color_fill (self->palette->background, cr, 0, 0, width, height);

  int top = paint_heading (self, cr, width);

  if (bd_image_measure (self, width) > height)
    {
      bottom -= bd_text_cache_get_row_height (self->labels);
      bd_color_fill (self->palette->background, cr, 0, bottom, width, height - bottom);
      paint_paragraph (cr, _ ("The view goes on below the edge of this image."), CAPTION_FONT,
                       self->palette->dim_text, bottom + 2 * SPACING, width);
    }

  paint_parts (self, cr, top, width - 2 * MARGIN, bottom);
}
