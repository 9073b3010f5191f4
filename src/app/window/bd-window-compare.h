#pragma once

#include "app/window/bd-window.h"

/* The ways into a comparison. Those that read files do so in the background, and a file that fails
 * leaves all else open.
 */

/* Sets the files against what is open: that is A, and they are the runs of B. */
void bd_window_compare_with (BdWindow *self, const char *const *paths);

/* For a file that has changed on disk. The open document holds its previous version and becomes A;
 * the file is read again as B.
 */
void bd_window_compare_versions (BdWindow *self);

/* Returns the open document and all that it is compared with, in an array that holds references. */
GPtrArray *bd_window_dup_documents (BdWindow *self);

/* Their paths, which nothing may be written to. */
GStrv bd_window_dup_paths (BdWindow *self);
