#pragma once

#include "app/window/bd-window.h"

/* Takes over a load whose @errors tell of archives with several profiles, and returns FALSE if
 * there are none. One that was opened alone has its members offered; on a side of a comparison
 * they all become runs.
 */
gboolean
bd_window_follow_archives (BdWindow *self, const GPtrArray *documents, const GPtrArray *errors);
