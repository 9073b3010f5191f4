#include "symbols/source-map/bd-heap-mapper.h"

#include "base/bd-id-map.h"

static gboolean
is_mappable_function (const BdObjectType *type)
{
  return type->kind == BD_OBJECT_FUNCTION && type->file != 0 && type->line != 0 && !type->is_mapped;
}

void
bd_heap_mapper_add_functions (const BdHeapGraph *heap, BdBuilder *builder, BdIndexColumn *frames)
{
  for (const BdObjectType *type = heap->types.items; type < heap->types.items + heap->types.len;
       type++)
    if (is_mappable_function (type))
      {
        BdFunction function = { .line = type->line,
                                .column = type->column,
                                .flags = BD_FUNCTION_JS };

        function.name = bd_builder_add_string (builder, bd_heap_get_name (heap, type->name));
        function.file = bd_builder_add_string (builder, bd_heap_get_name (heap, type->file));
        bd_column_append (bd_builder_get_allocator (builder), frames,
                          bd_builder_add_plain_frame (builder, &function, 0));
      }
}

/* The key of a function or a class: its file and its recorded name, and its place. */
static guint64
get_scope (const BdObjectType *type)
{
  return (guint64) type->file << 32 |
         (type->kind == BD_OBJECT_FUNCTION ? type->name : type->class_name);
}

static guint64
get_place (const BdObjectType *type)
{
  return (guint64) type->line << 32 | type->column;
}

static void
rename_type (BdHeapGraph *heap,
             BdObjectType *type,
             const BdBuilder *builder,
             BdFunctionIndex original)
{
  BdFunction function = bd_builder_get_function (builder, original);
  BdSlice text = bd_builder_get_string (builder, function.name);

  if (!bd_slice_is (text, "(anonymous)"))
    *(type->kind == BD_OBJECT_FUNCTION ? &type->name : &type->class_name) =
        bd_side_tables_add_name (&heap->side, text);

  type->file =
      bd_side_tables_add_name (&heap->side, bd_builder_get_string (builder, function.file));
  type->line = function.line;
  type->column = function.column;
  type->is_mapped = TRUE;
}

void
bd_heap_mapper_apply (const BdHeapGraph *heap,
                      BdBuilder *builder,
                      BdFrameIndex *frames,
                      guint32 n_recorded)
{
  const BdObjectType *types = heap->types.items;
  const BdFrameIndex *next = frames + n_recorded;
  g_auto (BdIdMap) originals = { 0 };

  for (guint32 i = 0; i < heap->types.len; i++)
    if (is_mappable_function (&types[i]))
      {
        BdFunctionIndex function = bd_builder_get_frame (builder, *next++).function;

        if (bd_builder_get_function (builder, function).flags & BD_FUNCTION_MAPPED)
          bd_id_map_set (&originals, bd_builder_get_allocator (builder), get_scope (&types[i]),
                         get_place (&types[i]), function);
      }

  if (originals.entries.len == 0)
    return;

  BdHeapGraph *mapped = bd_heap_copy (heap);

  for (guint32 i = 0; i < heap->types.len && !bd_allocator_failed (&mapped->side.allocator); i++)
    {
      BdFunctionIndex original =
          bd_id_map_get (&originals, get_scope (&types[i]), get_place (&types[i]));

      if (original == BD_NONE)
        continue;

      BdFrameIndex recorded = bd_heap_add_frame (heap, &types[i], builder);

      rename_type (mapped, &mapped->types.items[i], builder, original);
      if (recorded < n_recorded)
        frames[recorded] = bd_heap_add_frame (mapped, &mapped->types.items[i], builder);
    }

  bd_builder_take_side_tables (builder, &mapped->side);
}
