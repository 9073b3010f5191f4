#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-document.h"

/* The search entry, with what it matches and buttons that step through the matches. */
#define BD_TYPE_SEARCH_BOX (bd_search_box_get_type ())
G_DECLARE_FINAL_TYPE (BdSearchBox, bd_search_box, BD, SEARCH_BOX, GtkBox)

/* Call it once, with a document of either type. */
void bd_search_box_bind (BdSearchBox *self, gpointer document);

/* Focuses the search box that is on show within @widget. Returns FALSE if there is none. */
gboolean bd_search_box_focus_within (GtkWidget *widget);

/* Whether it says how many functions of a BdDocument match. A bad expression is reported either
 * way. */
void bd_search_box_set_counts_functions (BdSearchBox *self, gboolean counts_functions);
