/* Turns a heap's dominator tree into stacks, so that every view of calls also serves a heap. An
 * object's stack is the classes of its dominators, and its weight is its own size.
 */

#include "profile/bd-heap-graph.h"

typedef struct
{
  BdBuilder *builder;
  const BdHeapGraph *graph;
  BdFrameIndex *frames; /* for each type, plus one; 0 until it is needed */
} Conversion;

static BdCategoryIndex
add_category (BdBuilder *builder, const BdObjectType *type)
{
  static const struct
  {
    const char *name;
    BdRole role;
  } categories[] = {
    [BD_OBJECT_SYSTEM] = { "Engine", BD_ROLE_OTHER },
    [BD_OBJECT_ROOTS] = { "Engine", BD_ROLE_OTHER },
    [BD_OBJECT_PLAIN] = { "Objects", BD_ROLE_SCRIPT },
    [BD_OBJECT_FUNCTION] = { "Functions", BD_ROLE_LAYOUT },
    [BD_OBJECT_STRING] = { "Strings and values", BD_ROLE_GRAPHICS },
    [BD_OBJECT_VALUE] = { "Strings and values", BD_ROLE_GRAPHICS },
    [BD_OBJECT_NATIVE] = { "DOM and native", BD_ROLE_DOM },
  };

  if (type->is_detached)
    return bd_builder_add_category (builder, bd_builder_add_string (builder, "Detached DOM"),
                                    BD_ROLE_GC);

  return bd_builder_add_category (builder,
                                  bd_builder_add_string (builder, categories[type->kind].name),
                                  categories[type->kind].role);
}

/* A function goes by its own name, since “Function” would say nothing of who holds on. */
static char *
dup_frame_name (const BdHeapGraph *graph, const BdObjectType *type)
{
  const char *name = bd_heap_get_name (graph, type->name);

  if (type->kind == BD_OBJECT_FUNCTION)
    return *name != '\0' ? g_strconcat (name, "()", NULL) : g_strdup ("(anonymous)");

  return g_strdup (*name != '\0' ? name : bd_heap_get_name (graph, type->class_name));
}

BdFunctionIndex
bd_heap_find_function (const BdHeapGraph *self, BdObjectIndex object, const BdProfile *profile)
{
  const BdObjectType *type = bd_heap_get_type (self, object);
  g_autofree char *text = dup_frame_name (self, type);
  BdStringId name = bd_profile_find_string (profile, text);
  BdStringId file = bd_profile_find_string (profile, bd_heap_get_name (self, type->file));

  for (BdFunctionIndex i = 0; i < profile->n_functions; i++)
    {
      const BdFunction *function = &profile->functions[i];

      if (function->name == name && function->file == file && function->line == type->line &&
          function->column == type->column)
        return i;
    }

  return BD_NONE;
}

BdFrameIndex
bd_heap_add_frame (const BdHeapGraph *self, const BdObjectType *type, BdBuilder *builder)
{
  g_autofree char *name = dup_frame_name (self, type);
  BdFunction function = { bd_builder_add_string (builder, name), .line = type->line,
                          .column = type->column };
  BdFrame frame = { .category = add_category (builder, type), .line = type->line };

  function.file = bd_builder_add_string (builder, bd_heap_get_name (self, type->file));
  frame.function = bd_builder_add_function (builder, &function);
  return bd_builder_add_frame (builder, &frame);
}

static BdStackIndex
add_stack (const Conversion *self, BdStackIndex parent, guint32 type)
{
  if (self->frames[type] == 0)
    self->frames[type] =
        bd_heap_add_frame (self->graph, &self->graph->types.items[type], self->builder) + 1;

  BdFrameIndex frame = self->frames[type] - 1;

  if (frame == bd_builder_get_stack_frame (self->builder, parent))
    return parent;

  return bd_builder_add_stack (self->builder, parent, frame);
}

static BdStackIndex
add_unreached_stack (BdBuilder *builder)
{
  BdFunction function = { bd_builder_add_string (builder, "(held only weakly)") };

  return bd_builder_add_stack (builder, BD_NONE,
                               bd_builder_add_plain_frame (builder, &function, 0));
}

/* An object without a size is no instance of its class, so it gets no frame unless it is a group of
 * roots. The stacks have the same numbers as their rows.
 */
static void
add_rows (const Conversion *self, BdRows *rows, BdWeightColumn *sizes, BdWeightColumn *counts)
{
  const BdHeapGraph *graph = self->graph;
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  g_autofree BdStackIndex *stacks = bd_allocator_new0 (allocator, BdStackIndex, graph->objects.len);

  for (guint32 i = 0; i < graph->objects.len && !bd_allocator_failed (allocator); i++)
    {
      BdObjectIndex index = graph->order[i];
      const BdHeapObject *object = &graph->objects.items[index];
      BdObjectIndex dominator = graph->dominators[index];
      BdStackIndex stack = dominator != BD_NONE ? stacks[dominator] : BD_NONE;
      BdObjectIndex ahead = bd_heap_look_ahead (graph, i);

      __builtin_prefetch (&graph->objects.items[ahead]);
      __builtin_prefetch (&graph->dominators[ahead]);
      __builtin_prefetch (&stacks[ahead]);
      if (dominator == BD_NONE && graph->distances[index] == BD_NONE)
        stack = add_unreached_stack (self->builder);
      if (object->self_bytes > 0 || (index != 0 && graph->retained_bytes[index] > 0 &&
                                     graph->types.items[object->type].kind == BD_OBJECT_ROOTS))
        stack = add_stack (self, stack, object->type);
      stacks[index] = stack;

      while (object->self_bytes > 0 && rows->stacks.len <= stack &&
             !bd_allocator_failed (allocator))
        {
          bd_column_append (allocator, &rows->stacks, BD_NONE);
          bd_column_append (allocator, sizes, 0);
          bd_column_append (allocator, counts, 0);
        }

      if (object->self_bytes > 0 && !bd_allocator_failed (allocator))
        {
          rows->stacks.items[stack] = stack;
          sizes->items[stack] += (double) object->self_bytes;
          counts->items[stack]++;
        }
    }
}

void
bd_builder_take_heap (BdBuilder *builder, BdHeapGraph *graph)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  if (!bd_builder_should_stop (builder))
    bd_heap_graph_type.finish (graph, bd_builder_get_n_tracks (builder));
  bd_builder_take_side_tables (builder, &graph->side);

  g_autofree BdFrameIndex *frames = bd_allocator_new0 (allocator, BdFrameIndex, graph->types.len);

  if (bd_builder_should_stop (builder))
    return;

  BdRows *rows =
      bd_track_builder_add_rows (bd_builder_get_track (builder, graph->types.items->track));
  BdMetricIndex bytes = bd_builder_add_metric (builder, BD_METRIC_HEAP_BYTES, BD_UNIT_BYTES);
  BdMetricIndex objects = bd_builder_add_metric (builder, BD_METRIC_HEAP_OBJECTS, BD_UNIT_COUNT);
  BdWeightColumn *sizes = bd_rows_measure (rows, bytes);
  BdWeightColumn *counts = bd_rows_measure (rows, objects);

  bd_builder_set_metric_note (builder, bytes, BD_NOTE_DOMINATOR_TREE);
  bd_builder_set_metric_note (builder, objects, BD_NOTE_DOMINATOR_TREE);
  add_rows (&(Conversion){ builder, graph, frames }, rows, sizes, counts);
}
