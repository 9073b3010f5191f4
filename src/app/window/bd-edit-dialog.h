#pragma once

#include <adwaita.h>

#include "session/bd-open-request.h"

/* Asks which edits to make to a document. */
#define BD_TYPE_EDIT_DIALOG (bd_edit_dialog_get_type ())
G_DECLARE_FINAL_TYPE (BdEditDialog, bd_edit_dialog, BD, EDIT_DIALOG, AdwWindow)

/* It takes what @plan holds. */
typedef void (*BdEditChosenFunc) (gpointer owner, BdEditPlan plan);

/* @query is the document's. The dialog ends with @parent, so @owner must last as long as that. */
GtkWindow *bd_edit_dialog_new (GtkWindow *parent,
                               const BdQuery *query,
                               BdEditChosenFunc chosen,
                               gpointer owner);
