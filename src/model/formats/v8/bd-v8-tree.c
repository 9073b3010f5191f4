#include "formats/v8/bd-v8-tree.h"

/* The stack of a node that waits for those of its ancestors. */
#define STACK_PENDING (BD_NONE - 1)

void
bd_v8_tree_clear (BdV8Tree *self)
{
  bd_column_clear (&self->nodes);
  bd_column_clear (&self->ticks);
  bd_id_map_clear (&self->rows);
  bd_id_map_clear (&self->parent_rows);
}

BdTrackBuilder *
bd_v8_add_lone_track (BdBuilder *builder)
{
  BdTrackBuilder *track = bd_builder_add_track (builder);

  track->tid = bd_builder_add_string (builder, "0");
  track->process = bd_builder_add_process (builder, track->tid, 0);
  track->name = bd_builder_add_string (builder, "JavaScript");
  track->is_main = TRUE;
  return track;
}

static void
read_ticks (BdV8Tree *self, BdV8Node *node, BdJson *json, BdAllocator *allocator)
{
  double reach = 0;

  node->first_tick = self->ticks.len;
  for (gboolean is_array = bd_json_enter_array (json); is_array && bd_json_next_element (json);)
    {
      gint64 line = 0;
      gint64 count = 0;
      BdSlice key;

      for (gboolean is_object = bd_json_enter_object (json);
           is_object && bd_json_next_member (json, &key);)
        if (bd_slice_is (key, "line"))
          line = bd_json_read_int (json, 0);
        else if (bd_slice_is (key, "ticks"))
          count = bd_json_read_int (json, 0);
        else
          bd_json_skip (json);

      if (line > 0 && line <= G_MAXINT32 && count > 0)
        bd_column_append (allocator, &self->ticks,
                          (BdV8Tick){ (guint32) line, (double) count, reach += (double) count });
    }

  node->n_ticks = self->ticks.len - node->first_tick;
}

/* Reads any member but `children`. */
static void
read_member (BdV8Tree *self, BdV8Node *node, BdJson *json, BdBuilder *builder, BdSlice key)
{
  if (bd_slice_is (key, "id"))
    node->id = bd_json_read_int (json, BD_V8_NO_ID);
  else if (bd_slice_is (key, "parent"))
    node->parent_id = bd_json_read_int (json, BD_V8_NO_ID);
  else if (bd_slice_is (key, "callFrame"))
    for (gboolean is_object = bd_json_enter_object (json);
         is_object && bd_json_next_member (json, &key);)
      bd_v8_call_frame_read_member (&node->call_frame, json, builder, key, 0);
  else if (bd_slice_is (key, "hitCount"))
    node->hit_count = bd_json_read_double (json, 0);
  else if (bd_slice_is (key, "positionTicks"))
    read_ticks (self, node, json, bd_builder_get_allocator (builder));
  else if (bd_slice_is (key, "selfSize"))
    node->self_bytes = bd_json_read_double (json, 0);
  /* Old files have the call frame's members in the node itself, and count lines from 1. */
  else
    bd_v8_call_frame_read_member (&node->call_frame, json, builder, key, 1);
}

static void
read_child_ids (BdV8Tree *self, BdJson *json, BdAllocator *allocator, guint32 row)
{
  if (bd_json_enter_array (json))
    while (bd_json_next_element (json))
      bd_id_map_set (&self->parent_rows, allocator, 0, (guint64) bd_json_read_int (json, 0), row);
}

void
bd_v8_tree_read_list (BdV8Tree *self, BdJson *json, BdBuilder *builder)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  if (!bd_json_enter_array (json))
    return;

  while (bd_json_next_element (json))
    {
      BdV8Node node = BD_V8_NODE_INIT;
      BdSlice key;

      if (!bd_json_enter_object (json))
        continue;

      while (bd_json_next_member (json, &key))
        if (bd_slice_is (key, "children"))
          read_child_ids (self, json, allocator, self->nodes.len);
        else
          read_member (self, &node, json, builder, key);

      if (!bd_json_failed (json))
        bd_column_append (allocator, &self->nodes, node);
    }
}

/* Enters a node's object and returns its row, or BD_NONE if there is none. */
static guint32
enter_nested_node (BdV8Tree *self, BdJson *json, BdAllocator *allocator, guint32 parent)
{
  if (!bd_column_reserve (allocator, &self->nodes, 1))
    {
      bd_json_skip (json);
      return BD_NONE;
    }

  if (!bd_json_enter_object (json))
    return BD_NONE;

  self->nodes.items[self->nodes.len] = BD_V8_NODE_INIT;
  self->nodes.items[self->nodes.len].parent = parent;
  return self->nodes.len++;
}

