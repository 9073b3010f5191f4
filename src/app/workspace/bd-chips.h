#pragma once

#include <gtk/gtk.h>

#include "analysis/bd-query.h"

/* Fills @box with a button for each thing that @query leaves out. Pressing one takes it back. */
void bd_chips_fill (GtkBox *box, const BdProfile *profile, const BdQuery *query);
