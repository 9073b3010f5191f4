#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-document.h"

/* Adds the transform that has this @id to the query of @document, which has a result. It applies to
 * the selection, or else a dialog over @widget asks for its pattern.
 */
void bd_transform_prompt (GtkWidget *widget, BdDocument *document, const char *id);
