#pragma once

#include "app/pages/bd-page.h"

/* A page within the Functions view: the cost of each line of the selected function's file, as a
 * table and beside the file's text.
 */
extern const BdPageInfo bd_source_pane_info;

/* Adds a folder in which all panes look for source, before those that were added earlier. */
void bd_source_pane_add_root (const char *folder);
