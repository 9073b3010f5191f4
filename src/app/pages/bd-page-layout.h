#pragma once

#include <adwaita.h>

/* Gives an AdwBin's child all of its room, and never asks which width a height would need.
 * Newer GTKs ask that for a pane, and warn at the answer of a label that wraps and ellipsizes.
 */
GtkLayoutManager *bd_page_layout_new (void);
