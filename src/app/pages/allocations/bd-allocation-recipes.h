#pragma once

#include <gtk/gtk.h>

/* A list of the ways to record allocations, with commands to copy. */
GtkWidget *bd_allocation_recipes_new (void);
