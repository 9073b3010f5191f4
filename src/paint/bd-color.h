#pragma once

#include <cairo.h>
#include <glib.h>

/* An opaque sRGB colour, 0xRRGGBB. */
typedef guint32 BdColor;

/* From OKLCH, in which equal @lightness (0 to 1) looks equally light at every hue. A colour that
 * sRGB cannot show loses @chroma until it fits.
 */
BdColor bd_color_from_oklch (double lightness, double chroma, double hue_degrees);

/* Gives @from for a @share of 0, and @to for 1. */
BdColor bd_color_mix (BdColor from, BdColor to, double share);

/* The WCAG contrast ratio, from 1 to 21. */
double bd_color_get_contrast (BdColor self, BdColor other);

void bd_color_set_source (BdColor self, cairo_t *cr);
void bd_color_fill (BdColor self, cairo_t *cr, double x, double y, double width, double height);
