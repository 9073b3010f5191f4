#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-document.h"

/* The line under the views: a hint or else the key to the colours, whether the load had warnings,
 * and how much of the profile is on show.
 */
#define BD_TYPE_STATUS_LINE (bd_status_line_get_type ())
G_DECLARE_FINAL_TYPE (BdStatusLine, bd_status_line, BD, STATUS_LINE, GtkBox)

/* Call it at most once. Without a document, the line shows only hints. */
void bd_status_line_bind (BdStatusLine *self, BdDocument *document);

/* Plain text, or NULL. It lasts until the costs change. */
void bd_status_line_set_hint (BdStatusLine *self, const char *text);

/* Also clears the hint. */
void bd_status_line_set_has_legend (BdStatusLine *self, gboolean has_legend);
