#include "config.h"

#include "profile/bd-heap-graph-private.h"

#include <glib/gi18n.h>

#include "base/bd-bisect.h"
#include "base/bd-error.h"

/* Below this, the sum of all sizes is exact as a double. */
#define MAX_HEAP_BYTES (G_GINT64_CONSTANT (1) << 53)

enum
{
  LABELS,
  TYPES,
  OBJECTS,
  REFERENCES,
};

static const char *const reference_kinds[] = {
  [BD_REFERENCE_INTERNAL] = "internal",
  [BD_REFERENCE_SLOT] = "slot",
  [BD_REFERENCE_PROPERTY] = "property",
  [BD_REFERENCE_ELEMENT] = "element",
  [BD_REFERENCE_VARIABLE] = "variable",
  [BD_REFERENCE_GLOBAL] = "global",
  [BD_REFERENCE_WEAK] = "weak",
  [BD_REFERENCE_SHORTCUT] = "shortcut",
  [BD_REFERENCE_DETOUR] = "detour",
  [BD_REFERENCE_WEAK_MAP] = "weak-map",
  NULL,
};

static const char *const object_kinds[] = {
  [BD_OBJECT_SYSTEM] = "system", [BD_OBJECT_ROOTS] = "roots",
  [BD_OBJECT_PLAIN] = "object",  [BD_OBJECT_FUNCTION] = "function",
  [BD_OBJECT_STRING] = "string", [BD_OBJECT_VALUE] = "value",
  [BD_OBJECT_NATIVE] = "native", NULL,
};

