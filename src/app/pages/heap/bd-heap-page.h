#pragma once

#include "app/pages/bd-page.h"

/* The classes of a heap snapshot, above the paths that keep the selected objects alive. It is the
 * Heap view of a document, and also a view of a comparison, where it shows what has changed.
 */
#define BD_TYPE_HEAP_PAGE (bd_heap_page_get_type ())
G_DECLARE_FINAL_TYPE (BdHeapPage, bd_heap_page, BD, HEAP_PAGE, BdPage)

/* A window may have both pages at once, so that of a comparison has actions of its own. */
extern const BdCommand bd_heap_comparison_commands[];
