#pragma once

#include <gtk/gtk.h>

#include "app/document/bd-comparison-document.h"

/* The controls for what a comparison compares and how: the metric, and a popover with the rest. */
#define BD_TYPE_COMPARE_TOOLS (bd_compare_tools_get_type ())
G_DECLARE_FINAL_TYPE (BdCompareTools, bd_compare_tools, BD, COMPARE_TOOLS, GtkBox)

/* Call it once. */
void bd_compare_tools_bind (BdCompareTools *self, BdComparisonDocument *document);
