#pragma once

#include <adwaita.h>

#include "app/document/bd-document.h"

/* Lists the libraries of a document with their symbols, and follows it as names arrive. */
#define BD_TYPE_LIBRARIES_DIALOG (bd_libraries_dialog_get_type ())
G_DECLARE_FINAL_TYPE (BdLibrariesDialog, bd_libraries_dialog, BD, LIBRARIES_DIALOG, AdwWindow)

/* @parent has the actions `add-symbols` and `use-debuginfod`. */
GtkWindow *bd_libraries_dialog_new (GtkApplicationWindow *parent, BdDocument *document);
