#pragma once

#include "app/pages/bd-page.h"

/* The views of a window, in the order of its switcher, and then NULL. The first is available for
 * every profile. The Compare view is the only one whose document is a comparison.
 */
extern const BdPageInfo *const bd_pages[];
extern const BdPageInfo bd_heap_page_info;
extern const BdPageInfo bd_compare_page_info;

/* Returns NULL for an unknown name. */
const BdPageInfo *bd_pages_find (const char *name);
