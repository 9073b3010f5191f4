#pragma once

#include "paint/lanes/bd-lane-layout.h"
#include "widgets/bd-navigator.h"

/* A lane view shows lanes on a time axis, with a selected range over them. It knows nothing of what
 * they hold: see BdLane. As it is, it zooms, pans and selects items as docs/chart.md says. Give it
 * an accessible label; its description is the selection. Without `vexpand` it takes the height that
 * its lanes need, up to a limit.
 *
 * The timeline, the minimap and the memory graph derive from it. Each brings its own lanes, sets
 * the fields of its class, and replaces the hover, click and keys of BdNavigatorClass.
 *
 * Signals, only for what the user does:
 *   hovered (const char *text)                       a description, or NULL
 *   selected ()
 *   range-selected (gint64 start_ns, gint64 end_ns)  answer it with bd_lane_view_set_range()
 *   context-menu (double x, double y)                for the selection, which may be nothing
 * And for any cause:
 *   view-changed ()   of the visible time
 *   lanes-changed ()  of the lanes, their folds or their looks
 */
typedef struct BdLaneView BdLaneView;

/* Anyone may read the first fields. */
struct BdLaneView
{
  BdNavigator parent_instance;

  GPtrArray *lanes;
  BdTimeAxis axis; /* as this view draws it */
  BdLaneSpot selected;
  gint64 anchor_ns; /* where the selection was clicked, or else its start; Up and Down keep to it */

  /* private */
  BdLaneLayout *layout;
  BdLaneView *axis_owner; /* NULL unless the axis is that of another view */
  BdTimeAxis own_axis;
  BdRange range;
  BdLaneSpot hovered;
  gboolean wants_reveal;

  BdTimeAxis start_axis; /* the shared axis when the gesture began */
  BdRange start_range;   /* the range then, cut to the bounds */
  gboolean drags_range;
  BdRange dragged_range;
};

/* What a drag does. */
typedef enum
{
  BD_LANE_DRAG_PANS,    /* but selects a range from the ruler, or with Shift */
  BD_LANE_DRAG_SELECTS, /* a new range */
  BD_LANE_DRAG_ADJUSTS, /* moves a handle of the range, or else selects a new one */

  /* The view is an overview. It always shows the whole of its axis, and its range is the part that
   * the other views of that axis show. A drag adjusts the range or moves it whole.
   */
  BD_LANE_DRAG_STEERS,
} BdLaneDrag;

typedef struct
{
  BdNavigatorClass parent_class;

  BdLaneDrag drag;
  gboolean hides_ruler;
  int frame_thickness; /* round the range; 0 draws a line at each end instead */

  /* Optional. Returns the accessible description, for g_free(). */
  char *(*describe) (BdLaneView *self);
} BdLaneViewClass;

#define BD_TYPE_LANE_VIEW (bd_lane_view_get_type ())
#define BD_LANE_VIEW(object) G_TYPE_CHECK_INSTANCE_CAST (object, BD_TYPE_LANE_VIEW, BdLaneView)
#define BD_IS_LANE_VIEW(object) G_TYPE_CHECK_INSTANCE_TYPE (object, BD_TYPE_LANE_VIEW)
#define BD_LANE_VIEW_CLASS(klass)                                                                  \
  G_TYPE_CHECK_CLASS_CAST (klass, BD_TYPE_LANE_VIEW, BdLaneViewClass)
#define BD_LANE_VIEW_GET_CLASS(object) BD_LANE_VIEW_CLASS (G_OBJECT_GET_CLASS (object))
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLaneView, g_object_unref)

GType bd_lane_view_get_type (void);
GtkWidget *bd_lane_view_new (void);

/* Gives @self the axis of @other, for good. They then zoom and pan together. No view may have the
 * axis of @self yet.
 */
void bd_lane_view_share_axis (BdLaneView *self, BdLaneView *other);

/* Other bounds than before are shown whole. */
void bd_lane_view_set_bounds (BdLaneView *self, BdRange bounds);

/* Takes a reference to an array of BdLane pointers, which must live until they are replaced. Call
 * it again whenever a lane has changed. The selection stays if its lane does, so clear it first if
 * the items are numbered anew. NULL shows no lanes.
 */
void bd_lane_view_set_lanes (BdLaneView *self, GPtrArray *lanes);

/* Shades the time outside @range. BD_RANGE_ALL shades nothing. */
void bd_lane_view_set_range (BdLaneView *self, BdRange range);

/* The range as it is drawn, which follows the pointer during a drag. */
BdRange bd_lane_view_get_range (BdLaneView *self);

void bd_lane_view_set_visible_range (BdLaneView *self, BdRange range);

/* Shows @range with a margin on each side. */
void bd_lane_view_zoom_to (BdLaneView *self, BdRange range);

/* Pans until @time_ns is in the middle, as far as the bounds allow. */
void bd_lane_view_center_on (BdLaneView *self, gint64 time_ns);

void bd_lane_view_set_selected (BdLaneView *self, BdLaneSpot spot);

/* The time of the selected item, or else the time in view. */
BdRange bd_lane_view_get_current_range (BdLaneView *self);

/* Opens, scrolls and pans as far as it takes to show the selection. */
void bd_lane_view_reveal_selected (BdLaneView *self);

void bd_lane_view_set_fold (BdLaneView *self, BdLane *lane, BdLaneFold fold);

/* The rest is for subclasses. */

/* Borrowed until the view is next arranged. */
const BdLaneLayout *bd_lane_view_get_layout (BdLaneView *self);
BdTimePainter bd_lane_view_get_painter (BdLaneView *self);

/* Of a position in the widget. The time is cut to the bounds. */
gint64 bd_lane_view_to_time (BdLaneView *self, double x);

/* Where the range is drawn. Returns FALSE if there is none. */
gboolean bd_lane_view_get_range_area (BdLaneView *self, cairo_rectangle_int_t *area);

/* Emits `range-selected`. */
void bd_lane_view_select_range (BdLaneView *self, BdRange range);
void bd_lane_view_update_description (BdLaneView *self);
