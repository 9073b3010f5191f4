#pragma once

#include "app/window/bd-open-documents.h"
#include "session/bd-session.h"

/* Knows where a window looks for symbols, and finds those of its open documents. The window's own
 * places are searched before those that are remembered in the settings.
 */
typedef struct BdSymbolFinder BdSymbolFinder;

/* Both are borrowed. */
BdSymbolFinder *bd_symbol_finder_new (GtkApplicationWindow *window, BdOpenDocuments *documents);
void bd_symbol_finder_free (BdSymbolFinder *self);

/* Starts the window's session anew, with today's places for symbols and nothing cached of them. The
 * result is borrowed.
 */
BdSession *bd_symbol_finder_renew_session (BdSymbolFinder *self);

/* Looks for the symbols of all open documents again. Adding a place does so too. */
void bd_symbol_finder_start (BdSymbolFinder *self);
void bd_symbol_finder_add_place (BdSymbolFinder *self, const char *path);

/* Gives one side of a comparison a place that is searched first, from the next search on. */
void bd_symbol_finder_add_side_place (BdSymbolFinder *self, BdSideIndex side, const char *path);
