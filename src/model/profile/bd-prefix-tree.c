#include "profile/bd-prefix-tree.h"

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

guint32
bd_prefix_tree_find (const BdPrefixTree *self, guint32 parent, guint32 key)
{
  Edge edge = { parent, key };

  return bd_hash_index_find (&self->index, hash_edge (edge), node_matches, self, &edge);
}

guint32
bd_prefix_tree_add (BdPrefixTree *self, BdAllocator *allocator, guint32 parent, guint32 key)
{
  Edge edge = { parent, key };
  guint32 hash = hash_edge (edge);
  guint32 node = bd_hash_index_find (&self->index, hash, node_matches, self, &edge);

  if (node != BD_NONE)
    return node;

  if (!bd_column_reserve (allocator, &self->parents, 1) ||
      !bd_column_reserve (allocator, &self->keys, 1))
    return BD_NONE;

  node = self->keys.len;
  self->parents.items[self->parents.len++] = parent;
  self->keys.items[self->keys.len++] = key;
  bd_hash_index_insert (&self->index, allocator, hash, node);
  return node;
}

void
bd_prefix_tree_clear (BdPrefixTree *self)
{
  bd_column_clear (&self->parents);
  bd_column_clear (&self->keys);
  bd_hash_index_clear (&self->index);
}
