#pragma once

#include "app/document/bd-document.h"
#include "widgets/time/bd-timeline.h"

/* Makes @timeline show the query of @document, and change its range and threads. Call it once. */
void bd_timeline_bind (BdTimeline *timeline, BdDocument *document);
