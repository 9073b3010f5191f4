#pragma once

#include "app/window/bd-window.h"

/* `export-image` asks where to write the view on show, and `export-image-path` is told. */
void bd_window_add_image_actions (BdWindow *self);
void bd_window_refresh_image_actions (BdWindow *self);
