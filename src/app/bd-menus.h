#pragma once

#include <gtk/gtk.h>

/* Menus and rows of buttons that offer the targets of an action. */

/* Returns a menu of gtk/menus.ui, which all windows share. A menu with sections belongs there and
 * not in a template, because GTK 4.8 never frees a section that a popover has shown.
 */
GMenuModel *bd_menus_get (const char *id);

/* Appends an item whose @label is plain text. */
void bd_menu_append_text (GMenu *menu, const char *label, const char *action, GVariant *target);

/* Appends a button that is pressed while @action has the state @target. It is flat unless @box has
 * the class `linked`. @tooltip may be NULL.
 */
GtkWidget *bd_add_choice (gpointer box,
                          const char *action,
                          const char *target,
                          const char *label,
                          const char *tooltip);
