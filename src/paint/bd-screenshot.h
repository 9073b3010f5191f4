#pragma once

#include <cairo.h>

#include "base/bd-slice.h"

/* Decodes the screenshots in a recording. Both browsers write them as small baseline JPEGs. The
 * bytes are not trusted, so nothing else is read: the time and the memory that one picture can
 * take are bounded by the limits below.
 */

#define BD_SCREENSHOT_MAX_BYTES (2 * 1024 * 1024)
#define BD_SCREENSHOT_MAX_PIXELS (2 * 1024 * 1024)
#define BD_SCREENSHOT_MAX_ASPECT 8 /* of the longer side to the shorter */

/* Returns the picture in @base64, scaled to @height pixels, or NULL if it is damaged, progressive
 * or beyond a limit. Safe from any thread.
 */
cairo_surface_t *bd_screenshot_decode (BdSlice base64, int height);
