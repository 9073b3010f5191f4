#pragma once

#include "app/window/bd-symbol-finder.h"

/* Has the actions that edit the document in front. An edit makes a new document in a worker. The
 * one before is kept for undo, until the next edit or file.
 */
typedef struct BdEditor BdEditor;

/* All is borrowed. */
BdEditor *
bd_editor_new (AdwToastOverlay *toasts, BdOpenDocuments *documents, BdSymbolFinder *symbols);
void bd_editor_free (BdEditor *self);
