#pragma once

#include <gtk/gtk.h>

#include "paint/bd-palette.h"

/* The CSS that the widgets need. */

/* Loads the rules for the widgets of this folder, once. */
void bd_style_ensure (void);

/* The palette of the theme in use. */
const BdPalette *bd_style_get_palette (void);

GdkRGBA bd_style_get_rgba (BdColor color, float alpha);
