#pragma once

#include <adwaita.h>

#include "analysis/calls/bd-call-tree.h"
#include "analysis/query/bd-search.h"
#include "widgets/table/bd-table.h"

/* A call tree as a table of Total, Self and Function.
 *
 * Signals, which tell only of what the user did. A node is a guint.
 *   selection-changed (node)   BD_NONE when the selection was cleared
 */
#define BD_TYPE_CALL_TREE_VIEW (bd_call_tree_view_get_type ())
G_DECLARE_FINAL_TYPE (BdCallTreeView, bd_call_tree_view, BD, CALL_TREE_VIEW, AdwBin)

GtkWidget *bd_call_tree_view_new (void);

/* For trees of bytes with counts as their second cost: Self Count, Self Bytes, Total Count and
 * Total Bytes. An inverted tree starts out sorted by Self Bytes, and another by Total Bytes.
 */
GtkWidget *bd_call_tree_view_new_for_allocations (void);

/* Shows @tree, which may be NULL and is used from the main thread from now on. A tree of the same
 * profile and direction keeps the selection and what the user opened; any other opens on its
 * hottest path, or on its top rows if it is inverted.
 */
void bd_call_tree_view_set_tree (BdCallTreeView *self, BdCallTree *tree);

/* The same for a tree that was made with the breakdown @second, which gets two more columns. */
void bd_call_tree_view_set_tree_with_second (BdCallTreeView *self,
                                             BdCallTree *tree,
                                             const BdBreakdown *second);
BdCallTree *bd_call_tree_view_get_tree (BdCallTreeView *self);

/* Marks the matches and dims the rest. @search is of the tree's profile, or NULL. */
void bd_call_tree_view_set_search (BdCallTreeView *self, const BdSearch *search);

/* Selects the match after or before the selection, wrapping around, and emits selection-changed.
 * Returns FALSE if there is none. F3 and Shift+F3 do this.
 */
gboolean bd_call_tree_view_select_match (BdCallTreeView *self, gboolean forward);

/* BD_NONE is no selection. Selecting opens the way to the node and scrolls to it. */
BdNodeIndex bd_call_tree_view_get_selected (BdCallTreeView *self);
void bd_call_tree_view_select (BdCallTreeView *self, BdNodeIndex node);

/* The table within, for its sort order, its text and its empty message. Its items are nodes. */
BdTable *bd_call_tree_view_get_table (BdCallTreeView *self);
