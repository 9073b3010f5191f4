/* Gives widgets text that may hold a profile's names, as excerpts. See bd-excerpt.h. */

#pragma once

#include <gtk/gtk.h>

void bd_show_line (GtkLabel *label, const char *text);
void bd_show_lines (GtkLabel *label, const char *text);

/* @text may be NULL, for none. */
void bd_show_tooltip (GtkWidget *widget, const char *text);

/* What a screen reader says of @accessible, which is any widget. */
void bd_speak_name (gpointer accessible, const char *text);
void bd_speak_description (gpointer accessible, const char *text);
