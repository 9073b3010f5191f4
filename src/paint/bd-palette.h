#pragma once

#include "paint/bd-color.h"
#include "profile/bd-profile.h"

/* The colours of the light and the dark theme, and the rule that gives a function its own. */

/* What decides a function's hue. Its lightness comes from its name, so neighbours differ and a
 * function keeps its colour from file to file.
 */
typedef enum
{
  BD_COLOR_BY_CATEGORY,
  BD_COLOR_BY_LIBRARY, /* or by file, for a function that has no library */
} BdColorBy;

/* The colours of one theme. */
typedef struct
{
  gboolean dark;
  gboolean high_contrast;
  BdColor background;
  BdColor text;
  BdColor dim_text;
  BdColor rule;    /* grid lines and separators */
  BdColor neutral; /* a box that stands for no single function */
  BdColor accent;  /* selections */
  BdColor alert;   /* collections */
  BdColor warning; /* jank */
} BdPalette;

/* The result is static. */
const BdPalette *bd_palette_get (gboolean dark, gboolean high_contrast);

/* By library, unless the profile's categories tell its functions apart. */
BdColorBy bd_color_by_suggest (const BdProfile *profile);

/* A strong colour, for graphs, dots and legends. It is not meant to carry text. */
BdColor bd_palette_get_role_color (const BdPalette *self, BdRole role);

/* A muted colour, for a box with a label. */
BdColor bd_palette_get_fill (const BdPalette *self,
                             const BdProfile *profile,
                             BdColorBy color_by,
                             BdFunctionIndex function,
                             BdCategoryIndex category);

/* Fades a fill towards the background, as for what a search does not match. */
BdColor bd_palette_dim (const BdPalette *self, BdColor fill);

/* Returns a colour for text on any @fill, with a contrast of at least 4.5:1. A @quiet label is
 * fainter where that ratio allows it.
 */
BdColor bd_palette_get_label_color (const BdPalette *self, BdColor fill, gboolean quiet);
