#pragma once

#include <adwaita.h>

#include "analysis/calls/bd-call-tree.h"

/* The pane beside the views. With nothing selected it gives the largest self costs, the metric's
 * note and the load's warnings; with a function, all about that. It scrolls by itself, and does
 * its sums on a worker thread.
 *
 * Signal: function-activated (guint function), when the user chooses one of those listed.
 */
#define BD_TYPE_DETAILS_PANE (bd_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (BdDetailsPane, bd_details_pane, BD, DETAILS_PANE, AdwBin)

/* Shows @function in the breakdown of @tree, or the overview for BD_NONE. With a @node of that
 * function, it shows the node's own costs too.
 */
void bd_details_pane_show (BdDetailsPane *self,
                           const BdCallTree *tree,
                           BdNodeIndex node,
                           BdFunctionIndex function);

/* Shows a page's own details in place of the above, until it is set to NULL. The parts in
 * bd-details-parts.h give it the same look.
 */
void bd_details_pane_set_custom (BdDetailsPane *self, GtkWidget *child);

/* Whether what was last asked for is still being worked out. */
gboolean bd_details_pane_is_busy (BdDetailsPane *self);
