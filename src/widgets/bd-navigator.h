#pragma once

#include "widgets/bd-canvas.h"

/* A navigator is a canvas that the user explores: the flame graph, and every view of time. It is
 * the one place that listens to the pointer, the wheel, touch gestures and keys. It works out what
 * they mean, and tells the subclass through the functions of its class. Points are in the widget's
 * pixels.
 */
#define BD_TYPE_NAVIGATOR (bd_navigator_get_type ())
G_DECLARE_DERIVABLE_TYPE (BdNavigator, bd_navigator, BD, NAVIGATOR, BdCanvas)

typedef struct
{
  double x;
  double y;
  GdkModifierType modifiers; /* for a click or a drag, those held when the button went down */
} BdPointer;

/* What a drag takes hold of. */
typedef enum
{
  BD_GRIP_NONE,        /* nothing: the place belongs to a child widget */
  BD_GRIP_VIEW,        /* the picture, which pans and scrolls */
  BD_GRIP_NEW_RANGE,   /* a range that begins where the drag does */
  BD_GRIP_RANGE_START, /* one handle of the range */
  BD_GRIP_RANGE_END,
  BD_GRIP_RANGE, /* the whole range, which keeps its length */
} BdGrip;

/* A zoom, and then a pan. */
typedef struct
{
  double factor; /* 1 for no zoom */
  double x;      /* stays in place during the zoom */
  double dx;     /* how far to the right the view goes */

  /* Whether it counts from the view of note_start(). Drags and pinches do, so that the rounding of
   * their many small steps does not add up.
   */
  gboolean is_from_start;
} BdMove;

struct _BdNavigatorClass
{
  BdCanvasClass parent_class;

  double zoom_per_wheel_step; /* 0 for a view that neither zooms nor pans */
  gboolean wheel_zooms;       /* also without Ctrl */
  gboolean takes_ctrl_keys;

  /* Optional. The pointer has moved, or the picture has moved under it. @pointer is NULL when it
   * has left or is dragging. Returns the name of a cursor, or NULL for that of the grip.
   */
  const char *(*hover) (BdNavigator *self, const BdPointer *pointer);
  void (*click) (BdNavigator *self, const BdPointer *pointer, int n_presses);

  /* Optional. */
  void (*open_menu) (BdNavigator *self, double x, double y);

  /* Optional. The view's own keys, which come before those that zoom and scroll. Keys of the keypad
   * arrive as their twins, and Shift+F10 as Menu.
   */
  gboolean (*press_key) (BdNavigator *self, guint key, GdkModifierType modifiers);

  /* A drag or a pinch may follow. */
  void (*note_start) (BdNavigator *self);
  void (*move) (BdNavigator *self, const BdMove *move);
  void (*reset_zoom) (BdNavigator *self);

  /* Where the keys zoom to. */
  double (*get_selection_x) (BdNavigator *self);

  /* Optional, for a view with a range. Without them, every drag has BD_GRIP_VIEW. */
  BdGrip (*find_grip) (BdNavigator *self, const BdPointer *pointer);
  void (*drag_range) (BdNavigator *self, BdGrip grip, double from_x, double to_x);
  void (*drop_range) (BdNavigator *self);
};

/* For when the picture has changed under a resting pointer. */
void bd_navigator_queue_hover (BdNavigator *self);

/* Returns NULL when the pointer has left or is dragging. */
const BdPointer *bd_navigator_get_pointer (BdNavigator *self);

/* Pans as a key or a notch of the wheel does. A negative step goes to the left. */
void bd_navigator_pan (BdNavigator *self, double n_steps);
