#include "base/bd-prefix-tree.h"

typedef struct
{
  guint32 parent;
  guint32 key;
} Edge;

static inline gboolean
node_matches (gconstpointer table, guint32 node, gconstpointer key)
{
  const BdPrefixTree *self = table;
  const Edge *edge = key;

  return self->keys.items[node] == edge->key && self->parents.items[node] == edge->parent;
}

static inline guint32
hash_edge (Edge edge)
{
  return (guint32) bd_hash_mix (0, (guint64) edge.parent << 32 | edge.key);
}

/* Stacks are added from the root down, so most nodes come right after their parent. Those are found
 * by their place, and stay out of the index. BD_NONE wraps round to just before the first node.
 */
guint32
bd_prefix_tree_find (const BdPrefixTree *self, guint32 parent, guint32 key)
{
  Edge edge = { parent, key };
  guint32 follower = parent + 1;

  if (follower >= self->keys.len)
    return BD_NONE;
  if (node_matches (self, follower, &edge))
    return follower;

  return bd_hash_index_find (&self->index, hash_edge (edge), node_matches, self, &edge);
}

guint32
bd_prefix_tree_add (BdPrefixTree *self, BdAllocator *allocator, guint32 parent, guint32 key)
{
  guint32 node = bd_prefix_tree_find (self, parent, key);

  if (node != BD_NONE)
    return node;

  if (!bd_column_reserve (allocator, &self->parents, 1) ||
      !bd_column_reserve (allocator, &self->keys, 1))
    return BD_NONE;

  node = self->keys.len;
  self->parents.items[self->parents.len++] = parent;
  self->keys.items[self->keys.len++] = key;
  if (node != parent + 1)
    bd_hash_index_insert (&self->index, allocator, hash_edge ((Edge){ parent, key }), node);

  return node;
}

void
bd_prefix_tree_clear (BdPrefixTree *self)
{
  bd_column_clear (&self->parents);
  bd_column_clear (&self->keys);
  bd_hash_index_clear (&self->index);
}