/* Goes on in the `children` of @row: into the next child, or else back to the members of @row. */
static guint32
enter_next_child (BdV8Tree *self, BdJson *json, BdAllocator *allocator, guint32 row)
{
  while (bd_json_next_element (json))
    {
      guint32 child = enter_nested_node (self, json, allocator, row);

      if (child != BD_NONE)
        return child;
    }

  return row;
}

void
bd_v8_tree_read_nested (BdV8Tree *self, BdJson *json, BdBuilder *builder)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  for (guint32 row = enter_nested_node (self, json, allocator, BD_NONE); row != BD_NONE;)
    {
      BdV8Node *node = &self->nodes.items[row];
      BdSlice key;

      if (!bd_json_next_member (json, &key))
        row = node->parent != BD_NONE ? enter_next_child (self, json, allocator, node->parent)
                                      : BD_NONE;
      else if (!bd_slice_is (key, "children"))
        read_member (self, node, json, builder, key);
      else if (bd_json_enter_array (json))
        row = enter_next_child (self, json, allocator, row);
    }
}

/* Returns how many nodes name a parent that does not exist. */
static guint32
link_parents (BdV8Tree *self, BdAllocator *allocator)
{
  guint32 n_orphans = 0;

  for (guint32 row = 0; row < self->nodes.len; row++)
    if (self->nodes.items[row].id != BD_V8_NO_ID)
      bd_id_map_set (&self->rows, allocator, 0, (guint64) self->nodes.items[row].id, row);

  for (guint32 row = 0; row < self->nodes.len; row++)
    {
      BdV8Node *node = &self->nodes.items[row];

      if (node->parent == BD_NONE && node->parent_id != BD_V8_NO_ID)
        node->parent = bd_id_map_get (&self->rows, 0, (guint64) node->parent_id);
      if (node->parent == BD_NONE)
        node->parent = bd_id_map_get (&self->parent_rows, 0, (guint64) node->id);

      /* A node that was cut short may have listed children, and yet has no row. */
      if (node->parent >= self->nodes.len)
        node->parent = BD_NONE;

      /* Some writers give the root a parent of 0 or -1. */
      n_orphans += node->parent == BD_NONE && node->parent_id > 0;
    }

  return n_orphans;
}

static BdStackIndex
get_caller_stack (const BdV8Tree *self, const BdBuilder *builder, const BdV8Node *node)
{
  if (node->parent == BD_NONE)
    return BD_NONE;

  const BdV8Node *parent = &self->nodes.items[node->parent];
  BdSlice name = bd_builder_get_string (builder, parent->call_frame.name);

  /* The root stands for no function. */
  if (parent->parent == BD_NONE && (bd_slice_is (name, "(root)") || bd_slice_is (name, "[root]")))
    return BD_NONE;

  return parent->stack;
}

guint32
bd_v8_tree_resolve (BdV8Tree *self, BdBuilder *builder)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdV8Node *nodes = self->nodes.items;
  guint32 n_orphans = link_parents (self, allocator);
  g_auto (BdIndexColumn) pending = { 0 };

  if (!bd_column_reserve (allocator, &pending, self->nodes.len))
    return n_orphans;

  for (guint32 first = 0; first < self->nodes.len; first++)
    {
      guint32 row = first;

      for (; row != BD_NONE && nodes[row].stack == BD_NONE; row = nodes[row].parent)
        {
          nodes[row].stack = STACK_PENDING;
          pending.items[pending.len++] = row;
        }

      if (row != BD_NONE && nodes[row].stack == STACK_PENDING)
        {
          nodes[pending.items[pending.len - 1]].parent = BD_NONE;
          n_orphans++;
        }

      while (pending.len > 0)
        {
          BdV8Node *node = &nodes[pending.items[--pending.len]];
          BdFrameIndex frame = bd_v8_call_frame_add (&node->call_frame, builder);

          node->stack =
              bd_builder_add_stack (builder, get_caller_stack (self, builder, node), frame);
        }

      if (bd_allocator_failed (allocator))
        break;
    }

  return n_orphans;
}

BdV8Node *
bd_v8_tree_find_node (const BdV8Tree *self, gint64 id)
{
  guint32 row = bd_id_map_get (&self->rows, 0, (guint64) id);

  return row != BD_NONE ? &self->nodes.items[row] : NULL;
}

BdStackIndex
bd_v8_tree_find_stack (const BdV8Tree *self, gint64 id)
{
  const BdV8Node *node = bd_v8_tree_find_node (self, id);

  return node != NULL ? node->stack : BD_NONE;
}
