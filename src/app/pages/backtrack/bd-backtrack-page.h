#pragma once

#include "app/pages/bd-page.h"

G_DECLARE_FINAL_TYPE (BdBacktrackPage, bd_backtrack_page, BD, BACKTRACK_PAGE, BdPage)

extern const BdPageInfo bd_backtrack_page_info;

/* Shows the path that led to what @track ran at that time. */
void bd_backtrack_page_walk_from (BdBacktrackPage *self, BdTrackIndex track, gint64 time_ns);
