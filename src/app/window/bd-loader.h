#pragma once

#include "app/window/bd-load-plan.h"
#include "session/bd-session.h"

/* Makes documents of the files of a plan, with one open request after another. */
typedef struct BdLoader BdLoader;

/* If all that the plan has is one archive with several profiles, none is read, and @archive lists
 * them. Otherwise it is NULL: on a side of a comparison they all become documents. The function may
 * take what @archive holds, and may free the loader.
 */
typedef void (*BdLoadedFunc) (gpointer owner, BdArchivePath *archive);

/* Starts at once. @plan is borrowed and has at least one path, which is "-" for standard input. */
BdLoader *bd_loader_new (BdLoadPlan *plan, BdSession *session, BdLoadedFunc done, gpointer owner);

/* Cancels what is left, and @done is not called. */
void bd_loader_free (BdLoader *self);

/* Returns the path of the file that is being read. @size_bytes is 0 for a pipe. */
const char *bd_loader_get_progress (const BdLoader *self, guint64 *read_bytes, guint64 *size_bytes);
