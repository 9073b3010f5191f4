#pragma once

#include "app/pages/bd-page.h"

/* All that a window shows of one document: timeline, query bar, pages, details and status line. */
#define BD_TYPE_WORKSPACE (bd_workspace_get_type ())
G_DECLARE_FINAL_TYPE (BdWorkspace, bd_workspace, BD, WORKSPACE, GtkBox)

/* The pages add their own actions to @actions, until the workspace is disposed of. */
BdWorkspace *bd_workspace_new (BdDocument *document, GActionMap *actions);

/* Builds the page if need be, and shows it. */
void bd_workspace_show_page (BdWorkspace *self, const BdPageInfo *info);

/* Returns NULL for a page that has not been built. */
BdPage *bd_workspace_get_page (BdWorkspace *self, const BdPageInfo *info);

void bd_workspace_set_panes (BdWorkspace *self, gboolean timeline, gboolean details);

void bd_workspace_focus_page (BdWorkspace *self);
void bd_workspace_focus_search (BdWorkspace *self);
void bd_workspace_choose_threads (BdWorkspace *self);

/* Whether anything on show still waits for a worker. */
gboolean bd_workspace_is_busy (BdWorkspace *self);

/* Gives the document back the metric and direction of the usual pages, before the workspace goes.
 */
void bd_workspace_restore_measure (BdWorkspace *self);
