#pragma once

#include <glib.h>

/* The profiles that were opened lately, which the desktop remembers. */

/* Adds @path to the desktop's recent files, unless it is a pipe or the like. */
void bd_remember_file (const char *path);

/* The paths of the last few profiles that were opened, newest first. */
GStrv bd_list_recent_files (void);
