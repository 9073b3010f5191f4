#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-document.h"

/* The cost of each line of the selected function's file, as a table and beside the file's text. */
#define BD_TYPE_SOURCE_PANE (bd_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (BdSourcePane, bd_source_pane, BD, SOURCE_PANE, GtkBox)

/* Signal: line-shown (const char *place), "path:line", or why there is no source to show. */
BdSourcePane *bd_source_pane_new (BdDocument *document);

/* Follows the document's answer and selection, in a worker. */
void bd_source_pane_update (BdSourcePane *self);

/* Adds a folder in which all panes look for source, before those that were added earlier. */
void bd_source_pane_add_root (const char *folder);
