#include "app/workspace/bd-wrap-layout.h"

#define COLUMN_GAP 6
#define LINE_GAP 4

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
flow (GtkWidget *widget, int width, gboolean allocates)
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

      const GtkAllocation area = { is_rtl ? width - x - child_width : x, size.height - line_height,
                                   child_width, line_height };

      if (allocates)
        gtk_widget_size_allocate (child, &area, -1);
      size.width = MAX (size.width, x + child_width);
      x += child_width + COLUMN_GAP;
    }

  return size;
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure (GtkWidget *widget,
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
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  flow (widget, width, TRUE);
}

void
bd_wrap_children (gpointer widget)
{
  gtk_widget_set_layout_manager (widget,
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}
