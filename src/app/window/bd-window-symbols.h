#pragma once

#include "app/window/bd-window.h"
#include "symbols/bd-symbol-search.h"

/* A window keeps its own places for symbols for all files that it opens. They are searched before
 * those of bd-symbol-places.h.
 */

void bd_window_add_symbol_actions (BdWindow *self);

/* Both look for the symbols of the open documents again. */
void bd_window_add_symbol_place (BdWindow *self, const char *path);
void bd_window_use_debuginfod (BdWindow *self);

/* Each search has a cache of its own, so that it sees files as they are now. */
BdSymbolSearch *bd_window_new_symbol_search (BdWindow *self);

/* Covers the document and all that it is compared with. */
void bd_window_symbolicate (BdWindow *self);
