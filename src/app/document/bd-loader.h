#pragma once

#include "app/document/bd-document.h"
#include "session/bd-session.h"

/* Reads files into documents, one after another, in a worker thread. */
typedef struct BdLoader BdLoader;

/* @documents holds those that could be read, in order, and @errors a GError for each of the
 * others. Both are borrowed.
 */
typedef void (*BdLoadedFunc) (gpointer owner, GPtrArray *documents, GPtrArray *errors);

/* Starts at once. A path may be "-" for standard input. @loaded may free the loader. */
BdLoader *
bd_loader_new (const char *const *paths, BdSession *session, BdLoadedFunc loaded, gpointer owner);

/* Cancels what is left, and @loaded is not called. */
void bd_loader_free (BdLoader *self);

/* Of the file that is being read. @size_bytes is 0 for a pipe. */
const char *bd_loader_get_path (const BdLoader *self);
void bd_loader_get_progress (const BdLoader *self, guint64 *read_bytes, guint64 *size_bytes);
