#pragma once

#include <adwaita.h>

#include "app/document/bd-document.h"

/* The timeline of a document, with marks for its janks and garbage collections. */
#define BD_TYPE_TIMELINE_PANE (bd_timeline_pane_get_type ())
G_DECLARE_FINAL_TYPE (BdTimelinePane, bd_timeline_pane, BD, TIMELINE_PANE, AdwBin)

/* Call it once. */
void bd_timeline_pane_bind (BdTimelinePane *self, BdDocument *document);

/* Makes a click on a collection's mark open it in the Allocations view. */
void bd_timeline_pane_link_gcs (BdTimelinePane *self);

gboolean bd_timeline_pane_is_busy (BdTimelinePane *self);
