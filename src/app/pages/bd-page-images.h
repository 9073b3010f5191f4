#pragma once

#include "app/pages/bd-page.h"
#include "paint/image/bd-image-file.h"

/* Whether the page is a picture, and not a table. */
gboolean bd_page_info_has_image (const BdPageInfo *info);

/* Whether @page, which is on show, has an image now. If not, fails with a sentence on why. */
gboolean bd_page_check_image (BdPage *page, const BdPageInfo *info, GError **error);

/* Writes the image of a page that passed that check, in English and whatever the locale. */
gboolean bd_page_write_image (BdPage *page,
                              const BdPageInfo *info,
                              const BdImageOptions *options,
                              BdOutput *output,
                              GError **error);
