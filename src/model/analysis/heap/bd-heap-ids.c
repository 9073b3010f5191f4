#include "analysis/heap/bd-heap-ids.h"

/* V8 knows an object by its address, so a new one may inherit the id of one that has died there. */
#define MAX_DISAGREEING_SHARE 0.01

typedef enum
{
  AGREES = 1 << 0,
  DISAGREES = 1 << 1,
} Findings;

static inline gboolean
has_id (gconstpointer graph, guint32 object, gconstpointer id)
{
  return ((const BdHeapGraph *) graph)->objects.items[object].id == *(const guint32 *) id;
}

static inline BdObjectIndex
find_id (const BdHashIndex *index, const BdHeapGraph *graph, guint32 id)
{
  return bd_hash_index_find (index, (guint32) bd_hash_mix (0, id), has_id, graph, &id);
}

BdObjectIndex *
bd_heap_match_ids (const BdHeapGraph *graph, const BdHeapGraph *other, BdAllocator *allocator)
{
  g_auto (BdHashIndex) index = { 0 };

  for (BdObjectIndex object = 0; object < other->objects.len; object++)
    {
      guint32 id = other->objects.items[object].id;

      if (find_id (&index, other, id) == BD_NONE)
        bd_hash_index_insert (&index, allocator, (guint32) bd_hash_mix (0, id), object);
    }

  BdObjectIndex *matches = bd_allocator_new0 (allocator, BdObjectIndex, graph->objects.len);

  for (BdObjectIndex object = 0; matches != NULL && object < graph->objects.len; object++)
    matches[object] = find_id (&index, other, graph->objects.items[object].id);

  return matches;
}

static gboolean
is_of_program (const BdObjectType *type)
{
  return type->kind == BD_OBJECT_PLAIN || type->kind == BD_OBJECT_FUNCTION;
}

static gboolean
is_joined (const BdHeapGraph *graph)
{
  guint32 n_roots = 0;

  for (guint32 i = 0; i < graph->types.len; i++)
    n_roots += graph->types.items[i].is_root;

  return n_roots > 1;
}

/* Types are counted and not objects, since a million of one class would agree by chance. Files are
 * not compared, since stripping renames them.
 */
gboolean
bd_heap_is_same_process (const BdHeapGraph *graph,
                         const BdHeapGraph *other,
                         const BdObjectIndex *matches,
                         BdAllocator *allocator)
{
  g_autofree guint8 *findings = bd_allocator_new0 (allocator, guint8, graph->types.len);
  guint32 n_agreeing = 0;
  guint32 n_disagreeing = 0;

  if (findings == NULL || is_joined (graph) || is_joined (other))
    return FALSE;

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    {
      const BdObjectType *type = bd_heap_get_type (graph, object);

      if (matches[object] == BD_NONE || !is_of_program (type))
        continue;

      const BdObjectType *match = bd_heap_get_type (other, matches[object]);
      gboolean agrees = g_str_equal (bd_heap_get_name (graph, type->name),
                                     bd_heap_get_name (other, match->name)) &&
                        g_str_equal (bd_heap_get_name (graph, type->class_name),
                                     bd_heap_get_name (other, match->class_name));

      findings[graph->objects.items[object].type] |= agrees ? AGREES : DISAGREES;
    }

  for (guint32 type = 0; type < graph->types.len; type++)
    {
      n_agreeing += findings[type] == AGREES;
      n_disagreeing += (findings[type] & DISAGREES) != 0;
    }

  return n_agreeing > 0 && n_disagreeing <= MAX_DISAGREEING_SHARE * (n_agreeing + n_disagreeing);
}

guint32
bd_heap_find_last_id (const BdHeapGraph *graph)
{
  guint32 last = 0;

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    if (is_of_program (bd_heap_get_type (graph, object)))
      last = MAX (last, graph->objects.items[object].id);

  return last;
}
