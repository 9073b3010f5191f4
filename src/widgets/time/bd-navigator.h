#pragma once

#include "widgets/bd-canvas.h"

/* The pointer, the touch gestures and the keys by which the flame graph and the lanes are explored
 * alike. Each function gets the canvas as @view, and points are in its pixels.
 */
typedef struct
{
  double zoom_per_wheel_step;

  /* The pointer has moved or left, or the picture has moved under it. */
  void (*hover) (gpointer view);
  void (*click) (gpointer view, int n_presses, double x, double y, GdkModifierType state);
  void (*open_menu) (gpointer view, double x, double y);

  /* A drag or a pinch may follow. Those tell how far they are from here. */
  void (*note_start) (gpointer view);
  /* Optional. The pointer has moved far enough from @x, @y for a drag. */
  void (*begin_drag) (gpointer view, double x, double y, GdkModifierType state);
  void (*drag) (gpointer view, double x, double dx, double dy);
  /* Optional. */
  void (*end_drag) (gpointer view);
  void (*pinch) (gpointer view, double scale, double x);

  void (*zoom_at) (gpointer view, double factor, double x);
  void (*zoom_on_selection) (gpointer view, double factor);
  void (*reset_zoom) (gpointer view);
  /* @share is of the view's width. */
  void (*pan) (gpointer view, double share);

  /* The view's own keys, which come before those for zooming and scrolling. */
  gboolean (*press_key) (gpointer view, guint key, gboolean has_shift);
} BdNavigatorKind;

/* A part of the view's own struct. The view may read it. */
typedef struct
{
  const BdNavigatorKind *kind;
  BdCanvas *view;
  gboolean has_pointer;
  double pointer_x;
  double pointer_y;
  gboolean is_dragging;
  int start_scroll_y; /* when the gesture began */
  guint hover_source;
} BdNavigator;

void bd_navigator_init (BdNavigator *self, const BdNavigatorKind *kind, BdCanvas *view);

/* For when the view is disposed of. */
void bd_navigator_stop (BdNavigator *self);

/* For when the picture has changed under a resting pointer. */
void bd_navigator_queue_hover (BdNavigator *self);
