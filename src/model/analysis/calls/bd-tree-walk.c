#include "analysis/calls/bd-tree-walk.h"

/* The children of one node that are yet to be visited. */
typedef struct BdTreeWalkLevel
{
  BdNodeIndex next;
  guint32 n_left;
  guint32 parent_position;
} Level;

BdTreeWalk
bd_tree_walk (BdCallTree *tree)
{
  return (BdTreeWalk){
    .max_depth = G_MAXUINT32,
    .node = *bd_call_tree_get_node (tree, BD_NODE_ROOT),
    .index = BD_NODE_ROOT,
    .position = BD_NONE,
    .tree = tree,
  };
}

void
bd_tree_walk_clear (BdTreeWalk *self)
{
  bd_column_clear (&self->levels);
  bd_allocator_clear (&self->allocator);
}

static gboolean
enter_node (BdTreeWalk *self)
{
  Level level = { .parent_position = self->position };

  level.n_left = bd_call_tree_expand (self->tree, self->index, &level.next);
  bd_column_append (&self->allocator, &self->levels, level);

  return !bd_allocator_failed (&self->allocator) && bd_call_tree_check (self->tree, NULL);
}

gboolean
bd_tree_walk_next (BdTreeWalk *self)
{
  if (self->node.has_children && self->node.depth < self->max_depth && !enter_node (self))
    return FALSE;

  while (self->levels.len > 0)
    {
      Level *level = &self->levels.items[self->levels.len - 1];

      if (level->n_left == 0)
        {
          self->levels.len--;
          continue;
        }

      level->n_left--;
      self->index = level->next++;
      self->node = *bd_call_tree_get_node (self->tree, self->index);
      if (self->node.magnitude >= self->min_total)
        {
          self->position = self->position == BD_NONE ? 0 : self->position + 1;
          self->parent_position = level->parent_position;
          return TRUE;
        }
    }

  self->node.has_children = FALSE;
  return FALSE;
}

gboolean
bd_tree_walk_check (BdTreeWalk *self, GError **error)
{
  return bd_allocator_check (&self->allocator, error) && bd_call_tree_check (self->tree, error);
}
