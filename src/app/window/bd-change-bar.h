#pragma once

#include "app/window/bd-open-documents.h"

/* Watches the files of a window's open documents, and shows itself when one has changed on disk.
 * The state of the action `changed-file` is that file's name, or empty.
 */
#define BD_TYPE_CHANGE_BAR (bd_change_bar_get_type ())
G_DECLARE_FINAL_TYPE (BdChangeBar, bd_change_bar, BD, CHANGE_BAR, GtkBox)

/* Call it once, when the bar is in its window. */
void bd_change_bar_bind (BdChangeBar *self, BdOpenDocuments *documents);
