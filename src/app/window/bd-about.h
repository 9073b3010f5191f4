#pragma once

#include <gtk/gtk.h>

GtkWindow *bd_about_window_new (GtkWindow *parent);
