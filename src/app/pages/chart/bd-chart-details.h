#pragma once

#include <gtk/gtk.h>

#include "paint/lanes/bd-chart-lanes.h"

/* For the details pane: all about a call, a marker, a counter's point or a thread. @spot is in the
 * lanes of @chart. Returns NULL for nothing.
 */
GtkWidget *bd_chart_details_new (const BdChart *chart, BdLaneSpot spot);

/* The names in the stack of an item, innermost first. They are borrowed from the profile. */
GPtrArray *bd_chart_details_list_stack (const BdChart *chart, BdLaneSpot spot);
