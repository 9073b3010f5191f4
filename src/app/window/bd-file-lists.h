#pragma once

#include <glib.h>

/* The lists of profiles that the window offers: the recent ones, and the examples. */

/* Adds @path to the desktop's recent files, unless it is a pipe or the like. */
void bd_remember_file (const char *path);

/* The paths of the last few profiles that were opened, newest first. */
GStrv bd_list_recent_files (void);

/* The paths of the profiles that come with the program, by name. */
GStrv bd_list_examples (void);
