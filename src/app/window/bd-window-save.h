#pragma once

#include "app/window/bd-window.h"

/* `save-as` and `export-as`, which takes a format's id, ask where to write. `save-path` takes the
 * path, whose suffix tells the format.
 */
void bd_window_add_save_actions (BdWindow *self);
