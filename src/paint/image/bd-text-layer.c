#include "paint/image/bd-text-layer.h"

#include "profile/bd-format.h"

#define MAX_CHARS 1000

static const cairo_user_data_key_t layer_key;

void
bd_text_layer_attach (cairo_t *cr, GString *elements)
{
  cairo_set_user_data (cr, &layer_key, elements, NULL);
}

char *
bd_text_layer_escape (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *start =
      g_utf8_substring (valid, 0, MIN (g_utf8_strlen (valid, -1), (glong) MAX_CHARS));
  g_autofree char *printable = bd_format_printable (start);
  g_autoptr (GString) allowed = g_string_new (printable);

  /* XML has no way to write these two. */
  g_string_replace (allowed, "\xef\xbf\xbe", "\ufffd", 0);
  g_string_replace (allowed, "\xef\xbf\xbf", "\ufffd", 0);
  return g_markup_escape_text (allowed->str, -1);
}

void
bd_text_layer_note (cairo_t *cr, const char *text, cairo_rectangle_int_t area)
{
  GString *elements = cairo_get_user_data (cr, &layer_key);
  double x = area.x;
  double baseline = area.y + 0.75 * area.height;

  if (elements == NULL || area.width <= 0 || !cairo_in_clip (cr, x + 1, baseline))
    return;

  g_autofree char *escaped = bd_text_layer_escape (text);

  cairo_user_to_device (cr, &x, &baseline);
  g_string_append_printf (elements,
                          "<text x=\"%d\" y=\"%d\" textLength=\"%d\" "
                          "lengthAdjust=\"spacingAndGlyphs\">%s<title>%s</title></text>\n",
                          (int) x, (int) baseline, area.width, escaped, escaped);
}
