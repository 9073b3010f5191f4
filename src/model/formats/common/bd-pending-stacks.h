#pragma once

#include "base/bd-id-map.h"
#include "profile/bd-builder.h"

/* Stacks of a file's own frame ids, for formats whose frame table may come after the samples. Each
 * distinct stack is kept once. A zeroed value is empty.
 */
typedef struct
{
  /* private */
  BdIdMap nodes; /* by caller and id; a node is its entry's position */
  BdIndexColumn resolved;
} BdPendingStacks;

/* Returns the builder's stack for the frames that @id stands for, on top of @caller. */
typedef BdStackIndex (*BdPushFramesFunc) (gpointer user_data, BdStackIndex caller, guint64 id);

/* Returns a node. @caller is one too, or BD_NONE for a root. */
guint32
bd_pending_stacks_push (BdPendingStacks *self, BdAllocator *allocator, guint32 caller, guint64 id);

/* Calls @push_frames once for each node, callers first. */
void bd_pending_stacks_resolve (BdPendingStacks *self,
                                BdAllocator *allocator,
                                BdPushFramesFunc push_frames,
                                gpointer user_data);

/* Returns BD_NONE for a root. Nodes are numbered from 0, in the order of their resolution. */
static inline guint32
bd_pending_stacks_get_caller (const BdPendingStacks *self, guint32 node)
{
  return (guint32) self->nodes.entries.items[node].scope;
}

/* Returns BD_NONE for BD_NONE, and for a node that is not resolved. */
static inline BdStackIndex
bd_pending_stacks_get (const BdPendingStacks *self, guint32 node)
{
  return node < self->resolved.len ? self->resolved.items[node] : BD_NONE;
}

void bd_pending_stacks_clear (BdPendingStacks *self);
