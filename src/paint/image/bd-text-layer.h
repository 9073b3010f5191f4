#pragma once

#include <cairo.h>
#include <glib.h>

/* cairo writes the letters of an SVG as outlines. A text layer lays unseen text over them, so that
 * names can be searched for and copied, and show in full under the pointer.
 */

/* From now on, what is noted on @cr is appended to @elements as SVG. It borrows @elements. */
void bd_text_layer_attach (cairo_t *cr, GString *elements);

/* Says that @text, or a shorter form of it, was drawn in @area. Does nothing without a layer. */
void bd_text_layer_note (cairo_t *cr, const char *text, cairo_rectangle_int_t area);

/* Returns @text as the content of an XML element. Free it with g_free(). */
char *bd_text_layer_escape (const char *text);
