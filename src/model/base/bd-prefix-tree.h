#pragma once

#include "base/bd-hash-index.h"

/* Interns (parent, key) pairs, and so whole stacks. A parent always precedes its children. A
 * zeroed tree is empty.
 */
typedef struct
{
  BdIndexColumn parents; /* BD_NONE for a root */
  BdIndexColumn keys;
  BdHashIndex index;
} BdPrefixTree;

/* Both return the node, or BD_NONE when it is absent or cannot be added. */
guint32 bd_prefix_tree_find (const BdPrefixTree *self, guint32 parent, guint32 key);
guint32
bd_prefix_tree_add (BdPrefixTree *self, BdAllocator *allocator, guint32 parent, guint32 key);

void bd_prefix_tree_clear (BdPrefixTree *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdPrefixTree, bd_prefix_tree_clear)
