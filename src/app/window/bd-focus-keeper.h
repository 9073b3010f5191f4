#pragma once

#include <gtk/gtk.h>

/* Moves the focus on when the widget that has it is hidden.
 *
 * When the widget with the focus is hidden, GTK moves the focus to an ancestor after the next
 * frame. GTK 4.8 holds a reference to the hidden widget until then, and loses it if another is
 * hidden first; a page that is lost so keeps its whole profile. So the window makes the move
 * itself.
 */
void bd_focus_keeper_install (GtkWindow *window);
