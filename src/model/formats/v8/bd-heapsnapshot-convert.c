/* Turns V8's names for nodes and edges into the types and labels of a heap graph. */

#include "formats/v8/bd-heapsnapshot.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"

/* V8 writes at most this many characters of a string. */
#define MAX_STRING_CHARS 1024

/* What an object's type depends on, besides its place and its name. */
typedef enum
{
  IS_GLOBAL = 1 << 0,
  IS_DETACHED = 1 << 1,
  IS_CUT_SHORT = 1 << 2,
  IS_ROOT = 1 << 3,
} Traits;

typedef struct
{
  BdV8Snapshot *snapshot;
  BdHeapGraph *graph;
  BdAllocator *allocator;
  BdTrackIndex track;

  guint32 *names;       /* for each of the file's strings: its name plus one, or 0 */
  guint8 *is_global;    /* for each object */
  BdIdMap script_files; /* from a script's id to its name */
  BdIdMap types;
  BdIdMap entries;      /* from the ids of a WeakMap's table and a key to their label */
  BdIdMap numeric_keys; /* from an element's index to its label as a key */
} Conversion;

static guint32
add_name (Conversion *self, guint32 string)
{
  if (self->names[string] == 0)
    self->names[string] =
        bd_side_tables_add_name (&self->graph->side,
                                 bd_v8_snapshot_get_string (self->snapshot, string)) +
        1;

  return self->names[string] - 1;
}

static guint32
take_name (Conversion *self, char *text)
{
  g_autofree char *owned = text;

  return bd_side_tables_add_name (&self->graph->side, bd_slice_from_string (owned));
}

/* The empty slice for an edge that has an index. */
static BdSlice
get_edge_name (const BdV8Snapshot *snapshot, BdHeapReference reference)
{
  BdV8EdgeType type = bd_v8_snapshot_get_edge_type (snapshot, reference);

  return type == BD_V8_EDGE_ELEMENT || type == BD_V8_EDGE_HIDDEN
             ? BD_SLICE_EMPTY
             : bd_v8_snapshot_get_string (snapshot,
                                          snapshot->edge_labels.keys.items[reference.label]);
}

/* Returns the target of the first internal edge that has @name. The engine's own
 * fields are few, and a limit keeps a crafted file from making this slow.
 */
static BdObjectIndex
follow (const BdV8Snapshot *snapshot, BdObjectIndex object, const char *name)
{
  guint n_left = 1000;

  if (object == BD_NONE)
    return BD_NONE;

  BD_FOR_EACH_REFERENCE (i, snapshot->graph, object)
    {
      BdHeapReference reference = snapshot->graph->references.items[i];

      if (n_left-- == 0)
        break;
      if (bd_v8_snapshot_get_edge_type (snapshot, reference) == BD_V8_EDGE_INTERNAL &&
          bd_slice_is (get_edge_name (snapshot, reference), name))
        return reference.target;
    }

  return BD_NONE;
}

static const BdV8Place *
get_place (const BdV8Snapshot *snapshot, BdObjectIndex object)
{
  guint32 place = object < snapshot->object_places.len ? snapshot->object_places.items[object] : 0;

  return place != 0 ? &snapshot->places.items[place - 1] : NULL;
}

/* A place has only the id of its script. Any function of that script leads to its name. */
static void
find_script_file (Conversion *self, BdObjectIndex function, guint32 script_id)
{
  const BdV8Snapshot *snapshot = self->snapshot;

  if (bd_id_map_get (&self->script_files, 0, script_id) != BD_NONE)
    return;

  BdObjectIndex shared = follow (snapshot, function, "shared");
  BdObjectIndex script = follow (snapshot, shared, "script");

  if (script == BD_NONE)
    script = follow (snapshot, shared, "script_or_debug_info");
  if (script == BD_NONE || bd_v8_snapshot_get_node_type (snapshot, script) != BD_V8_NODE_CODE)
    return;

  BdObjectIndex name = follow (snapshot, script, "name");
  gboolean is_named =
      name != BD_NONE && bd_v8_snapshot_get_node_type (snapshot, name) == BD_V8_NODE_STRING;

  /* Where the name is no flat string, the script's own node has it as well. */
  BdSlice file = bd_v8_snapshot_get_node_name (snapshot, is_named ? name : script);

  if (bd_slice_has_prefix (file, "system / Script"))
    file = bd_slice_between (MIN (file.data + strlen ("system / Script / "), bd_slice_end (file)),
                             bd_slice_end (file));

  bd_id_map_set (&self->script_files, self->allocator, 0, script_id,
                 bd_side_tables_add_name (&self->graph->side, file));
}