static const BdSchemaField label_fields[] = {
  { "kind", offsetof (BdReferenceLabel, kind), BD_SCHEMA_WORD, .words = reference_kinds },
  { "name", offsetof (BdReferenceLabel, name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_FREE },
  { "key", offsetof (BdReferenceLabel, key), BD_SCHEMA_NAME, .text_kind = BD_TEXT_CONTENT },
  { "index", offsetof (BdReferenceLabel, index), BD_SCHEMA_UINT },
};

static const BdSchemaField type_fields[] = {
  { "thread", offsetof (BdObjectType, track), BD_SCHEMA_TRACK },
  { "kind", offsetof (BdObjectType, kind), BD_SCHEMA_WORD, .words = object_kinds },
  { "class", offsetof (BdObjectType, class_name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_FREE },
  { "name", offsetof (BdObjectType, name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_FREE },
  { "file", offsetof (BdObjectType, file), BD_SCHEMA_NAME, .text_kind = BD_TEXT_FILE_NAME },
  { "line", offsetof (BdObjectType, line), BD_SCHEMA_UINT },
  { "column", offsetof (BdObjectType, column), BD_SCHEMA_UINT },
  { "root", offsetof (BdObjectType, is_root), BD_SCHEMA_BYTE },
  { "global", offsetof (BdObjectType, is_global), BD_SCHEMA_BYTE },
  { "detached", offsetof (BdObjectType, is_detached), BD_SCHEMA_BYTE },
  { "cutShort", offsetof (BdObjectType, is_cut_short), BD_SCHEMA_BYTE },
  { "mapped", offsetof (BdObjectType, is_mapped), BD_SCHEMA_BYTE },
  { "idMayChange", offsetof (BdObjectType, id_may_change), BD_SCHEMA_BYTE },
};

static const BdSchemaField object_fields[] = {
  { "type", offsetof (BdHeapObject, type), BD_SCHEMA_ROW, .target = TYPES },
  { "text", offsetof (BdHeapObject, text), BD_SCHEMA_NAME, .text_kind = BD_TEXT_CONTENT },
  { "id", offsetof (BdHeapObject, id), BD_SCHEMA_UINT },
  { "self", offsetof (BdHeapObject, self_bytes), BD_SCHEMA_INT64 },
  { "references", offsetof (BdHeapObject, n_references), BD_SCHEMA_UINT },
};

static const BdSchemaField reference_fields[] = {
  { "target", offsetof (BdHeapReference, target), BD_SCHEMA_ROW, .target = OBJECTS },
  { "label", offsetof (BdHeapReference, label), BD_SCHEMA_ROW, .target = LABELS },
};

/* A snapshot stays whole or goes with its track, so the runs of references never shift. */
static const BdSchema schemas[] = {
  [LABELS] = { BD_SCHEMA_OF_STRUCTS ("heapLabels", BdReferenceLabel, label_fields),
               .offset = offsetof (BdHeapGraph, labels), .cut = BD_CUT_KEEPS_REFERENCED },
  [TYPES] = { BD_SCHEMA_OF_STRUCTS ("heapTypes", BdObjectType, type_fields),
              .offset = offsetof (BdHeapGraph, types) },
  [OBJECTS] = { BD_SCHEMA_OF_STRUCTS ("heapObjects", BdHeapObject, object_fields),
                .offset = offsetof (BdHeapGraph, objects) },
  [REFERENCES] = { BD_SCHEMA_OF_STRUCTS ("heapReferences", BdHeapReference, reference_fields),
                   .offset = offsetof (BdHeapGraph, references) },
};

gboolean
bd_heap_index_references (BdHeapGraph *graph)
{
  BdAllocator *allocator = &graph->side.allocator;
  guint64 n_references = 0;
  gint64 total_bytes = 0;

  graph->first_references =
      bd_allocator_new0 (allocator, BdReferenceIndex, (gsize) graph->objects.len + 1);
  for (BdObjectIndex i = 0; i < graph->objects.len && !bd_allocator_failed (allocator); i++)
    {
      const BdHeapObject *object = &graph->objects.items[i];

      n_references += object->n_references;
      graph->first_references[i + 1] = (BdReferenceIndex) n_references;
      if (object->self_bytes >= 0 && object->self_bytes < MAX_HEAP_BYTES - total_bytes)
        total_bytes += object->self_bytes;
      else
        graph->is_damaged = TRUE;
    }

  graph->is_damaged |= n_references != graph->references.len;
  return !bd_allocator_failed (allocator) && !graph->is_damaged;
}

/* An importer gives the rows themselves. */
static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
}

static void
finish (gpointer set, guint32 n_tracks)
{
  BdHeapGraph *self = set;
  BdAllocator *allocator = &self->side.allocator;
  BdHeapSurvey survey = { self };

  if (self->first_references == NULL)
    bd_heap_index_references (self);
  if (self->order != NULL || self->is_damaged || self->objects.len == 0 ||
      bd_allocator_failed (allocator))
    return;

  for (BdObjectIndex i = 0; i < self->objects.len; i++)
    if (bd_heap_get_type (self, i)->is_root)
      bd_column_append (allocator, &survey.roots, i);

  survey.kinds = bd_allocator_new0 (allocator, guint8, self->labels.len);
  for (guint32 i = 0; survey.kinds != NULL && i < self->labels.len; i++)
    survey.kinds[i] = self->labels.items[i].kind;

  bd_heap_find_distances (&survey);
  bd_heap_find_dominators (&survey);

  bd_column_clear (&survey.roots);
  g_free (survey.kinds);
  g_free (survey.is_program);
}

static void
clear (gpointer set)
{
  BdHeapGraph *self = set;

  g_free (self->first_references);
  g_free (self->distances);
  g_free (self->last_steps);
  g_free (self->dominators);
  g_free (self->order);
  g_free (self->n_dominated);
  g_free (self->retained_bytes);
}

const BdSideTablesType bd_heap_graph_type = {
  sizeof (BdHeapGraph), schemas, G_N_ELEMENTS (schemas), find, finish, clear,
};

gboolean
bd_profile_has_heap (const BdProfile *profile)
{
  return bd_profile_find_metric (profile, BD_METRIC_HEAP_BYTES) != BD_NONE &&
         bd_profile_has_side_tables (profile, &bd_heap_graph_type);
}

const BdHeapGraph *
bd_profile_get_heap (const BdProfile *profile, GError **error)
{
  const BdHeapGraph *self = bd_profile_get_side_tables (profile, &bd_heap_graph_type, error);

  if (self == NULL || self->order != NULL)
    return self;

  if (self->is_damaged)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                         _ ("The heap’s objects and references do not fit together."));
  else
    g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                         _ ("This profile is not a heap snapshot, so it has no graph of objects."));
  return NULL;
}

BdHeapGraph *
bd_heap_copy (const BdHeapGraph *self)
{
  BdHeapGraph *copy = bd_side_tables_new (&bd_heap_graph_type);
  BdAllocator *allocator = &copy->side.allocator;

  bd_interner_clear (&copy->side.names);
  bd_interner_copy (&copy->side.names, allocator, &self->side.names);
  bd_column_extend (allocator, &copy->labels, self->labels.items, self->labels.len);
  bd_column_extend (allocator, &copy->types, self->types.items, self->types.len);
  bd_column_extend (allocator, &copy->objects, self->objects.items, self->objects.len);
  bd_column_extend (allocator, &copy->references, self->references.items, self->references.len);
  return copy;
}

BdObjectIndex
bd_heap_find_holder (const BdHeapGraph *self, BdReferenceIndex reference)
{
  BdObjectIndex holder;

  BD_BISECT (holder, 0, self->objects.len, self->first_references[probe + 1] <= reference);
  return holder;
}
