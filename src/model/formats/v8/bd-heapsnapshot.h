#pragma once

#include "base/bd-prefix-tree.h"
#include "profile/bd-heap-graph.h"

/* A V8 heap snapshot as its file has it. The strings come last there, so the nodes and edges are
 * first read into the graph's own rows with the file's numbers, and are given their meaning later.
 */

typedef enum
{
  BD_V8_NODE_OTHER,
  BD_V8_NODE_HIDDEN,
  BD_V8_NODE_ARRAY,
  BD_V8_NODE_STRING,
  BD_V8_NODE_OBJECT,
  BD_V8_NODE_CODE,
  BD_V8_NODE_CLOSURE,
  BD_V8_NODE_REGEXP,
  BD_V8_NODE_NATIVE,
  BD_V8_NODE_SYNTHETIC,
  BD_V8_NODE_CONCATENATED_STRING,
  BD_V8_NODE_SLICED_STRING,
  BD_V8_NODE_NUMBER,
  BD_V8_NODE_BIGINT,
  BD_V8_NODE_SYMBOL,
} BdV8NodeType;

typedef enum
{
  BD_V8_EDGE_INTERNAL, /* and any that is unknown */
  BD_V8_EDGE_CONTEXT,
  BD_V8_EDGE_ELEMENT, /* these two have an index, and the others a string */
  BD_V8_EDGE_HIDDEN,
  BD_V8_EDGE_PROPERTY,
  BD_V8_EDGE_SHORTCUT,
  BD_V8_EDGE_WEAK,
} BdV8EdgeType;

typedef enum
{
  BD_V8_DOM_UNKNOWN,
  BD_V8_DOM_ATTACHED,
  BD_V8_DOM_DETACHED,
} BdV8DomState;

#define BD_V8_MAX_TYPES 64

/* Where a function or a constructor is defined. Lines and columns count from 0. */
typedef struct
{
  guint32 script_id;
  guint32 line;
  guint32 column;
} BdV8Place;

typedef struct
{
  /* An object's `type` indexes @node_types, and its `text` the strings. A reference's `label` is a
   * node of @edge_labels, whose parent is a BdV8EdgeType and whose key is an index or a string.
   */
  BdHeapGraph *graph;
  BdPrefixTree edge_labels;
  BdByteColumn dom_states; /* for each object */

  BdV8NodeType node_types[BD_V8_MAX_TYPES];
  GPtrArray *node_type_names;

  BD_COLUMN (BdV8Place) places;
  BdIndexColumn object_places; /* for each object, plus one; empty if the file has none */

  BdByteColumn string_bytes;
  BdIndexColumn string_ends;
} BdV8Snapshot;

static inline BdSlice
bd_v8_snapshot_get_string (const BdV8Snapshot *self, guint32 string)
{
  guint32 start = string > 0 ? self->string_ends.items[string - 1] : 0;
  guint32 end = self->string_ends.items[string];

  return end > start ? (BdSlice){ (const char *) self->string_bytes.items + start, end - start }
                     : BD_SLICE_EMPTY;
}

static inline BdV8NodeType
bd_v8_snapshot_get_node_type (const BdV8Snapshot *self, BdObjectIndex object)
{
  return self->node_types[self->graph->objects.items[object].type];
}

static inline BdSlice
bd_v8_snapshot_get_node_name (const BdV8Snapshot *self, BdObjectIndex object)
{
  return bd_v8_snapshot_get_string (self, self->graph->objects.items[object].text);
}

static inline BdV8EdgeType
bd_v8_snapshot_get_edge_type (const BdV8Snapshot *self, BdHeapReference reference)
{
  return self->edge_labels.parents.items[reference.label];
}

/* These give the rows their meaning, in this order, once every index in them has been checked. They
 * follow the rules of Chrome's DevTools, so that the two give the same sizes.
 */

/* Counts the storage that only one object uses as part of that object. */
void bd_v8_snapshot_move_sizes (BdV8Snapshot *self);

/* Only the DOM nodes that script has seen are marked, so their states pass on to the others. */
void bd_v8_snapshot_spread_dom_states (BdV8Snapshot *self);

/* Replaces the file's numbers with types, labels and names. */
void bd_v8_snapshot_convert (BdV8Snapshot *snapshot, BdTrackIndex track);

/* Whether a reference of the root leads to the start of the program's own objects. */
gboolean bd_v8_snapshot_is_user_root (const BdV8Snapshot *self, BdHeapReference from_root);
