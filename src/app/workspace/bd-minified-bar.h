#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-document.h"

/* The bar that says when a profile's names look minified, and offers to add the folder with the
 * source maps. It shows for as long as the profile has that warning, or until it is closed.
 */
#define BD_TYPE_MINIFIED_BAR (bd_minified_bar_get_type ())
G_DECLARE_FINAL_TYPE (BdMinifiedBar, bd_minified_bar, BD, MINIFIED_BAR, GtkBox)

void bd_minified_bar_bind (BdMinifiedBar *self, BdDocument *document);
