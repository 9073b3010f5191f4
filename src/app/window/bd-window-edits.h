#pragma once

#include "app/window/bd-window.h"
#include "session/bd-open-request.h"

/* An edit makes a new document in a worker. The one before is kept, until the next edit or file. */

void bd_window_add_edit_actions (BdWindow *self);
void bd_window_refresh_edit_actions (BdWindow *self);

/* Takes @request, and fills in what it applies to. */
void bd_window_edit (BdWindow *self, BdEditRequest *request);
