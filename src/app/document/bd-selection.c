#include "app/document/bd-selection.h"

void
bd_selection_set_function (BdSelection *self, BdFunctionIndex function)
{
  g_clear_pointer (&self->path, g_array_unref);
  self->function = function;
}

void
bd_selection_set_node (BdSelection *self, const BdCallTree *tree, BdNodeIndex node)
{
  if (node == BD_NONE || node == BD_NODE_ROOT)
    {
      bd_selection_set_function (self, BD_NONE);
      return;
    }

  bd_selection_set_function (self, bd_call_tree_get_node (tree, node)->function);
  self->path = bd_call_tree_dup_functions (tree, node);
  self->path_is_inverted = bd_call_tree_is_inverted (tree);
}

BdNodeIndex
bd_selection_find_node (const BdSelection *self, BdCallTree *tree)
{
  if (self->function == BD_NONE)
    return BD_NONE;

  if (self->path != NULL && self->path_is_inverted == bd_call_tree_is_inverted (tree))
    {
      BdNodeIndex node = bd_call_tree_follow (tree, self->path);

      if (bd_call_tree_get_node (tree, node)->depth == self->path->len)
        return node;
    }

  return bd_call_tree_find_function (tree, self->function);
}

void
bd_selection_remap (BdSelection *self, const BdFunctionIndex *function_map)
{
  if (self->function == BD_NONE)
    return;

  self->function = function_map[self->function];
  for (guint i = 0; self->path != NULL && i < self->path->len; i++)
    {
      BdFunctionIndex *function = &g_array_index (self->path, BdFunctionIndex, i);

      *function = function_map[*function];
      if (*function == BD_NONE)
        g_clear_pointer (&self->path, g_array_unref);
    }
}
