#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-comparison-document.h"

/* One side of a comparison: a chip that names it and manages its runs, its threads, its range and
 * its timeline. It is for the documents that the side has now; make another when they change.
 */
#define BD_TYPE_SIDE_BAR (bd_side_bar_get_type ())
G_DECLARE_FINAL_TYPE (BdSideBar, bd_side_bar, BD, SIDE_BAR, GtkBox)

GtkWidget *bd_side_bar_new (BdComparisonDocument *document, BdSideIndex side);
gboolean bd_side_bar_is_busy (BdSideBar *self);
