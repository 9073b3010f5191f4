#include "app/workspace/bd-wrap-layout.h"

#define COLUMN_GAP 6
#define LINE_GAP 4

struct _BdWrapLayout
{
  GtkLayoutManager parent_instance;
};

G_DEFINE_FINAL_TYPE (BdWrapLayout, bd_wrap_layout, GTK_TYPE_LAYOUT_MANAGER)

/* Finds the largest minimum size among the children. */
static int
measure_largest (GtkWidget *widget, GtkOrientation orientation)
{
  int largest = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int minimum;

      gtk_widget_measure (child, orientation, -1, &minimum, NULL, NULL, NULL);
      largest = MAX (largest, minimum);
    }

  return largest;
}

/* Returns the size that the lines take up. */
static GtkRequisition
flow (GtkWidget *widget, int width, gboolean allocate)
{
  int line_height = measure_largest (widget, GTK_ORIENTATION_VERTICAL);
  gboolean is_rtl = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  GtkRequisition size = { 0, line_height };
  int x = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int child_width;

      if (!gtk_widget_should_layout (child))
        continue;

      gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &child_width, NULL, NULL);
      child_width = MIN (child_width, width);
      if (x + child_width > width)
        {
          x = 0;
          size.height += LINE_GAP + line_height;
        }

      const GtkAllocation place = { is_rtl ? width - x - child_width : x, size.height - line_height,
                                    child_width, line_height };

      if (allocate)
        gtk_widget_size_allocate (child, &place, -1);
      size.width = MAX (size.width, x + child_width);
      x += child_width + COLUMN_GAP;
    }

  return size;
}

static GtkSizeRequestMode
bd_wrap_layout_get_request_mode (GtkLayoutManager *layout, GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
bd_wrap_layout_measure (GtkLayoutManager *layout,
                        GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = measure_largest (widget, orientation);
      *natural = flow (widget, G_MAXINT, FALSE).width;
    }
  else
    *minimum = *natural = flow (widget, for_size >= 0 ? for_size : G_MAXINT, FALSE).height;
}

static void
bd_wrap_layout_allocate (GtkLayoutManager *layout,
                         GtkWidget *widget,
                         int width,
                         int height,
                         int baseline)
{
  flow (widget, width, TRUE);
}

static void
bd_wrap_layout_class_init (BdWrapLayoutClass *klass)
{
  GtkLayoutManagerClass *layout_class = GTK_LAYOUT_MANAGER_CLASS (klass);

  layout_class->get_request_mode = bd_wrap_layout_get_request_mode;
  layout_class->measure = bd_wrap_layout_measure;
  layout_class->allocate = bd_wrap_layout_allocate;
}

static void
bd_wrap_layout_init (BdWrapLayout *self)
{
}
