#include "paint/bd-text-cache.h"

#include "base/bd-utf8.h"
#include "paint/image/bd-text-layer.h"
#include "profile/bd-excerpt.h"
#include "symbols/names/bd-symbol-name.h"

#define FONT_SCALE 0.86
#define FILE_FONT "Sans 10.5"
#define ROW_PADDING 4
#define MAX_LABELS 4096
#define MAX_LABEL_CHARS 400 /* more than any screen has room for */
#define MIN_CHARS_BEFORE_ELLIPSIS 3

typedef struct
{
  PangoLayout *layout;
  int width;
} Label;

struct BdTextCache
{
  PangoContext *context;
  PangoFontDescription *font;
  GHashTable *labels; /* text -> Label */
  Label *ellipsis;
  int line_height;
  int baseline;
  double char_width; /* an average */
};

static Label *
label_new (const BdTextCache *self, const char *text)
{
  Label *label = g_new (Label, 1);
  g_autofree char *line = bd_excerpt_line (text);
  const char *end = bd_utf8_advance (line, MAX_LABEL_CHARS);

  label->layout = pango_layout_new (self->context);
  pango_layout_set_font_description (label->layout, self->font);
  pango_layout_set_single_paragraph_mode (label->layout, TRUE);
  pango_layout_set_auto_dir (label->layout, FALSE);
  pango_layout_set_text (label->layout, line, (int) (end - line));
  pango_layout_get_pixel_size (label->layout, &label->width, NULL);
  return label;
}

static void
label_free (gpointer data)
{
  Label *label = data;

  g_object_unref (label->layout);
  g_free (label);
}

/* Valid until the next look-up. */
static const Label *
get_label (BdTextCache *self, const char *text)
{
  Label *label = g_hash_table_lookup (self->labels, text);

  if (label != NULL)
    return label;

  if (g_hash_table_size (self->labels) >= MAX_LABELS)
    g_hash_table_remove_all (self->labels);

  label = label_new (self, text);
  g_hash_table_insert (self->labels, g_strdup (text), label);
  return label;
}

/* A context of our own stays left-to-right, as code and time do in every locale. */
static PangoContext *
create_context (PangoContext *model)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());

  pango_context_set_base_dir (context, PANGO_DIRECTION_LTR);
  if (model != NULL)
    {
      pango_cairo_context_set_resolution (context, pango_cairo_context_get_resolution (model));
      pango_cairo_context_set_font_options (context, pango_cairo_context_get_font_options (model));
    }

  return context;
}

BdTextCache *
bd_text_cache_new (PangoContext *context)
{
  static const char sample[] = "Document::FlushPending_notifications";
  BdTextCache *self = g_new0 (BdTextCache, 1);

  self->context = create_context (context);
  self->font = context != NULL
                   ? pango_font_description_copy (pango_context_get_font_description (context))
                   : pango_font_description_from_string (FILE_FONT);

  double size = pango_font_description_get_size (self->font) * FONT_SCALE;

  if (pango_font_description_get_size_is_absolute (self->font))
    pango_font_description_set_absolute_size (self->font, size);
  else
    pango_font_description_set_size (self->font, (int) size);

  self->labels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, label_free);
  self->ellipsis = label_new (self, "…");

  const Label *label = get_label (self, sample);

  pango_layout_get_pixel_size (label->layout, NULL, &self->line_height);
  self->baseline = PANGO_PIXELS (pango_layout_get_baseline (label->layout));
  self->char_width = MAX (1, label->width / (double) strlen (sample));
  return self;
}

void
bd_text_cache_free (BdTextCache *self)
{
  g_hash_table_unref (self->labels);
  label_free (self->ellipsis);
  pango_font_description_free (self->font);
  g_object_unref (self->context);
  g_free (self);
}

int
bd_text_cache_get_row_height (const BdTextCache *self)
{
  return self->line_height + ROW_PADDING;
}

int
bd_text_cache_measure (BdTextCache *self, const char *text)
{
  return get_label (self, text)->width;
}

/* The count of characters is a guess, so it starts high and shrinks until the name fits. The sign
 * of a change is no part of the name, and stays.
 */
static const Label *
get_shortened_label (BdTextCache *self, const char *name, int width)
{
  static const double allowances[] = { 1.15, 0.95, 0.75 };
  const Label *label = NULL;
  gboolean has_sign = g_str_has_prefix (name, "+ ") || g_str_has_prefix (name, "− ");
  int sign_bytes = has_sign ? (int) strcspn (name, " ") + 1 : 0;
  guint sign_chars = has_sign ? 2 : 0;

  for (gsize i = 0; i < G_N_ELEMENTS (allowances); i++)
    {
      guint max_chars = (guint) (allowances[i] * width / self->char_width);
      g_autofree char *rest =
          bd_symbol_name_shorten (name + sign_bytes, MAX (max_chars, sign_chars) - sign_chars);
      g_autofree char *text = g_strdup_printf ("%.*s%s", sign_bytes, name, rest);

      label = get_label (self, text);
      if (label->width <= width || g_utf8_strlen (text, -1) > max_chars)
        break;
    }

  return label;
}

static void
show_label (const Label *label, cairo_t *cr, int x, int baseline)
{
  cairo_move_to (cr, x, baseline);
  pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (label->layout, 0));
  cairo_new_path (cr);
}

/* Clipping between two characters costs a third of having Pango ellipsize. */
static int
show_cut_label (const BdTextCache *self,
                const Label *label,
                cairo_t *cr,
                cairo_rectangle_int_t area,
                int baseline)
{
  PangoLayoutLine *line = pango_layout_get_line_readonly (label->layout, 0);
  int room = area.width - self->ellipsis->width;
  int index, trailing, edge;

  pango_layout_line_x_to_index (line, room * PANGO_SCALE, &index, &trailing);
  pango_layout_line_index_to_x (line, index, FALSE, &edge);
  if (room <= 0 || index < MIN_CHARS_BEFORE_ELLIPSIS)
    return 0;

  edge = MIN (PANGO_PIXELS (edge), room);
  cairo_save (cr);
  cairo_rectangle (cr, area.x, area.y, edge, area.height);
  cairo_clip (cr);
  show_label (label, cr, area.x, baseline);
  cairo_restore (cr);

  show_label (self->ellipsis, cr, area.x + edge, baseline);
  return edge + self->ellipsis->width;
}

int
bd_text_cache_draw (BdTextCache *self,
                    cairo_t *cr,
                    const char *text,
                    BdTextStyle kind,
                    BdColor color,
                    cairo_rectangle_int_t area)
{
  int baseline = area.y + (area.height - self->line_height) / 2 + self->baseline;

  if (area.width <= 0)
    return 0;

  const Label *label = kind == BD_TEXT_STYLE_SYMBOL ? get_shortened_label (self, text, area.width)
                                                    : get_label (self, text);

  bd_color_set_source (color, cr);
  if (label->width > area.width)
    area.width = show_cut_label (self, label, cr, area, baseline);
  else
    {
      show_label (label, cr, area.x, baseline);
      area.width = label->width;
    }

  bd_text_layer_note (cr, text, area);
  return area.width;
}
