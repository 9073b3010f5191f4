#pragma once

#include <gtk/gtk.h>

/* Sets children side by side at their natural widths, and starts a new line when one is full. */
#define BD_TYPE_WRAP_LAYOUT (bd_wrap_layout_get_type ())
G_DECLARE_FINAL_TYPE (BdWrapLayout, bd_wrap_layout, BD, WRAP_LAYOUT, GtkLayoutManager)
