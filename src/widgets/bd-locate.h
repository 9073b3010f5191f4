#pragma once

#include <gtk/gtk.h>

/* The action `locate`, by which the window's tests ask where a thing is drawn. The program has it
 * only while BACKDRAFT_LOCATE is set, and it promises nothing to users' scripts.
 *
 * Its parameter is three strings: a widget, a kind of part, and which part. The widget is the first
 * one on show in the active window that has that accessible name or type, and such a part.
 *
 *   In             Kind       Which
 *   any widget     ""         the whole widget
 *   a flame graph  box        the name of a function, or "" for the root
 *   a table        row        its number among those in view, from 0
 *                  expander   likewise
 *   a lane view    row        a row of the first lane, the number of a band, or -1 for the ruler
 *                  time       milliseconds from the start
 *
 * Its state is then the x, y, width and height of that part in the window's surface. The width is 0
 * if there is no such thing.
 */
GAction *bd_locate_action_new (void);
