#pragma once

#include <gtk/gtk.h>

/* Keeps the width that the user gives the end child of @paned in the settings. @key is static. */
void bd_remember_pane_width (GtkPaned *paned, const char *key);
