#include "analysis/calls/bd-node-finder.h"

static BdNodeIndex
get_parent (BdCallTree *tree, BdNodeIndex node)
{
  return bd_call_tree_get_node (tree, node)->parent;
}

static gboolean
is_match (BdCallTree *tree, const BdSearch *search, BdNodeIndex node)
{
  return node != BD_NODE_ROOT && search->matches[bd_call_tree_get_node (tree, node)->function];
}

/* Reading order is a ring, in which the root follows the last node. */
static BdNodeIndex
step_forward (BdCallTree *tree, BdNodeIndex node)
{
  BdNodeIndex first;

  if (bd_call_tree_expand (tree, node, &first) > 0)
    return first;

  for (; node != BD_NODE_ROOT; node = get_parent (tree, node))
    {
      guint32 n_siblings = bd_call_tree_expand (tree, get_parent (tree, node), &first);

      if (node + 1 < first + n_siblings)
        return node + 1;
    }

  return BD_NODE_ROOT;
}

static BdNodeIndex
step_back (BdCallTree *tree, BdNodeIndex node)
{
  BdNodeIndex first;
  guint32 n_children;

  if (node != BD_NODE_ROOT)
    {
      bd_call_tree_expand (tree, get_parent (tree, node), &first);
      if (node == first)
        return get_parent (tree, node);
      node--;
    }

  while ((n_children = bd_call_tree_expand (tree, node, &first)) > 0)
    node = first + n_children - 1;

  return node;
}

static BdNodeIndex
find_top_down (BdCallTree *tree, const BdSearch *search, BdNodeIndex start, gboolean forward)
{
  BdNodeIndex node = start;

  do
    {
      node = forward ? step_forward (tree, node) : step_back (tree, node);
      if (is_match (tree, search, node))
        return node;
    }
  while (node != start);

  return BD_NONE;
}

/* For each function: the heaviest path that ends in it and holds a match, or BD_NONE. */
static BdCallPathIndex *
find_matching_paths (const BdBreakdown *breakdown, const BdSearch *search)
{
  g_auto (BdAllocator) allocator = { 0 };
  guint32 n_paths = bd_call_path_table_get_size (breakdown->paths);
  guint32 n_functions = breakdown->profile->n_functions;
  g_autofree guint8 *holds_match = bd_allocator_new0 (&allocator, guint8, n_paths);
  g_autofree BdCallPathIndex *heaviest =
      bd_allocator_new0 (&allocator, BdCallPathIndex, n_functions);

  if (bd_allocator_failed (&allocator))
    return NULL;

  for (BdFunctionIndex function = 0; function < n_functions; function++)
    heaviest[function] = BD_NONE;

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (breakdown->paths, path);
      BdFunctionIndex function = bd_call_path_table_get_function (breakdown->paths, path);
      double cost = breakdown->costs[path].self;

      holds_match[path] = search->matches[function] || (parent != BD_NONE && holds_match[parent]);
      if (holds_match[path] && cost != 0 &&
          (heaviest[function] == BD_NONE || cost > breakdown->costs[heaviest[function]].self))
        heaviest[function] = path;
    }

  return g_steal_pointer (&heaviest);
}

/* Follows @path through an inverted tree, from its end to the nearest match. */
static BdNodeIndex
follow_to_match (BdCallTree *tree, const BdSearch *search, BdCallPathIndex path)
{
  const BdCallPathTable *paths = bd_call_tree_get_breakdown (tree)->paths;
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (BdFunctionIndex));
  BdFunctionIndex function;

  do
    {
      function = bd_call_path_table_get_function (paths, path);
      g_array_append_val (functions, function);
      path = bd_call_path_table_get_parent (paths, path);
    }
  while (!search->matches[function]);

  return bd_call_tree_follow (tree, functions);
}

