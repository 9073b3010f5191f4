#pragma once

#include <gtk/gtk.h>

/* Lists every key. */
GtkWindow *bd_shortcuts_window_new (GtkWindow *parent);
