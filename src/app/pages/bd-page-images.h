#pragma once

#include "pages/bd-page.h"
#include "paint/bd-image.h"

/* Whether the page is a picture, and not a table. */
gboolean bd_page_info_has_image (const BdPageInfo *info);

/* Returns what @page, which is on show, has as an image, or fails with a sentence on why it has
 * nothing. The image borrows from the page, so write it before the main loop runs again.
 */
BdImage *bd_page_create_image (BdPage *page, const BdPageInfo *info, GError **error);
