#pragma once

#include "profile/bd-side-tables.h"

/* The side tables of a heap snapshot: its objects, and the references between them.
 *
 * The tables hold what the file says. What keeps what alive is derived from them, when the set is
 * finished. Joined snapshots lie one after another, each on a track of its own and with a root of
 * its own.
 */

/* The metrics of the dominator tree, which is also the profile's call tree. */
#define BD_METRIC_HEAP_BYTES "heap-bytes"
#define BD_METRIC_HEAP_OBJECTS "heap-objects"

typedef guint32 BdObjectIndex;
typedef guint32 BdReferenceIndex;

typedef enum
{
  BD_OBJECT_SYSTEM, /* the engine's own: code, shapes, scopes, and the storage of other objects */
  BD_OBJECT_ROOTS,  /* no object, but a group of roots */
  BD_OBJECT_PLAIN,
  BD_OBJECT_FUNCTION,
  BD_OBJECT_STRING, /* one that holds its own characters */
  BD_OBJECT_VALUE,  /* any other primitive */
  BD_OBJECT_NATIVE, /* the embedder's, such as a DOM node */
} BdObjectKind;

/* What many objects have in common. Names are in BdSideTables.names. */
typedef struct
{
  BdTrackIndex track;
  BdObjectKind kind;
  guint32 class_name;
  guint32 name; /* of a function or of a group of roots */

  /* Where the function or the constructor is defined. Lines count from 1, and 0 is unknown. */
  guint32 file;
  guint32 line;
  guint32 column;

  guint8 is_root; /* of a whole snapshot */
  guint8 is_global;
  guint8 is_detached;   /* a DOM node, or a part of one, that is in no document */
  guint8 is_cut_short;  /* the object's text may be only the start of the string */
  guint8 is_mapped;     /* its name and place are those that a source map gave */
  guint8 id_may_change; /* from one snapshot to the next */
} BdObjectType;

typedef struct
{
  gint64 self_bytes;
  guint32 type;
  guint32 text; /* a string's characters, or what else the file says of it. It is the user's data */
  guint32 id;   /* which it keeps in the snapshots of one process */
  guint32 n_references; /* they follow those of the object before it */
} BdHeapObject;

typedef enum
{
  BD_REFERENCE_INTERNAL,
  BD_REFERENCE_SLOT, /* an internal one that has an index */
  BD_REFERENCE_PROPERTY,
  BD_REFERENCE_ELEMENT,
  BD_REFERENCE_VARIABLE, /* that a function has captured */
  BD_REFERENCE_GLOBAL,   /* from the root to where the program's own objects start */
  BD_REFERENCE_WEAK,
  BD_REFERENCE_SHORTCUT, /* it stands for a chain of other references, and so retains nothing */
  BD_REFERENCE_DETOUR,   /* it retains, but would explain nothing as a step of a path */

  /* A WeakMap's key and its table both refer to the value, with one label whose index is the id of
   * the table. The key retains the value, and a path gets there only once it has reached both.
   */
  BD_REFERENCE_WEAK_MAP,
} BdReferenceKind;

/* What many references have in common. */
typedef struct
{
  BdReferenceKind kind;
  guint32 name;  /* from the program's text or the engine's */
  guint32 key;   /* of a property or a sparse element. It is the user's data, as in a dictionary */
  guint32 index; /* of a slot, or of an element that has no key */
} BdReferenceLabel;

typedef struct
{
  BdObjectIndex target;
  guint32 label;
} BdHeapReference;

/* What the globals do not reach is this much further away, if the snapshot has globals. */
#define BD_DISTANCE_BEYOND_GLOBALS (1u << 31)

typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdReferenceLabel) labels;
  BD_COLUMN (BdObjectType) types;
  BD_COLUMN (BdHeapObject) objects;
  BD_COLUMN (BdHeapReference) references;

  gboolean is_damaged; /* the counts or the sizes are impossible, so nothing is derived */

  /* The rest is derived, and has an entry for each object. */
  BdReferenceIndex *first_references; /* and one more, for the end */

  /* The number of steps of a shortest path from a global, or else from the root, and the last of
   * those steps. Both are BD_NONE for an object that only weak references reach.
   */
  guint32 *distances;
  BdReferenceIndex *last_steps;

  /* An object dominates another if every path to the other passes through it, and so it retains
   * the other. @dominators has the nearest one, or BD_NONE. In @order, the objects that one
   * dominates come right after it, and @n_dominated counts those.
   */
  BdObjectIndex *dominators;
  BdObjectIndex *order;
  guint32 *n_dominated;
  gint64 *retained_bytes; /* with its own */
} BdHeapGraph;

extern const BdSideTablesType bd_heap_graph_type;

/* Whether @profile is a heap snapshot, or was made from one. It derives nothing. */
gboolean bd_profile_has_heap (const BdProfile *profile);

/* Borrowed from @profile. Fails if it is damaged, and with BD_ERROR_BAD_QUERY if it is empty. */
const BdHeapGraph *bd_profile_get_heap (const BdProfile *profile, GError **error);

/* Returns a graph with the same rows, from which nothing is derived yet. Check its allocator. */
BdHeapGraph *bd_heap_copy (const BdHeapGraph *self);

/* Takes a filled graph whose objects are all of one track, and also gives that track the dominator
 * tree as its stacks. A frame there is a class, and a chain of objects of one class is one frame.
 */
void bd_builder_take_heap (BdBuilder *builder, BdHeapGraph *graph);

/* Finds or adds the frame that objects of @type have in those stacks. */
BdFrameIndex
bd_heap_add_frame (const BdHeapGraph *self, const BdObjectType *type, BdBuilder *builder);

/* Returns what stands for @object in those stacks of @profile, or BD_NONE. */
BdFunctionIndex
bd_heap_find_function (const BdHeapGraph *self, BdObjectIndex object, const BdProfile *profile);

static inline const char *
bd_heap_get_name (const BdHeapGraph *self, guint32 name)
{
  return bd_interner_get (&self->side.names, name).data;
}

static inline const BdObjectType *
bd_heap_get_type (const BdHeapGraph *self, BdObjectIndex object)
{
  return &self->types.items[self->objects.items[object].type];
}

static inline const BdReferenceLabel *
bd_heap_get_label (const BdHeapGraph *self, BdReferenceIndex reference)
{
  return &self->labels.items[self->references.items[reference].label];
}

#define BD_FOR_EACH_REFERENCE(reference, graph, object)                                            \
  for (BdReferenceIndex reference = (graph)->first_references[object],                             \
                        reference##_end = (graph)->first_references[(object) + 1];                 \
       reference < reference##_end; reference++)

/* Objects are reached in no order that memory likes, so a loop asks for their rows this far ahead.
 */
#define BD_HEAP_LOOK_AHEAD 16

/* The object that a loop over `order` comes to soon after @place. */
static inline BdObjectIndex
bd_heap_look_ahead (const BdHeapGraph *self, guint32 place)
{
  return self
      ->order[self->objects.len - place > BD_HEAP_LOOK_AHEAD ? place + BD_HEAP_LOOK_AHEAD : place];
}

/* Returns the object that has @reference. */
BdObjectIndex bd_heap_find_holder (const BdHeapGraph *self, BdReferenceIndex reference);
