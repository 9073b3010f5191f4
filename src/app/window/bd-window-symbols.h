#pragma once

#include "app/window/bd-window.h"
#include "session/bd-session.h"

/* A window keeps its own places for symbols for all files that it opens. They are searched before
 * those of bd-symbol-places.h.
 */

void bd_window_add_symbol_actions (BdWindow *self);

/* Both look for the symbols of the open documents again. */
void bd_window_add_symbol_place (BdWindow *self, const char *path);
void bd_window_use_debuginfod (BdWindow *self);

/* Returns the window's session, borrowed, with today's places for symbols and nothing cached of
 * them. */
BdSession *bd_window_renew_session (BdWindow *self);

/* Covers the document and all that it is compared with. */
void bd_window_symbolicate (BdWindow *self);
