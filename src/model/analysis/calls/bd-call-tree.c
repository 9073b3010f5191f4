#include "analysis/calls/bd-call-tree.h"

#include <math.h>
#include <stdlib.h>

typedef struct
{
  BdCallNode call;
  BdNodeIndex first_child; /* BD_NONE until it is expanded */
  guint32 n_children;

  /* Top-down, @start is its path. Inverted, these bound its walks. */
  guint32 start;
  guint32 end;
} Node;

/* A path that has a self cost, being followed up towards its root. */
typedef struct
{
  BdCallPathIndex leaf;
  BdCallPathIndex reached;
} Walk;

struct BdCallTree
{
  BdBreakdown *breakdown;
  BdBreakdown *second;
  gboolean inverted;
  BdAllocator allocator;
  BD_COLUMN (Node) nodes;

  /* Top-down: the paths that have a cost, as lists of siblings. */
  BdCallPathIndex *first_children;
  BdCallPathIndex *next_siblings;

  /* Inverted: expanding a node moves its walks one step, and groups them by function. */
  Walk *walks;
  Walk *spare_walks;
  BdNodeIndex *function_nodes; /* during an expansion; else all BD_NODE_ROOT */
};

static BdCost
get_second_cost (const BdCallTree *self, BdCallPathIndex path)
{
  return self->second != NULL ? self->second->costs[path] : (BdCost){ 0 };
}

static gboolean
has_self_cost (const BdCallTree *self, BdCallPathIndex path)
{
  return self->breakdown->costs[path].self != 0 || get_second_cost (self, path).self != 0;
}

/* Weights of both signs can cancel out, so a total of 0 does not show that a path is empty. */
static void
link_paths (BdCallTree *self, Node *root)
{
  const BdCallPathTable *paths = self->breakdown->paths;
  guint32 n_paths = bd_call_path_table_get_size (paths);

  self->first_children = bd_allocator_new0 (&self->allocator, BdCallPathIndex, (gsize) n_paths + 1);
  self->next_siblings = bd_allocator_new0 (&self->allocator, BdCallPathIndex, n_paths);
  if (bd_allocator_failed (&self->allocator))
    return;

  for (gsize i = 0; i <= n_paths; i++)
    self->first_children[i] = BD_NONE;

  for (BdCallPathIndex path = n_paths; path-- > 0;)
    if (self->first_children[path] != BD_NONE || has_self_cost (self, path))
      {
        BdCallPathIndex parent = MIN (bd_call_path_table_get_parent (paths, path), n_paths);

        self->next_siblings[path] = self->first_children[parent];
        self->first_children[parent] = path;
      }

  root->start = n_paths;
  root->call.has_children = self->first_children[n_paths] != BD_NONE;
}

static void
start_walks (BdCallTree *self, Node *root)
{
  guint32 n_paths = bd_call_path_table_get_size (self->breakdown->paths);

  self->walks = bd_allocator_new0 (&self->allocator, Walk, n_paths);
  self->spare_walks = bd_allocator_new0 (&self->allocator, Walk, n_paths);
  self->function_nodes =
      bd_allocator_new0 (&self->allocator, BdNodeIndex, self->breakdown->profile->n_functions);
  if (bd_allocator_failed (&self->allocator))
    return;

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    if (has_self_cost (self, path))
      self->walks[root->end++] = (Walk){ path, path };

  root->call.has_children = root->end > 0;
}

