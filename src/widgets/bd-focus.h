#pragma once

#include <gtk/gtk.h>

/* Keyboard focus for containers. */

/* A GtkWidgetClass.focus for a container that overrides grab_focus. GTK would enter it through
 * that function, and so take Tab past all the controls before the main one, and Shift+Tab would
 * never leave it.
 */
gboolean bd_focus_children_in_order (GtkWidget *widget, GtkDirectionType direction);
