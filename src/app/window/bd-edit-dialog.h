#pragma once

#include "app/window/bd-window.h"

/* Asks which edits to make to the window's document, and starts them. */
#define BD_TYPE_EDIT_DIALOG (bd_edit_dialog_get_type ())
G_DECLARE_FINAL_TYPE (BdEditDialog, bd_edit_dialog, BD, EDIT_DIALOG, AdwWindow)

/* @window has a document. */
GtkWindow *bd_edit_dialog_new (BdWindow *window);
