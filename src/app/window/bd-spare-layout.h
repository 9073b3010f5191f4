#pragma once

#include <gtk/gtk.h>

/* Lays out one child that can be spared: it asks for no width, and leaves the child out when there
 * is less than the child's minimum.
 */
#define BD_TYPE_SPARE_LAYOUT (bd_spare_layout_get_type ())
G_DECLARE_FINAL_TYPE (BdSpareLayout, bd_spare_layout, BD, SPARE_LAYOUT, GtkLayoutManager)
