#pragma once

#include "app/window/bd-opener.h"

/* Shows what its BdOpenDocuments says: a profile, a comparison, the start page, a load's progress
 * or an error. It only follows that object. Opening, saving, editing and the like are objects of
 * their own, which bring their actions and do not know this type.
 *
 * Properties, which are also actions:
 *   status                       empty, loading, error, or ready once a frame has been painted with
 *                                no work left
 *   show-timeline, show-details
 */
#define BD_TYPE_WINDOW (bd_window_get_type ())
G_DECLARE_FINAL_TYPE (BdWindow, bd_window, BD, WINDOW, AdwApplicationWindow)

BdWindow *bd_window_new (GtkApplication *application);

BdOpenDocuments *bd_window_get_documents (BdWindow *self);
BdOpener *bd_window_get_opener (BdWindow *self);
BdSymbolFinder *bd_window_get_symbols (BdWindow *self);

/* NULL unless a document is on show. */
BdPage *bd_window_get_page (BdWindow *self);

/* Whether it loads a file, or anything on show still waits for a worker. */
gboolean bd_window_is_busy (BdWindow *self);
