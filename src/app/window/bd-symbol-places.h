#pragma once

#include <gtk/gtk.h>

/* The folders, archives and files with symbols that the user has added for good. */

GStrv bd_symbol_places_dup (void);
void bd_symbol_places_add (const char *path);

/* A list that follows them, with a button to forget each. It hides while there are none. */
GtkWidget *bd_symbol_places_create_list (void);
