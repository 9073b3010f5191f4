#pragma once

#include "analysis/query/bd-query.h"
#include "base/bd-prefix-tree.h"

/* A call path is a chain of functions from a root to a callee. A query maps each of the profile's
 * stacks to one, and many stacks may share it.
 */

typedef guint32 BdCallPathIndex;

/* The profile's stacks as a query shows them: chains of functions, not of frames, with hidden
 * frames left out. Immutable and reference-counted.
 */
typedef struct
{
  BdPrefixTree tree;            /* its keys are functions */
  BdIndexColumn categories;     /* for each path: that of the first stack to reach it */
  BdCallPathIndex *stack_paths; /* for each of the profile's stacks; BD_NONE if it is dropped */
} BdCallPathTable;

/* Applies the query's transforms and then its frame filter, and does not depend on its tracks,
 * range or metric. Fails when memory runs out, or for a transform with a bad pattern.
 */
BdCallPathTable *
bd_call_path_table_new (const BdProfile *profile, const BdQuery *query, GError **error);

/* One step of bd_call_path_table_new(), in time linear in the paths plus the stacks. It applies
 * @transform or, if that is NULL, hides the frames that @frames does not show.
 */
BdCallPathTable *bd_call_path_table_rewrite (const BdCallPathTable *old,
                                             const BdProfile *profile,
                                             const BdTransform *transform,
                                             BdFrameFilter frames,
                                             GError **error);

/* For tables that are put together by bd_call_path_table_add(). */
BdCallPathTable *bd_call_path_table_new_empty (void);
BdCallPathIndex bd_call_path_table_add (BdCallPathTable *self,
                                        BdAllocator *allocator,
                                        BdCallPathIndex parent,
                                        BdFunctionIndex function,
                                        BdCategoryIndex category);

/* Returns a flag for each path: whether its function is not among its callers. The totals of those
 * paths count each stack once, however often a function recurs. Free the result with g_free().
 */
guint8 *bd_call_path_table_find_outermost (const BdCallPathTable *self,
                                           BdAllocator *allocator,
                                           guint32 n_functions);

BdCallPathTable *bd_call_path_table_ref (const BdCallPathTable *self);
void bd_call_path_table_unref (BdCallPathTable *self);

static inline guint32
bd_call_path_table_get_size (const BdCallPathTable *self)
{
  return self->categories.len;
}

/* BD_NONE for a root. A parent always precedes its children. */
static inline BdCallPathIndex
bd_call_path_table_get_parent (const BdCallPathTable *self, BdCallPathIndex path)
{
  return self->tree.parents.items[path];
}

static inline BdFunctionIndex
bd_call_path_table_get_function (const BdCallPathTable *self, BdCallPathIndex path)
{
  return self->tree.keys.items[path];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCallPathTable, bd_call_path_table_unref)