static gboolean
is_native_context (const BdV8Snapshot *snapshot, BdObjectIndex object)
{
  BdV8NodeType type = bd_v8_snapshot_get_node_type (snapshot, object);

  return (type == BD_V8_NODE_HIDDEN || type == BD_V8_NODE_NATIVE) &&
         bd_slice_has_prefix (bd_v8_snapshot_get_node_name (snapshot, object),
                              "system / NativeContext");
}

static void
mark_global (Conversion *self, BdObjectIndex object)
{
  if (object != BD_NONE)
    self->is_global[object] = TRUE;
}

static void
find_scripts_and_globals (Conversion *self)
{
  const BdV8Snapshot *snapshot = self->snapshot;

  BD_FOR_EACH_REFERENCE (i, self->graph, 0)
    if (bd_v8_snapshot_is_user_root (snapshot, self->graph->references.items[i]))
      self->is_global[self->graph->references.items[i].target] = TRUE;

  for (BdObjectIndex object = 0; object < self->graph->objects.len; object++)
    {
      const BdV8Place *place = get_place (snapshot, object);

      if (is_native_context (snapshot, object))
        {
          mark_global (self, follow (snapshot, object, "global_object"));
          mark_global (self, follow (snapshot, object, "global_proxy_object"));
        }
      if (place != NULL && bd_v8_snapshot_get_node_type (snapshot, object) == BD_V8_NODE_CLOSURE)
        find_script_file (self, object, place->script_id);
    }
}

static guint32
add_label (Conversion *self, BdReferenceLabel label)
{
  bd_column_append (self->allocator, &self->graph->labels, label);
  return self->graph->labels.len - 1;
}

/* Gives the number between the last “ @” of @text and its end. */
static gboolean
scan_last_id (BdSlice text, guint64 *id)
{
  const char *at = memrchr (text.data, '@', text.len);

  if (at == NULL || at + 1 == bd_slice_end (text))
    return FALSE;

  BdSlice digits = bd_slice_between (at + 1, bd_slice_end (text));

  return bd_number_scan_decimal (digits, id) == digits.len && *id < BD_NONE;
}

/* Reads “3 / part of key (K @7) -> value (V @9) pair in WeakMap (table @5)”, whose first number
 * differs between the two edges. K and V may be the user's data, so none of the text is kept.
 * Returns BD_NONE for any other name.
 */
static guint32
add_weak_map_label (Conversion *self, BdSlice name)
{
  const char *key_end =
      bd_slice_has_suffix (name, ")") ? bd_slice_find (name, ") -> value (") : NULL;
  guint64 key;
  guint64 table;

  if (key_end == NULL || bd_slice_find (name, " pair in WeakMap (table @") == NULL ||
      !scan_last_id ((BdSlice){ name.data, name.len - 1 }, &table))
    return BD_NONE;
  if (!scan_last_id (bd_slice_between (name.data, key_end), &key))
    key = bd_hash_bytes (bd_slice_between (key_end, bd_slice_end (name)));

  if (bd_id_map_get (&self->entries, table, key) == BD_NONE)
    bd_id_map_set (
        &self->entries, self->allocator, table, key,
        add_label (self, (BdReferenceLabel){ BD_REFERENCE_WEAK_MAP, .index = (guint32) table }));

  return bd_id_map_get (&self->entries, table, key);
}

