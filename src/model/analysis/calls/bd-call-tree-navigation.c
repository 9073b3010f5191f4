#include "analysis/calls/bd-call-tree.h"

#include <math.h>

GArray *
bd_call_tree_dup_functions (const BdCallTree *self, BdNodeIndex node)
{
  const BdCallNode *call = bd_call_tree_get_node (self, node);
  GArray *functions = g_array_sized_new (FALSE, FALSE, sizeof (BdFunctionIndex), call->depth);

  g_array_set_size (functions, call->depth);
  for (; call->depth > 0; call = bd_call_tree_get_node (self, call->parent))
    g_array_index (functions, BdFunctionIndex, call->depth - 1) = call->function;

  return functions;
}

static BdNodeIndex
find_child (BdCallTree *self, BdNodeIndex node, BdFunctionIndex function)
{
  BdNodeIndex first_child;
  guint32 n_children = bd_call_tree_expand (self, node, &first_child);

  for (BdNodeIndex child = first_child; child < first_child + n_children; child++)
    if (bd_call_tree_get_node (self, child)->function == function)
      return child;

  return BD_NONE;
}

BdNodeIndex
bd_call_tree_follow (BdCallTree *self, const GArray *functions)
{
  BdNodeIndex node = BD_NODE_ROOT;

  for (guint i = 0; functions != NULL && i < functions->len; i++)
    {
      BdNodeIndex child = find_child (self, node, g_array_index (functions, BdFunctionIndex, i));

      if (child == BD_NONE)
        break;
      node = child;
    }

  return node;
}

BdNodeIndex
bd_call_tree_find_hot_node (BdCallTree *self, BdNodeIndex node)
{
  BdNodeIndex heaviest;

  while (bd_call_tree_expand (self, node, &heaviest) > 0 &&
         fabs (bd_call_tree_get_node (self, node)->cost.self) <=
             bd_call_tree_get_node (self, heaviest)->magnitude)
    node = heaviest;

  return node;
}

static BdCallPathIndex
find_heaviest_path (const BdBreakdown *breakdown, BdFunctionIndex function)
{
  BdCallPathIndex heaviest = BD_NONE;
  double weight = 0;

  for (BdCallPathIndex path = 0; path < bd_call_path_table_get_size (breakdown->paths); path++)
    if (bd_call_path_table_get_function (breakdown->paths, path) == function &&
        bd_breakdown_get_magnitude (breakdown, path) > weight)
      {
        heaviest = path;
        weight = bd_breakdown_get_magnitude (breakdown, path);
      }

  return heaviest;
}

BdNodeIndex
bd_call_tree_find_function (BdCallTree *self, BdFunctionIndex function)
{
  if (bd_call_tree_is_inverted (self))
    return find_child (self, BD_NODE_ROOT, function);

  const BdBreakdown *breakdown = bd_call_tree_get_breakdown (self);
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof (BdCallPathIndex));

  for (BdCallPathIndex path = find_heaviest_path (breakdown, function); path != BD_NONE;
       path = bd_call_path_table_get_parent (breakdown->paths, path))
    g_array_append_val (chain, path);

  BdNodeIndex node = chain->len > 0 ? BD_NODE_ROOT : BD_NONE;

  for (guint i = chain->len; i-- > 0 && node != BD_NONE;)
    node = find_child (self, node,
                       bd_call_path_table_get_function (breakdown->paths,
                                                        g_array_index (chain, BdCallPathIndex, i)));

  return node;
}
