#pragma once

#include <adwaita.h>

/* What an empty window shows: ways to open a profile, and ways to record one. */
#define BD_TYPE_START_PAGE (bd_start_page_get_type ())
G_DECLARE_FINAL_TYPE (BdStartPage, bd_start_page, BD, START_PAGE, AdwBin)
