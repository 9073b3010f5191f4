#pragma once

#include "app/pages/bd-page.h"

/* Shows one document, or what stands in its place: the start page, a load's progress or an error.
 */
#define BD_TYPE_WINDOW (bd_window_get_type ())
G_DECLARE_FINAL_TYPE (BdWindow, bd_window, BD, WINDOW, AdwApplicationWindow)

BdWindow *bd_window_new (GtkApplication *application);

/* Reads the files in the background, and shows one or compares several. What was open stays open if
 * none can be read. A path may be "-" for standard input.
 */
void bd_window_open (BdWindow *self, const char *const *paths);

/* The same for a list of GFile. */
void bd_window_open_files (BdWindow *self, const GSList *files);

/* Takes the place of the open document, if any. */
void bd_window_set_document (BdWindow *self, BdDocument *document);

/* NULL when nothing is open. */
BdDocument *bd_window_get_document (BdWindow *self);

/* Whether it neither shows nor loads a document. */
gboolean bd_window_is_vacant (BdWindow *self);

/* Switches to the view, and returns its page. That is NULL if the document has nothing for it, or
 * if there is no document yet; the next one then opens on this view.
 */
BdPage *bd_window_show_view (BdWindow *self, const char *name);

/* Shows plain text for a moment. */
void bd_window_notify (BdWindow *self, const char *message);
