#pragma once

#include <gtk/gtk.h>

/* A small button that puts a shell command on the clipboard. */
GtkWidget *bd_copy_button_new (const char *command);
