#include "widgets/bd-focus.h"

gboolean
bd_focus_children_in_order (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean goes_back = direction == GTK_DIR_TAB_BACKWARD;
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (!goes_back && direction != GTK_DIR_TAB_FORWARD)
    return GTK_WIDGET_CLASS (g_type_class_peek (GTK_TYPE_WIDGET))->focus (widget, direction);

  if (child == NULL)
    child = goes_back ? gtk_widget_get_last_child (widget) : gtk_widget_get_first_child (widget);

  while (child != NULL &&
         !(gtk_widget_get_child_visible (child) && gtk_widget_child_focus (child, direction)))
    child = goes_back ? gtk_widget_get_prev_sibling (child) : gtk_widget_get_next_sibling (child);

  return child != NULL;
}
