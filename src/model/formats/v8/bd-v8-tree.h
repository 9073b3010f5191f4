#pragma once

#include "base/bd-id-map.h"
#include "io/json/bd-json.h"
#include "profile/bd-builder.h"

/* The reader of V8's trees of nodes, which turns them into stacks. */

/* A function as V8 describes it, in CPU profiles, heap profiles and stack traces. */
typedef struct
{
  BdStringId name;
  BdStringId url;
  guint32 line; /* from 1; 0 if unknown */
  guint32 column;
  gboolean has_script;
  gboolean is_foreign; /* not from V8: without a script it is native code, and no built-in */
} BdV8CallFrame;

/* Reads the value of @key, or skips it if it is no part of a call frame. @first_line is the
 * number that the file gives to the first line and the first column.
 */
void bd_v8_call_frame_read_member (BdV8CallFrame *self,
                                   BdJson *json,
                                   BdBuilder *builder,
                                   BdSlice key,
                                   guint first_line);

BdFrameIndex bd_v8_call_frame_add (const BdV8CallFrame *self, BdBuilder *builder);

/* Returns @stack with the place being executed in its last frame. Both count from 1, and are 0 if
 * unknown. */
BdStackIndex
bd_v8_add_position (BdBuilder *builder, BdStackIndex stack, guint32 line, guint32 column);

/* An element of `positionTicks`: how many of a node's samples were on one line. */
typedef struct
{
  guint32 line;
  double count;
  double reach; /* the sum of its count and of those before it in the node */
} BdV8Tick;

#define BD_V8_NO_ID G_MININT64

typedef struct
{
  gint64 id;
  gint64 parent_id;
  BdV8CallFrame call_frame;
  double hit_count;
  double self_bytes;
  guint32 first_tick; /* its run in BdV8Tree.ticks */
  guint32 n_ticks;

  /* These two are complete after bd_v8_tree_resolve(). */
  guint32 parent; /* a row, or BD_NONE */
  BdStackIndex stack;
} BdV8Node;

#define BD_V8_NODE_INIT                                                                            \
  ((BdV8Node){ BD_V8_NO_ID, BD_V8_NO_ID, .parent = BD_NONE, .stack = BD_NONE })

/* The call tree of a CPU or heap profile. Nodes may come in any order and in several pieces, linked
 * by `parent`, by `children` or by nesting. A zeroed tree is empty.
 */
typedef struct
{
  BD_COLUMN (BdV8Node) nodes;
  BD_COLUMN (BdV8Tick) ticks;

  /* private */
  BdIdMap rows;        /* by id */
  BdIdMap parent_rows; /* by the ids that `children` lists */
} BdV8Tree;

void bd_v8_tree_clear (BdV8Tree *self);

/* Adds the one thread of a file that holds nothing but such a tree. */
BdTrackBuilder *bd_v8_add_lone_track (BdBuilder *builder);

/* Reads an array of nodes that refer to each other by id, as `nodes` is. */
void bd_v8_tree_read_list (BdV8Tree *self, BdJson *json, BdBuilder *builder);

/* Reads a node that holds its children, as `head` does. */
void bd_v8_tree_read_nested (BdV8Tree *self, BdJson *json, BdBuilder *builder);

/* Gives each node its stack. The root is left out of its descendants' stacks. A node whose parent
 * is missing, or which is its own ancestor, becomes a root; returns how many did.
 */
guint32 bd_v8_tree_resolve (BdV8Tree *self, BdBuilder *builder);

/* Returns BD_NONE for an id that no node has. */
BdStackIndex bd_v8_tree_find_stack (const BdV8Tree *self, gint64 id);

/* Returns NULL for an id that no node has. */
BdV8Node *bd_v8_tree_find_node (const BdV8Tree *self, gint64 id);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdV8Tree, bd_v8_tree_clear)
