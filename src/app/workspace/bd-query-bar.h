#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-document.h"

/* The row of controls that shows a document's query. Most of them act through the window's actions.
 */
#define BD_TYPE_QUERY_BAR (bd_query_bar_get_type ())
G_DECLARE_FINAL_TYPE (BdQueryBar, bd_query_bar, BD, QUERY_BAR, GtkBox)

/* Call it once. */
void bd_query_bar_bind (BdQueryBar *self, BdDocument *document);
void bd_query_bar_choose_threads (BdQueryBar *self);
