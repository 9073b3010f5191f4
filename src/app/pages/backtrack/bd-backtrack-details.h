#pragma once

#include <gtk/gtk.h>

#include "app/pages/backtrack/bd-backtrack-work.h"

/* The details of @box, or of the whole path if it is NULL. The widget copies what it shows. */
GtkWidget *bd_backtrack_details_new (const BdWalk *walk, const BdCriticalPathBox *box);
