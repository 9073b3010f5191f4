#include "formats/common/bd-pending-stacks.h"

guint32
bd_pending_stacks_push (BdPendingStacks *self, BdAllocator *allocator, guint32 caller, guint64 id)
{
  guint32 node = bd_id_map_get (&self->nodes, caller, id);

  if (node == BD_NONE)
    {
      node = self->nodes.entries.len;
      bd_id_map_set (&self->nodes, allocator, caller, id, node);
    }

  return node;
}

void
bd_pending_stacks_resolve (BdPendingStacks *self,
                           BdAllocator *allocator,
                           BdPushFramesFunc push_frames,
                           gpointer user_data)
{
  for (guint32 node = 0; node < self->nodes.entries.len && !bd_allocator_failed (allocator); node++)
    {
      const BdIdEntry *entry = &self->nodes.entries.items[node];
      BdStackIndex caller = bd_pending_stacks_get (self, (guint32) entry->scope);

      bd_column_append (allocator, &self->resolved, push_frames (user_data, caller, entry->id));
    }
}

void
bd_pending_stacks_clear (BdPendingStacks *self)
{
  bd_id_map_clear (&self->nodes);
  bd_column_clear (&self->resolved);
}
