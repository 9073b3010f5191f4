#pragma once

#include "app/pages/bd-page.h"

/* The callers and the callees of the selected function, as two flame graphs. */
#define BD_TYPE_CALLS_PANE (bd_calls_pane_get_type ())
G_DECLARE_FINAL_TYPE (BdCallsPane, bd_calls_pane, BD, CALLS_PANE, AdwBin)

/* @page holds the pane, and gets its hints and its context menu. */
BdCallsPane *bd_calls_pane_new (BdPage *page);

/* The document has an answer. */
void bd_calls_pane_update (BdCallsPane *self, BdChanges changes);
