/* What passes from object to object along the edges of a snapshot: sizes, and the DOM's states. */

#include "formats/v8/bd-heapsnapshot.h"

#define NO_OWNER BD_NONE
#define SEVERAL_OWNERS (BD_NONE - 1)

gboolean
bd_v8_snapshot_is_user_root (const BdV8Snapshot *self, BdHeapReference from_root)
{
  return bd_v8_snapshot_get_edge_type (self, from_root) != BD_V8_EDGE_WEAK &&
         (bd_v8_snapshot_get_node_type (self, from_root.target) != BD_V8_NODE_SYNTHETIC ||
          bd_slice_is (bd_v8_snapshot_get_node_name (self, from_root.target),
                       "(Document DOM trees)"));
}

static gboolean
has_user_roots (const BdV8Snapshot *self)
{
  BD_FOR_EACH_REFERENCE (i, self->graph, 0)
    if (bd_v8_snapshot_is_user_root (self, self->graph->references.items[i]))
      return TRUE;

  return FALSE;
}

static gboolean
is_storage (const BdV8Snapshot *self, BdObjectIndex object)
{
  BdV8NodeType type = bd_v8_snapshot_get_node_type (self, object);

  return type == BD_V8_NODE_HIDDEN || type == BD_V8_NODE_ARRAY ||
         (type == BD_V8_NODE_NATIVE &&
          bd_slice_is (bd_v8_snapshot_get_node_name (self, object), "system / ExternalStringData"));
}

/* Storage changes its owner at most twice, so each reference is followed at most twice. */
static void
claim_storage (const BdV8Snapshot *self,
               BdObjectIndex holder,
               BdObjectIndex *owners,
               BdIndexColumn *pending)
{
  BdHeapGraph *graph = self->graph;
  BdObjectIndex owner = owners[holder];

  BD_FOR_EACH_REFERENCE (i, graph, holder)
    {
      BdHeapReference reference = graph->references.items[i];
      BdObjectIndex old = owners[reference.target];

      if (old == reference.target || old == owner || old == SEVERAL_OWNERS ||
          bd_v8_snapshot_get_edge_type (self, reference) == BD_V8_EDGE_WEAK)
        continue;

      owners[reference.target] = old == NO_OWNER ? owner : SEVERAL_OWNERS;
      bd_column_append (&graph->side.allocator, pending, reference.target);
    }
}

void
bd_v8_snapshot_move_sizes (BdV8Snapshot *self)
{
  BdHeapGraph *graph = self->graph;
  BdHeapObject *objects = graph->objects.items;
  g_auto (BdIndexColumn) pending = { 0 };
  g_autofree BdObjectIndex *owners =
      has_user_roots (self)
          ? bd_allocator_new0 (&graph->side.allocator, BdObjectIndex, graph->objects.len)
          : NULL;

  if (owners == NULL)
    return;

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    owners[object] = is_storage (self, object) ? NO_OWNER : object;

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    {
      if (owners[object] == object)
        claim_storage (self, object, owners, &pending);
      while (pending.len > 0)
        claim_storage (self, pending.items[--pending.len], owners, &pending);
    }

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    {
      BdObjectIndex owner = owners[object];

      if (owner == object || owner == 0 || owner >= SEVERAL_OWNERS ||
          bd_v8_snapshot_get_node_type (self, owner) == BD_V8_NODE_SYNTHETIC)
        continue;

      objects[owner].self_bytes += objects[object].self_bytes;
      objects[object].self_bytes = 0;
    }
}

static void
spread_state (BdV8Snapshot *self, BdV8DomState state)
{
  BdHeapGraph *graph = self->graph;
  guint8 *states = self->dom_states.items;
  g_auto (BdIndexColumn) pending = { 0 };

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    if (states[object] == state)
      bd_column_append (&graph->side.allocator, &pending, object);

  while (pending.len > 0)
    {
      BdObjectIndex holder = pending.items[--pending.len];

      BD_FOR_EACH_REFERENCE (i, graph, holder)
        {
          BdHeapReference reference = graph->references.items[i];
          BdV8EdgeType type = bd_v8_snapshot_get_edge_type (self, reference);

          if (type == BD_V8_EDGE_HIDDEN || type == BD_V8_EDGE_WEAK ||
              states[reference.target] != BD_V8_DOM_UNKNOWN ||
              bd_v8_snapshot_get_node_type (self, reference.target) != BD_V8_NODE_NATIVE)
            continue;

          states[reference.target] = (guint8) state;
          bd_column_append (&graph->side.allocator, &pending, reference.target);
        }
    }
}

void
bd_v8_snapshot_spread_dom_states (BdV8Snapshot *self)
{
  /* Node marks the objects that it holds weakly as detached. They are no DOM, and no leak. */
  for (BdObjectIndex object = 0; object < self->graph->objects.len; object++)
    if (self->dom_states.items[object] != BD_V8_DOM_UNKNOWN &&
        (bd_v8_snapshot_get_node_type (self, object) != BD_V8_NODE_NATIVE ||
         bd_slice_has_prefix (bd_v8_snapshot_get_node_name (self, object), "Node / ")))
      self->dom_states.items[object] = BD_V8_DOM_UNKNOWN;

  spread_state (self, BD_V8_DOM_ATTACHED);
  spread_state (self, BD_V8_DOM_DETACHED);
}
