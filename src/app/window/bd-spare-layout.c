#include "app/window/bd-spare-layout.h"

struct _BdSpareLayout
{
  GtkLayoutManager parent_instance;
};

G_DEFINE_FINAL_TYPE (BdSpareLayout, bd_spare_layout, GTK_TYPE_LAYOUT_MANAGER)

static void
bd_spare_layout_measure (GtkLayoutManager *layout,
                         GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{
  gtk_widget_measure (gtk_widget_get_first_child (widget), orientation, -1, minimum, natural, NULL,
                      NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = 0;
}

static void
bd_spare_layout_allocate (GtkLayoutManager *layout,
                          GtkWidget *widget,
                          int width,
                          int height,
                          int baseline)
{
  GtkWidget *child = gtk_widget_get_first_child (widget);
  int minimum;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL, NULL);
  gtk_widget_set_child_visible (child, width >= minimum);
  if (width >= minimum)
    gtk_widget_allocate (child, width, height, -1, NULL);
}

static void
bd_spare_layout_class_init (BdSpareLayoutClass *klass)
{
  GTK_LAYOUT_MANAGER_CLASS (klass)->measure = bd_spare_layout_measure;
  GTK_LAYOUT_MANAGER_CLASS (klass)->allocate = bd_spare_layout_allocate;
}

static void
bd_spare_layout_init (BdSpareLayout *self)
{
}
