#pragma once

#include <gtk/gtk.h>

/* Sets children side by side at their natural widths, and starts a new line when one is full. */
void bd_wrap_children (gpointer widget);