static guint32
convert_label (Conversion *self, BdV8EdgeType type, guint32 value)
{
  static const BdReferenceKind kinds[] = {
    [BD_V8_EDGE_INTERNAL] = BD_REFERENCE_INTERNAL, [BD_V8_EDGE_CONTEXT] = BD_REFERENCE_VARIABLE,
    [BD_V8_EDGE_ELEMENT] = BD_REFERENCE_ELEMENT,   [BD_V8_EDGE_HIDDEN] = BD_REFERENCE_SLOT,
    [BD_V8_EDGE_PROPERTY] = BD_REFERENCE_PROPERTY, [BD_V8_EDGE_SHORTCUT] = BD_REFERENCE_SHORTCUT,
    [BD_V8_EDGE_WEAK] = BD_REFERENCE_WEAK,
  };

  if (type == BD_V8_EDGE_ELEMENT || type == BD_V8_EDGE_HIDDEN)
    return add_label (self, (BdReferenceLabel){ kinds[type], .index = value });
  if (type == BD_V8_EDGE_PROPERTY)
    return add_label (self, (BdReferenceLabel){ kinds[type], .key = add_name (self, value) });

  BdSlice name = bd_v8_snapshot_get_string (self->snapshot, value);
  guint64 index;

  if (type == BD_V8_EDGE_INTERNAL && name.len > 0 &&
      bd_number_scan_decimal (name, &index) == name.len && index < BD_NONE)
    return add_label (self, (BdReferenceLabel){ BD_REFERENCE_SLOT, .index = (guint32) index });

  if (type != BD_V8_EDGE_INTERNAL || bd_slice_find (name, " / part of key (") == NULL)
    return add_label (self, (BdReferenceLabel){ kinds[type], add_name (self, value) });

  /* The name of an entry may be cut short, and it still quotes the user's data then. */
  guint32 entry = add_weak_map_label (self, name);

  return entry != BD_NONE ? entry : add_label (self, (BdReferenceLabel){ kinds[type] });
}

/* V8 calls every property with a number for its key an element, as in `users[4711]`. An index that
 * is beyond the holder's count of references is no mere position, so it is kept as the user's data.
 * @as_position is made on first use, since an unused label would keep the number too.
 */
static guint32
convert_element (Conversion *self, const BdHeapObject *holder, guint32 index, guint32 *as_position)
{
  if (index < holder->n_references || self->snapshot->node_types[holder->type] != BD_V8_NODE_OBJECT)
    {
      if (*as_position == BD_NONE)
        *as_position = convert_label (self, BD_V8_EDGE_ELEMENT, index);
      return *as_position;
    }

  guint32 label = bd_id_map_get (&self->numeric_keys, 0, index);

  if (label == BD_NONE)
    {
      guint32 key = take_name (self, g_strdup_printf ("%u", index));

      label = add_label (self, (BdReferenceLabel){ BD_REFERENCE_ELEMENT, .key = key });
      bd_id_map_set (&self->numeric_keys, self->allocator, 0, index, label);
    }

  return label;
}

/* Shapes share their descriptors, of which each third holds a value for only one of those shapes.
 * And every function leads to the shape in the context. Paths through either would mislead.
 */
static gboolean
is_detour (const BdV8Snapshot *snapshot, BdV8NodeType holder, BdHeapReference reference)
{
  BdSlice name = get_edge_name (snapshot, reference);
  guint64 index;

  if (holder == BD_V8_NODE_HIDDEN)
    return bd_slice_is (name, "sloppy_function_map");

  return name.len > 0 && bd_number_scan_decimal (name, &index) == name.len && index >= 2 &&
         index % 3 == 1;
}

static gboolean
may_have_detours (const BdV8Snapshot *snapshot, BdObjectIndex object)
{
  BdV8NodeType type = bd_v8_snapshot_get_node_type (snapshot, object);

  return (type == BD_V8_NODE_HIDDEN && bd_slice_is (bd_v8_snapshot_get_node_name (snapshot, object),
                                                    "system / NativeContext")) ||
         (type == BD_V8_NODE_ARRAY &&
          bd_slice_is (bd_v8_snapshot_get_node_name (snapshot, object), "(map descriptors)"));
}

