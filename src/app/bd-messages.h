#pragma once

#include <adwaita.h>

/* The ways to tell the user what has happened. All text is plain. @widget is a window's
 * AdwToastOverlay, or any widget within that.
 */

/* Shows @message for a moment. */
void bd_notify (gpointer widget, const char *message);

/* Shows a dialog, until the user closes it. */
void bd_tell (gpointer widget, const char *heading, const char *body);

/* Puts @text on the clipboard, and shows @message for a moment. */
void bd_copy_and_notify (gpointer widget, const char *text, const char *message);

/* A small button that does so for a shell command. */
GtkWidget *bd_copy_button_new (const char *command);
