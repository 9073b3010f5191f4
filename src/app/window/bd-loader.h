#pragma once

#include "app/window/bd-load-plan.h"
#include "session/bd-session.h"

/* Makes documents of the files of a plan, with one open request after another. */
typedef struct BdLoader BdLoader;

typedef struct
{
  GPtrArray *documents[BD_N_SIDES]; /* those that could be read, in order */
  GString *errors;                  /* a paragraph for each of the others */

  /* If all that the plan has is one archive with several profiles, none is read, and they are
   * listed here. On a side of a comparison they all become documents.
   */
  BdArchivePath archive;
} BdLoaded;

/* @loaded lasts until the loader is freed, which the function may do. */
typedef void (*BdLoadedFunc) (gpointer owner, BdLoaded *loaded);

/* Starts at once. @plan has at least one path, which may be "-" for standard input. */
BdLoader *
bd_loader_new (const BdLoadPlan *plan, BdSession *session, BdLoadedFunc done, gpointer owner);

/* Cancels what is left, and @done is not called. */
void bd_loader_free (BdLoader *self);

/* Of the file that is being read. @size_bytes is 0 for a pipe. */
const char *bd_loader_get_path (const BdLoader *self);
void bd_loader_get_progress (const BdLoader *self, guint64 *read_bytes, guint64 *size_bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLoader, bd_loader_free)