static void
convert_references (Conversion *self)
{
  const BdV8Snapshot *snapshot = self->snapshot;
  const BdPrefixTree *edge_labels = &snapshot->edge_labels;
  g_autofree guint32 *labels = bd_allocator_new0 (self->allocator, guint32, edge_labels->keys.len);
  guint32 global = add_label (self, (BdReferenceLabel){ BD_REFERENCE_GLOBAL });
  guint32 detour = add_label (self, (BdReferenceLabel){ BD_REFERENCE_DETOUR });
  guint32 internal = add_label (self, (BdReferenceLabel){ BD_REFERENCE_INTERNAL });

  for (guint32 i = 0; labels != NULL && i < edge_labels->keys.len; i++)
    labels[i] =
        edge_labels->parents.items[i] == BD_V8_EDGE_ELEMENT
            ? BD_NONE
            : convert_label (self, edge_labels->parents.items[i], edge_labels->keys.items[i]);

  for (BdObjectIndex object = 0; object < self->graph->objects.len && labels != NULL; object++)
    {
      gboolean has_detours = may_have_detours (snapshot, object);

      BD_FOR_EACH_REFERENCE (i, self->graph, object)
        {
          BdHeapReference *reference = &self->graph->references.items[i];

          if (object == 0 && bd_v8_snapshot_is_user_root (snapshot, *reference))
            reference->label = global;
          else if (object == 0 &&
                   bd_v8_snapshot_get_edge_type (snapshot, *reference) != BD_V8_EDGE_WEAK)
            reference->label = internal;
          else if (has_detours &&
                   bd_v8_snapshot_get_edge_type (snapshot, *reference) == BD_V8_EDGE_INTERNAL &&
                   is_detour (snapshot, bd_v8_snapshot_get_node_type (snapshot, object),
                              *reference))
            reference->label = detour;
          else if (bd_v8_snapshot_get_edge_type (snapshot, *reference) == BD_V8_EDGE_ELEMENT)
            reference->label = convert_element (self, &self->graph->objects.items[object],
                                                edge_labels->keys.items[reference->label],
                                                &labels[reference->label]);
          else
            reference->label = labels[reference->label];
        }
    }
}

/* “<li class="row">” is of the class “<li>”, and the scope of a context is no part of its class. */
static char *
dup_class_name (BdSlice name, Traits traits)
{
  const char *prefix =
      traits & IS_DETACHED && !bd_slice_has_prefix (name, "Detached ") ? "Detached " : "";
  const char *tag = bd_slice_has_prefix (name, "<")            ? name.data
                    : bd_slice_has_prefix (name, "Detached <") ? name.data + strlen ("Detached ")
                                                               : NULL;
  const char *end = tag != NULL ? bd_slice_find (bd_slice_between (tag, bd_slice_end (name)), " ")
                                : bd_slice_find (name, " / scope @");

  return g_strdup_printf ("%s%.*s%s", prefix,
                          (int) (end != NULL ? (gsize) (end - name.data) : name.len), name.data,
                          tag != NULL && end != NULL ? ">" : "");
}

static void
name_type (Conversion *self, BdObjectType *type, const BdHeapObject *object, Traits traits)
{
  BdV8NodeType node_type = self->snapshot->node_types[object->type];
  BdSlice name = bd_v8_snapshot_get_string (self->snapshot, object->text);
  const char *class_name = NULL;

  switch (node_type)
    {
    case BD_V8_NODE_OBJECT:
    case BD_V8_NODE_NATIVE:
      if (!bd_slice_has_prefix (name, "system / "))
        type->kind = node_type == BD_V8_NODE_OBJECT ? BD_OBJECT_PLAIN : BD_OBJECT_NATIVE;
      type->class_name = take_name (self, dup_class_name (name, traits));
      type->id_may_change = bd_slice_has_prefix (name, "Node / ");
      return;
    case BD_V8_NODE_CLOSURE:
      type->kind = BD_OBJECT_FUNCTION;
      type->name = add_name (self, object->text);
      class_name = "Function";
      break;
    case BD_V8_NODE_SYNTHETIC:
      type->kind = BD_OBJECT_ROOTS;
      type->name = add_name (self, object->text);
      type->id_may_change = TRUE;
      break;
    case BD_V8_NODE_REGEXP:
      type->kind = BD_OBJECT_PLAIN;
      class_name = "RegExp";
      break;
    case BD_V8_NODE_HIDDEN:
      class_name = "(system)";
      break;
    case BD_V8_NODE_CODE:
      class_name = "(compiled code)";
      break;
    case BD_V8_NODE_STRING:
      type->kind = BD_OBJECT_STRING;
      break;
    case BD_V8_NODE_ARRAY:
    case BD_V8_NODE_OTHER:
      break;
    default:
      type->kind = BD_OBJECT_VALUE;
    }

  type->class_name = take_name (
      self, class_name != NULL
                ? g_strdup (class_name)
                : g_strdup_printf ("(%s)",
                                   (char *) self->snapshot->node_type_names->pdata[object->type]));
}