static BdNodeIndex
find_inverted (BdCallTree *tree, const BdSearch *search, BdNodeIndex start, gboolean forward)
{
  g_autofree BdCallPathIndex *paths =
      find_matching_paths (bd_call_tree_get_breakdown (tree), search);
  BdNodeIndex first;
  guint32 n_rows = bd_call_tree_expand (tree, BD_NODE_ROOT, &first);

  /* The ring of stops goes over the top rows twice: for their own matches, then their callers'. */
  gint64 n_stops = 2 * (gint64) n_rows;
  gint64 stop = forward ? -1 : 0;

  if (start != BD_NODE_ROOT)
    {
      BdNodeIndex top = start;

      while (get_parent (tree, top) != BD_NODE_ROOT)
        top = get_parent (tree, top);
      stop = top - first + (top == start || is_match (tree, search, top) ? 0 : n_rows);
    }

  for (gint64 i = 0; paths != NULL && i < n_stops; i++)
    {
      stop = (stop + n_stops + (forward ? 1 : -1)) % n_stops;

      BdFunctionIndex function = bd_call_tree_get_node (tree, first + stop % n_rows)->function;

      if (paths[function] != BD_NONE && (search->matches[function] != 0) == (stop < n_rows))
        return follow_to_match (tree, search, paths[function]);
    }

  return BD_NONE;
}

BdNodeIndex
bd_node_finder_find_match (BdCallTree *tree,
                           const BdSearch *search,
                           BdNodeIndex node,
                           gboolean forward)
{
  BdNodeIndex start = node != BD_NONE ? node : BD_NODE_ROOT;

  if (search->n_matches == 0)
    return BD_NONE;

  return bd_call_tree_is_inverted (tree) ? find_inverted (tree, search, start, forward)
                                         : find_top_down (tree, search, start, forward);
}

/* @by_function is scratch space, in which entries from earlier calls may linger. */
static void
map_children (BdCallTree *old_tree,
              BdCallTree *tree,
              BdNodeIndex old_parent,
              BdNodeIndex *map,
              BdNodeIndex *by_function)
{
  BdNodeIndex first, old_first;
  guint32 n_children = bd_call_tree_expand (tree, map[old_parent], &first);
  guint32 n_old_children = bd_call_tree_expand (old_tree, old_parent, &old_first);

  for (BdNodeIndex child = first; child < first + n_children; child++)
    by_function[bd_call_tree_get_node (tree, child)->function] = child;

  for (BdNodeIndex old = old_first; old < old_first + n_old_children; old++)
    {
      BdNodeIndex child = by_function[bd_call_tree_get_node (old_tree, old)->function];

      if (get_parent (tree, child) == map[old_parent])
        map[old] = child;
    }
}

/* Returns the open nodes, the root first and each after its parent, with their children made. */
static BdIndexColumn
list_open_nodes (BdAllocator *allocator, BdCallTree *tree, BdNodeFilter is_open, gpointer data)
{
  BdIndexColumn nodes = { 0 };

  bd_column_append (allocator, &nodes, BD_NODE_ROOT);
  for (guint32 i = 0; i < nodes.len; i++)
    {
      BdNodeIndex first;
      guint32 n_children = bd_call_tree_expand (tree, nodes.items[i], &first);

      for (BdNodeIndex child = first; child < first + n_children; child++)
        if (is_open (data, child))
          bd_column_append (allocator, &nodes, child);
    }

  return nodes;
}

BdNodeIndex *
bd_node_finder_map (BdCallTree *old_tree,
                    BdCallTree *tree,
                    BdNodeFilter is_open,
                    gpointer data,
                    BdIndexColumn *open_nodes)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdIndexColumn) old_open = list_open_nodes (&allocator, old_tree, is_open, data);
  guint32 n_nodes = bd_call_tree_get_n_nodes (old_tree);
  guint32 n_functions = bd_call_tree_get_breakdown (tree)->profile->n_functions;
  g_autofree BdNodeIndex *map = bd_allocator_new0 (&allocator, BdNodeIndex, n_nodes);
  g_autofree BdNodeIndex *by_function = bd_allocator_new0 (&allocator, BdNodeIndex, n_functions);

  if (bd_allocator_failed (&allocator))
    return NULL;

  for (BdNodeIndex old = 0; old < n_nodes; old++)
    map[old] = old == BD_NODE_ROOT ? BD_NODE_ROOT : BD_NONE;

  for (guint32 i = 0; i < old_open.len; i++)
    {
      BdNodeIndex old = old_open.items[i];

      if (map[old] == BD_NONE)
        continue;

      map_children (old_tree, tree, old, map, by_function);
      if (old != BD_NODE_ROOT)
        bd_column_append (&allocator, open_nodes, map[old]);
    }

  return g_steal_pointer (&map);
}
