#pragma once

#include <gio/gio.h>

/* Returns a menu of gtk/menus.ui, which all windows share. A menu with sections belongs there and
 * not in a template, because GTK 4.8 never frees a section that a popover has shown.
 */
GMenuModel *bd_menus_get (const char *id);

/* Appends an item whose @label is plain text. */
void bd_menu_append_text (GMenu *menu, const char *label, const char *action, GVariant *target);