static guint32
add_type (Conversion *self, BdObjectIndex object, Traits traits)
{
  const BdV8Place *place = get_place (self->snapshot, object);
  BdObjectType type = { self->track, .is_root = (traits & IS_ROOT) != 0,
                        .is_global = (traits & IS_GLOBAL) != 0,
                        .is_detached = (traits & IS_DETACHED) != 0,
                        .is_cut_short = (traits & IS_CUT_SHORT) != 0 };

  name_type (self, &type, &self->graph->objects.items[object], traits);
  if (place != NULL)
    {
      guint32 file = bd_id_map_get (&self->script_files, 0, place->script_id);

      type.file = file != BD_NONE ? file : 0;
      type.line = place->line + 1;
      type.column = place->column + 1;
    }

  bd_column_append (self->allocator, &self->graph->types, type);
  return self->graph->types.len - 1;
}

/* The size tells too, since a version of V8 may have another limit. */
static gboolean
is_cut_short (BdSlice text, gint64 self_bytes)
{
  const gint64 max_header_bytes = 64;

  return text.len >= MAX_STRING_CHARS || self_bytes > 2 * (gint64) text.len + max_header_bytes;
}

static void
convert_objects (Conversion *self)
{
  const BdV8Snapshot *snapshot = self->snapshot;

  for (BdObjectIndex i = 0; i < self->graph->objects.len && !bd_allocator_failed (self->allocator);
       i++)
    {
      BdHeapObject *object = &self->graph->objects.items[i];
      BdV8NodeType node_type = snapshot->node_types[object->type];
      gboolean name_is_type = node_type == BD_V8_NODE_OBJECT || node_type == BD_V8_NODE_CLOSURE ||
                              node_type == BD_V8_NODE_SYNTHETIC;
      Traits traits = (i == 0 ? IS_ROOT : 0) | (self->is_global[i] ? IS_GLOBAL : 0) |
                      (snapshot->dom_states.items[i] == BD_V8_DOM_DETACHED ? IS_DETACHED : 0);

      if (node_type == BD_V8_NODE_STRING &&
          is_cut_short (bd_v8_snapshot_get_node_name (snapshot, i), object->self_bytes))
        traits |= IS_CUT_SHORT;

      /* Older versions of Chromium say it only in the name. */
      if (node_type == BD_V8_NODE_NATIVE &&
          bd_slice_has_prefix (bd_v8_snapshot_get_node_name (snapshot, i), "Detached "))
        traits |= IS_DETACHED;

      guint64 place = i < snapshot->object_places.len ? snapshot->object_places.items[i] : 0;
      guint64 scope = place << 32 | object->type << 8 | traits;
      guint32 name = name_is_type || node_type == BD_V8_NODE_NATIVE ? object->text : 0;
      guint32 type = bd_id_map_get (&self->types, scope, name);

      if (type == BD_NONE)
        {
          type = add_type (self, i, traits);
          bd_id_map_set (&self->types, self->allocator, scope, name, type);
        }

      /* A native object has a text of its own only if that says more than its class. */
      if (node_type == BD_V8_NODE_NATIVE)
        name_is_type = !bd_slice_has_suffix (bd_v8_snapshot_get_node_name (snapshot, i), "\">");

      object->text = name_is_type ? 0 : add_name (self, object->text);
      object->type = type;
    }
}

void
bd_v8_snapshot_convert (BdV8Snapshot *snapshot, BdTrackIndex track)
{
  BdHeapGraph *graph = snapshot->graph;
  BdAllocator *allocator = &graph->side.allocator;
  g_autofree guint32 *names = bd_allocator_new0 (allocator, guint32, snapshot->string_ends.len);
  g_autofree guint8 *is_global = bd_allocator_new0 (allocator, guint8, graph->objects.len);
  Conversion self = { snapshot, graph, allocator, track, names, is_global };

  if (bd_allocator_failed (allocator))
    return;

  find_scripts_and_globals (&self);
  convert_references (&self);
  convert_objects (&self);

  bd_id_map_clear (&self.script_files);
  bd_id_map_clear (&self.types);
  bd_id_map_clear (&self.entries);
  bd_id_map_clear (&self.numeric_keys);
}
