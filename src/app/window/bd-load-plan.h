#pragma once

#include "analysis/compare/bd-change.h"
#include "app/document/bd-document.h"

/* Files to read, and the sides of a comparison that they go to. A loader works the plan off: each
 * path leaves it, and becomes a document that is kept or else an error.
 */
typedef struct
{
  GQueue paths[BD_N_SIDES];
  GPtrArray *kept[BD_N_SIDES];    /* open documents that stay, and after them the new ones */
  GPtrArray *renewed[BD_N_SIDES]; /* open documents whose files are read again */
  gboolean continues;             /* the comparison on show, whose settings then stay */
  GStrv captures;                 /* packet captures to join to each file that is read, or NULL */
  GHashTable *other_parts; /* a GStrv for each path that is the first of a recording's files */

  guint n_read;
  GString *errors; /* a paragraph for each file that could not be read */
} BdLoadPlan;

BdLoadPlan *bd_load_plan_new (void);

/* Deals @paths out to the sides. If their folders, or else their names without digits, make two
 * groups, as a1 a2 b1 b2 do, those are the sides. Otherwise the first half is A.
 */
BdLoadPlan *bd_load_plan_new_for_paths (const char *const *paths);
void bd_load_plan_free (BdLoadPlan *self);

void bd_load_plan_add (BdLoadPlan *self, BdSideIndex side, const char *path);

/* Has the NULL-terminated @parts read together when the first of them, which is added apart, is. */
void bd_load_plan_set_parts (BdLoadPlan *self, const char *const *parts);

void bd_load_plan_keep (BdLoadPlan *self, BdSideIndex side, BdDocument *document);

/* Both read the file of @document again, with the other parts of its recording. After the second,
 * the new document takes over its threads and range.
 */
void bd_load_plan_add_again (BdLoadPlan *self, BdSideIndex side, BdDocument *document);
void bd_load_plan_renew (BdLoadPlan *self, BdSideIndex side, BdDocument *document);

/* Keeps a @document that was read for the plan. */
void bd_load_plan_fulfil (BdLoadPlan *self, BdSideIndex side, BdDocument *document);

/* Sorts paths from the oldest file to the newest, and by name among those of one age. */
void bd_paths_sort_by_age (GStrv paths);

/* Returns the paths of @document's files and then @more_paths, which may be NULL, if all of them
 * are parts of one recording. Otherwise returns NULL.
 */
GStrv bd_list_parts (BdDocument *document, const char *const *more_paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLoadPlan, bd_load_plan_free)
