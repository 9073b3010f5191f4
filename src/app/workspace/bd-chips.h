#pragma once

#include <gtk/gtk.h>

#include "analysis/query/bd-query.h"

/* Replaces the chips that follow the controls of @bar. There is one for each thing that @query
 * leaves out, and pressing it takes that back.
 */
void bd_chips_fill (GtkWidget *bar, const BdProfile *profile, const BdQuery *query);
