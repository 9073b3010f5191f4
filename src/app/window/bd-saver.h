#pragma once

#include "app/window/bd-open-documents.h"

/* Has the actions that write files: the profile in front, and the image of the page on show. Each
 * either asks where to write or takes a path, whose suffix tells the format. None writes over a
 * file that is open.
 */
typedef struct BdSaver BdSaver;

/* Both are borrowed. */
BdSaver *bd_saver_new (AdwToastOverlay *toasts, BdOpenDocuments *documents);
void bd_saver_free (BdSaver *self);

/* @page is the one on show, or NULL. It is borrowed until the next call. */
void bd_saver_set_page (BdSaver *self, BdPage *page);
