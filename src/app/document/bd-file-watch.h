#pragma once

#include <glib.h>

/* Tells when a file has been written again or replaced. Main thread only. */
typedef struct _BdFileWatch BdFileWatch;

typedef void (*BdFileWatchFunc) (gpointer owner);

/* @changed is called once the writer has finished, each time. It is never called for standard
 * input, a pipe or a file that is only deleted.
 */
BdFileWatch *bd_file_watch_new (const char *path, BdFileWatchFunc changed, gpointer owner);
void bd_file_watch_free (BdFileWatch *self);
