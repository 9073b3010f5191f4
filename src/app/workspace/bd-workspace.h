#pragma once

#include "app/pages/bd-page.h"

/* All that a window shows of one profile: timeline, query bar, pages, details and status line. */
#define BD_TYPE_WORKSPACE (bd_workspace_get_type ())
G_DECLARE_FINAL_TYPE (BdWorkspace, bd_workspace, BD, WORKSPACE, GtkBox)

/* For bd_actions_new(), with the workspace's document as the source. */
extern const BdCommand bd_workspace_commands[];

BdWorkspace *bd_workspace_new (BdDocument *document);

/* Builds the page if need be, and shows it. */
BdPage *bd_workspace_show_page (BdWorkspace *self, const BdPageInfo *info);

void bd_workspace_set_panes (BdWorkspace *self, gboolean timeline, gboolean details);

/* Whether anything around the page still waits for a worker. */
gboolean bd_workspace_is_busy (BdWorkspace *self);