BdCallTree *
bd_call_tree_new (const BdBreakdown *breakdown,
                  const BdBreakdown *second,
                  gboolean inverted,
                  GError **error)
{
  g_return_val_if_fail (second == NULL || bd_call_path_table_get_size (second->paths) ==
                                              bd_call_path_table_get_size (breakdown->paths),
                        NULL);

  g_autoptr (BdCallTree) self = g_atomic_rc_box_new0 (BdCallTree);
  Node root = {
    .call = { .cost.total = breakdown->total,
              .magnitude = breakdown->magnitude,
              .second_cost.total = second != NULL ? second->total : 0,
              .function = BD_NONE,
              .parent = BD_NONE },
    .first_child = BD_NONE,
  };

  self->breakdown = bd_breakdown_ref (breakdown);
  self->second = second != NULL ? bd_breakdown_ref (second) : NULL;
  self->inverted = inverted;
  if (inverted)
    start_walks (self, &root);
  else
    link_paths (self, &root);
  bd_column_append (&self->allocator, &self->nodes, root);

  return bd_allocator_check (&self->allocator, error) ? g_steal_pointer (&self) : NULL;
}

BdCallTree *
bd_call_tree_ref (BdCallTree *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
call_tree_clear (gpointer data)
{
  BdCallTree *self = data;

  bd_breakdown_unref (self->breakdown);
  g_clear_pointer (&self->second, bd_breakdown_unref);
  bd_allocator_clear (&self->allocator);
  bd_column_clear (&self->nodes);
  g_free (self->first_children);
  g_free (self->next_siblings);
  g_free (self->walks);
  g_free (self->spare_walks);
  g_free (self->function_nodes);
}

void
bd_call_tree_unref (BdCallTree *self)
{
  g_atomic_rc_box_release_full (self, call_tree_clear);
}

const BdBreakdown *
bd_call_tree_get_breakdown (const BdCallTree *self)
{
  return self->breakdown;
}

gboolean
bd_call_tree_is_inverted (const BdCallTree *self)
{
  return self->inverted;
}

BdCallPathIndex
bd_call_tree_get_call_path (const BdCallTree *self, BdNodeIndex node)
{
  return self->nodes.items[node].start;
}

const BdCallNode *
bd_call_tree_get_node (const BdCallTree *self, BdNodeIndex node)
{
  g_assert (node < self->nodes.len);

  return &self->nodes.items[node].call;
}

guint32
bd_call_tree_get_n_nodes (const BdCallTree *self)
{
  return self->nodes.len;
}

/* Returns a node that shows the function of @path, and has no cost yet. */
static Node
make_child (const BdCallTree *self, BdNodeIndex parent, BdCallPathIndex path)
{
  const BdCallPathTable *paths = self->breakdown->paths;

  return (Node){
    .call = { .function = bd_call_path_table_get_function (paths, path),
              .category = paths->categories.items[path],
              .parent = parent,
              .depth = self->nodes.items[parent].call.depth + 1 },
    .first_child = BD_NONE,
  };
}

static void
add_callees (BdCallTree *self, BdNodeIndex parent)
{
  for (BdCallPathIndex path = self->first_children[self->nodes.items[parent].start];
       path != BD_NONE; path = self->next_siblings[path])
    {
      Node child = make_child (self, parent, path);

      child.call.cost = self->breakdown->costs[path];
      child.call.magnitude = bd_breakdown_get_magnitude (self->breakdown, path);
      child.call.second_cost = get_second_cost (self, path);
      child.call.has_children = self->first_children[path] != BD_NONE;
      child.start = path;
      bd_column_append (&self->allocator, &self->nodes, child);
    }
}

/* Adds a walk's cost to the child for the function that it has reached. Until the walks are
 * grouped, the child's @end counts them.
 */
static void
count_walk (BdCallTree *self, BdNodeIndex parent, Walk walk)
{
  const BdCallPathTable *paths = self->breakdown->paths;
  BdNodeIndex *index = &self->function_nodes[bd_call_path_table_get_function (paths, walk.reached)];

  if (*index == BD_NODE_ROOT)
    {
      if (!bd_column_reserve (&self->allocator, &self->nodes, 1))
        return;
      *index = self->nodes.len++;
      self->nodes.items[*index] = make_child (self, parent, walk.reached);
    }

  Node *child = &self->nodes.items[*index];
  double weight = self->breakdown->costs[walk.leaf].self;

  /* A function can have several categories. One that outweighs all before it gets to show. */
  if (fabs (weight) > child->call.magnitude)
    child->call.category = paths->categories.items[walk.reached];

  child->call.cost.total += weight;
  child->call.magnitude += fabs (weight);
  child->call.second_cost.total += get_second_cost (self, walk.leaf).self;
  child->call.has_children |= bd_call_path_table_get_parent (paths, walk.reached) != BD_NONE;
  child->end++;
}

static void
add_callers (BdCallTree *self, BdNodeIndex parent)
{
  const BdCallPathTable *paths = self->breakdown->paths;
  BdNodeIndex first_child = self->nodes.len;
  guint32 start = self->nodes.items[parent].start;
  guint32 n_walks = 0;

  for (guint32 i = start; i < self->nodes.items[parent].end; i++)
    {
      Walk walk = self->walks[i];

      if (parent != BD_NODE_ROOT)
        walk.reached = bd_call_path_table_get_parent (paths, walk.reached);
      if (walk.reached == BD_NONE)
        continue;

      self->spare_walks[n_walks++] = walk;
      count_walk (self, parent, walk);
    }

  if (bd_allocator_failed (&self->allocator))
    return;

  for (Node *child = &self->nodes.items[first_child]; child < self->nodes.items + self->nodes.len;
       child++)
    {
      child->start = start;
      start += child->end;
      child->end = child->start;
      if (parent == BD_NODE_ROOT)
        {
          child->call.cost.self = child->call.cost.total;
          child->call.second_cost.self = child->call.second_cost.total;
        }
    }

  for (guint32 i = 0; i < n_walks; i++)
    {
      Walk walk = self->spare_walks[i];
      BdNodeIndex child =
          self->function_nodes[bd_call_path_table_get_function (paths, walk.reached)];

      self->walks[self->nodes.items[child].end++] = walk;
    }

  for (BdNodeIndex child = first_child; child < self->nodes.len; child++)
    self->function_nodes[self->nodes.items[child].call.function] = BD_NODE_ROOT;
}

static int
compare_heaviest_first (gconstpointer a, gconstpointer b, gpointer profile)
{
  const BdCallNode *first = a;
  const BdCallNode *second = b;

  if (fabs (first->cost.total) != fabs (second->cost.total))
    return fabs (first->cost.total) < fabs (second->cost.total) ? 1 : -1;
  if (first->magnitude != second->magnitude)
    return first->magnitude < second->magnitude ? 1 : -1;

  return bd_profile_compare_functions (profile, first->function, second->function);
}

static void
add_children (BdCallTree *self, BdNodeIndex parent)
{
  BdNodeIndex first_child = self->nodes.len;

  if (self->nodes.items[parent].call.has_children && !bd_allocator_failed (&self->allocator))
    (self->inverted ? add_callers : add_callees) (self, parent);
  if (bd_allocator_failed (&self->allocator))
    self->nodes.len = first_child;

  guint32 n_children = self->nodes.len - first_child;

  if (n_children > 1)
    qsort_r (self->nodes.items + first_child, n_children, sizeof (Node), compare_heaviest_first,
             self->breakdown->profile);

  self->nodes.items[parent].first_child = first_child;
  self->nodes.items[parent].n_children = n_children;
}

guint32
bd_call_tree_expand (BdCallTree *self, BdNodeIndex node, BdNodeIndex *first_child)
{
  g_assert (node < self->nodes.len);

  if (self->nodes.items[node].first_child == BD_NONE)
    add_children (self, node);

  if (first_child != NULL)
    *first_child = self->nodes.items[node].first_child;
  return self->nodes.items[node].n_children;
}

gboolean
bd_call_tree_check (const BdCallTree *self, GError **error)
{
  if (!bd_allocator_failed (&self->allocator))
    return TRUE;

  g_propagate_error (error, g_error_copy (self->allocator.error));
  return FALSE;
}
