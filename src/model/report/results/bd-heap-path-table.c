#include "config.h"

#include "report/results/bd-heap-tables.h"

#include <glib/gi18n.h>

#include "report/wording/bd-heap-text.h"

enum
{
  NAME,
  COUNT,
  SELF,
  RETAINED,
  HOLD,
  FILE_NAME,
  LINE,
};

static const BdTableColumn columns[] = {
  { "name", NAME, BD_TABLE_TEXT, N_ ("Path"), BD_UNSORTABLE },
  { "hold", HOLD, BD_TABLE_TEXT, N_ ("Hold"), BD_UNSORTABLE },
  { "count", COUNT, BD_TABLE_NUMBER, N_ ("Count"), BD_UNSORTABLE },
  { "self", SELF, BD_TABLE_NUMBER, N_ ("Self"), BD_UNSORTABLE },
  { "retained", RETAINED, BD_TABLE_COST, N_ ("Retained"), BD_UNSORTABLE,
    N_ ("For a path, what the objects at its end retain. For a step, what its object retains") },
  { "file", FILE_NAME },
  { "line", LINE },
  { NULL },
};

static BdCell
get_retained_cell (const BdHeapPaths *self, gint64 bytes)
{
  return bd_cell_cost ((double) bytes, (double) self->summary->total_bytes, BD_UNIT_BYTES);
}

/* The code that holds on is the last function or class on the way that has a place. Without one,
 * this gives the path's own object.
 */
static BdObjectIndex
find_culprit (const BdHeapPaths *self, const BdHeapPath *path)
{
  const BdHeapGraph *graph = self->summary->graph;

  for (guint32 i = path->n_steps; i-- > 1;)
    {
      BdObjectIndex holder =
          graph->references.items[self->steps.items[path->first_step + i - 1].reference].target;

      if (bd_heap_get_type (graph, holder)->file != 0)
        return holder;
    }

  return path->nearest;
}

static BdCell
get_place_cell (const BdHeapGraph *graph, const BdObjectType *type, guint field)
{
  if (field == FILE_NAME)
    return bd_cell_text (type->file != 0 ? bd_heap_get_name (graph, type->file) : NULL);

  return type->line > 0 ? bd_cell_value (type->line, BD_UNIT_COUNT) : BD_CELL_NOTHING;
}

static BdCell
get_path_cell (const BdHeapPaths *self, const BdHeapPath *path, guint field)
{
  static const char *const holds[][2] = {
    [BD_PATH_SHORTEST] = { "shortest", N_ ("Shortest path") },
    [BD_PATH_OTHER] = { "other", N_ ("Also held by") },
    [BD_PATH_WEAK] = { "weak", N_ ("Only weakly") },
  };
  const BdHeapGraph *graph = self->summary->graph;
  const BdObjectType *culprit = bd_heap_get_type (graph, find_culprit (self, path));
  BdCell cell = BD_CELL_NOTHING;

  if (field == NAME)
    {
      cell = bd_cell_take_text (
          bd_heap_describe_path (self, path),
          bd_heap_describe_place (bd_heap_get_name (graph, culprit->file), culprit->line));
      cell.flags = path->kind == BD_PATH_WEAK ? BD_CELL_DIM : BD_CELL_STRONG;
    }
  else if (field == FILE_NAME || field == LINE)
    cell = get_place_cell (graph, culprit, field);
  else if (field == HOLD)
    cell = bd_cell_word (holds[path->kind][0], _ (holds[path->kind][1]));
  else if (field == COUNT)
    cell = bd_cell_value (path->tally.count, BD_UNIT_COUNT);
  else if (field == SELF && path->kind == BD_PATH_SHORTEST)
    cell = bd_cell_value ((double) path->tally.self_bytes, BD_UNIT_BYTES);
  else if (field == RETAINED && path->kind == BD_PATH_SHORTEST)
    cell = get_retained_cell (self, path->tally.retained_bytes);

  return cell;
}

static BdCell
get_step_name_cell (const BdHeapGraph *graph, const BdHeapStep *step, const BdObjectType *type)
{
  g_autofree char *label = bd_heap_describe_label (graph, step->reference, step->label_varies);
  g_autofree char *target = bd_heap_describe_target (graph, step);
  g_autofree char *place =
      bd_heap_describe_place (bd_heap_get_name (graph, type->file), type->line);
  BdCell cell = bd_cell_take_text (
      g_strconcat (step->after_gap ? "… " : "", label, *label != '\0' ? ": " : "", target, NULL),
      step->period > 0 && !step->class_varies
          ? g_strjoin (*place != '\0' ? " · " : "", place, _ ("and so on"), NULL)
          : g_steal_pointer (&place));

  cell.flags = type->kind == BD_OBJECT_SYSTEM || type->kind == BD_OBJECT_ROOTS ? BD_CELL_DIM : 0;
  return cell;
}

static BdCell
get_step_cell (const BdHeapPaths *self, const BdHeapStep *step, guint field)
{
  const BdHeapGraph *graph = self->summary->graph;
  BdObjectIndex target = graph->references.items[step->reference].target;
  const BdObjectType *type = bd_heap_get_type (graph, target);

  if (field == NAME)
    return get_step_name_cell (graph, step, type);
  if (field == FILE_NAME || field == LINE)
    return get_place_cell (graph, type, field);
  if (field == SELF && !step->target_varies)
    return bd_cell_value ((double) graph->objects.items[target].self_bytes, BD_UNIT_BYTES);
  if (field == RETAINED && !step->target_varies)
    return get_retained_cell (self, graph->retained_bytes[target]);

  return BD_CELL_NOTHING;
}

static BdCell
get_cell (gpointer data, BdItem item, guint field)
{
  const BdHeapPaths *self = data;

  return item < self->paths.len
             ? get_path_cell (self, &self->paths.items[item], field)
             : get_step_cell (self, &self->steps.items[item - self->paths.len], field);
}

static guint32
get_children (gpointer data, BdItem item, BdItem *first)
{
  const BdHeapPaths *self = data;

  *first = item < self->paths.len ? self->paths.len + self->paths.items[item].first_step : 0;
  if (item == BD_NONE)
    return self->paths.len;

  return item < self->paths.len ? self->paths.items[item].n_steps : 0;
}

static gboolean
has_children (gpointer data, BdItem item)
{
  BdItem first;

  return get_children (data, item, &first) > 0;
}

static BdItem
get_parent (gpointer data, BdItem item)
{
  const BdHeapPaths *self = data;

  for (BdItem path = 0; item >= self->paths.len && path < self->paths.len; path++)
    if (item - self->paths.len <
        self->paths.items[path].first_step + self->paths.items[path].n_steps)
      return path;

  return BD_NONE;
}

const BdTableSource bd_heap_path_source = {
  get_cell, get_children, has_children, get_parent, columns, .children_id = "steps",
};

BdObjectIndex
bd_heap_path_item_get_object (const BdHeapPaths *paths, BdItem item)
{
  if (item < paths->paths.len)
    return find_culprit (paths, &paths->paths.items[item]);

  return paths->summary->graph->references
      .items[paths->steps.items[item - paths->paths.len].reference]
      .target;
}
