#pragma once

#include <gtk/gtk.h>

#include "paint/bd-palette.h"
#include "paint/bd-text-cache.h"

/* A canvas is the base of the widgets that a painter draws. It keeps the picture until that is
 * invalidated or the size, scale, font or theme changes, so that gtk_widget_queue_draw() costs only
 * the overlay. It scrolls up and down by itself: do not put it in a scrolled window.
 */
#define BD_TYPE_CANVAS (bd_canvas_get_type ())
G_DECLARE_DERIVABLE_TYPE (BdCanvas, bd_canvas, BD, CANVAS, GtkWidget)

struct _BdCanvasClass
{
  GtkWidgetClass parent_class;

  /* Optional. Returns the height that the widget needs at @width, which is -1 if it is unknown. */
  int (*measure_height) (BdCanvas *self, int width);

  /* Optional. Lays out for this size and the scroll position, and returns the content's height. It
   * runs again if that height moves the scroll position.
   */
  int (*arrange) (BdCanvas *self, int width, int height);

  /* Paints every pixel. */
  void (*paint) (BdCanvas *self, cairo_t *cr, int width, int height);

  /* Optional. Adds what changes often, such as hover and selection, over the picture. */
  void (*overlay) (BdCanvas *self, GtkSnapshot *snapshot);
};

/* Has the widget arranged and painted again before its next frame. */
void bd_canvas_invalidate (BdCanvas *self);

/* Arranges now, if that is due, as before a hit test. */
void bd_canvas_ensure_arranged (BdCanvas *self);

const BdPalette *bd_canvas_get_palette (BdCanvas *self);
BdTextCache *bd_canvas_get_labels (BdCanvas *self);
int bd_canvas_get_row_height (BdCanvas *self);

/* In pixels. A position past the content's end is pulled back when the widget is next arranged. */
int bd_canvas_get_scroll (BdCanvas *self);
void bd_canvas_set_scroll (BdCanvas *self, int scroll_y);

/* Stops at the content's end. Returns FALSE if all of the content is in view. */
gboolean bd_canvas_scroll_by (BdCanvas *self, double dy);

/* For overlays. An outline lies inside @area. */
void
bd_snapshot_fill (GtkSnapshot *snapshot, BdColor color, float alpha, cairo_rectangle_int_t area);
void bd_snapshot_outline (GtkSnapshot *snapshot,
                          BdColor color,
                          int thickness,
                          cairo_rectangle_int_t area);
