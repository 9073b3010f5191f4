#pragma once

#include "app/pages/bd-page.h"

/* All pages, in the order of the view switcher, and then NULL. The first is always available. */
extern const BdPageInfo *const bd_pages[];

/* Returns NULL for an unknown name. */
const BdPageInfo *bd_pages_find (const char *name);

gboolean bd_page_info_is_available (const BdPageInfo *self, BdDocument *document);

/* Returns a GArray of the BdTimeMarks that all pages give for @profile. It fits BdJobKind.run. */
gpointer bd_pages_collect_marks (gpointer profile, GCancellable *cancellable, GError **error);
