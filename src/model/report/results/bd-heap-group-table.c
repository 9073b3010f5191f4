#include "config.h"

#include "report/results/bd-heap-tables.h"

#include <glib/gi18n.h>

#include "base/bd-key-sort.h"
#include "profile/bd-format.h"
#include "report/wording/bd-heap-text.h"

#define MAX_CHILDREN 200

/* A graph has cycles, and so would open for ever. */
#define MAX_DEPTH 100

enum
{
  NAME,
  FILE_NAME,
  LINE,
  COUNT,
  SELF,
  RETAINED,
  DISTANCE,

  WASTED,
  IS_CERTAIN,

  ADDED,
  REMOVED,
  ADDED_SELF,
  REMOVED_SELF,
  ADDED_RETAINED,
  COUNT_CHANGE,
  SELF_CHANGE,
  RETAINED_CHANGE,
};

static const BdTableColumn columns[] = {
  { "name", NAME, BD_TABLE_TEXT, N_ ("Class") },
  { "file", FILE_NAME },
  { "line", LINE },
  { "count", COUNT, BD_TABLE_NUMBER, N_ ("Count") },
  { "self", SELF, BD_TABLE_NUMBER, N_ ("Self"), 0, N_ ("The size of the objects themselves") },
  { "retained", RETAINED, BD_TABLE_COST, N_ ("Retained"), 0,
    N_ ("What would be freed with these objects. It is dim where others hold the object too") },
  { "distance", DISTANCE, BD_TABLE_NUMBER, N_ ("Distance"), BD_DASH_IF_EMPTY,
    N_ ("The fewest steps from a root. It is dim for what no global reaches") },
  { "wasted", WASTED, BD_TABLE_COST, N_ ("Wasted"), 0, N_ ("The size of all copies but one") },
  { "certain", IS_CERTAIN },
  { "added", ADDED, BD_TABLE_NUMBER, N_ ("Added"), BD_DASH_IF_EMPTY },
  { "removed", REMOVED, BD_TABLE_NUMBER, N_ ("Removed"), BD_DASH_IF_EMPTY },
  { "added_self", ADDED_SELF },
  { "removed_self", REMOVED_SELF },
  { "added_retained", ADDED_RETAINED, BD_TABLE_COST, N_ ("They Retain"), BD_DASH_IF_EMPTY,
    N_ ("What would be freed with the new objects") },
  { "count_change", COUNT_CHANGE, BD_TABLE_NUMBER, N_ ("Δ Count") },
  { "self_change", SELF_CHANGE },
  { "retained_change", RETAINED_CHANGE, BD_TABLE_NUMBER, N_ ("Δ Retained"), 0,
    N_ ("How much more all objects of the class retain than in the first snapshot") },
  { NULL },
};

guint
bd_heap_choose_columns (const BdHeapSummary *summary, BdShownColumn shown[BD_N_HEAP_COLUMNS + 1])
{
  guint n_bases = summary != NULL ? summary->request.n_bases : 0;
  gboolean has_ids = summary != NULL && summary->is_same_process;
  gboolean is_of_strings = summary != NULL && summary->request.listing == BD_HEAP_DUPLICATES;
  const BdShownColumn all[BD_N_HEAP_COLUMNS + 1] = {
    { "wasted", .is_hidden = !is_of_strings },
    { "added", n_bases > 1 ? _ ("Still There") : NULL, !has_ids },
    { "added_retained", .is_hidden = !has_ids },
    { "removed", n_bases > 1 ? _ ("Gone Again") : NULL, !has_ids },
    { "retained_change", .is_hidden = n_bases != 1 },
    { "count_change", .is_hidden = n_bases == 0 || has_ids },
    { "retained", .is_hidden = is_of_strings || has_ids },
    { "self", .is_hidden = has_ids, .is_optional = TRUE },
    { "count", is_of_strings ? _ ("Copies") : NULL },
    { "distance", .is_hidden = n_bases > 0 || is_of_strings, .is_optional = TRUE },
    { "name", is_of_strings ? _ ("String") : NULL },
  };
  const char *sorted = is_of_strings ? "wasted"
                       : has_ids     ? "added_retained"
                       : n_bases > 0 ? "retained_change"
                                     : "retained";
  guint position = 0;

  memcpy (shown, all, sizeof all);
  while (!g_str_equal (all[position].id, sorted))
    position++;

  return position;
}

static BdCell
get_bytes_cell (gint64 bytes)
{
  return bd_cell_value ((double) bytes, BD_UNIT_BYTES);
}

static BdCell
get_share_cell (const BdHeapSummary *summary, gint64 bytes)
{
  return bd_cell_cost ((double) bytes, (double) summary->total_bytes, BD_UNIT_BYTES);
}

static BdCell
dim_if (BdCell cell, gboolean is_dim)
{
  cell.flags |= is_dim ? BD_CELL_DIM : 0;
  return cell;
}

static BdCell
get_distance_cell (guint32 distance)
{
  if (distance == BD_NONE)
    return BD_CELL_NOTHING;

  return dim_if (bd_cell_value (distance % BD_DISTANCE_BEYOND_GLOBALS, BD_UNIT_COUNT),
                 distance >= BD_DISTANCE_BEYOND_GLOBALS);
}

static BdCell
get_name_cell (const BdHeapSummary *summary, const BdHeapGroup *group)
{
  BdCell cell = dim_if (bd_cell_text (group->name), group->kind == BD_OBJECT_SYSTEM);

  if (group->is_uncertain)
    cell = bd_cell_with_datum (
        bd_cell_take_text (g_strconcat (_ ("Perhaps equal:"), " ", group->name, NULL), NULL),
        bd_cell_get_datum (&cell));
  else if (*group->file != '\0')
    cell.detail = cell.owned_detail = bd_heap_describe_place (group->file, group->line);

  return cell;
}

static BdCell
get_group_cell (gpointer data, BdItem item, guint field)
{
  const BdHeapSummary *summary = data;
  const BdHeapGroup *group = &summary->groups.items[item];

  if (field >= ADDED && field <= ADDED_RETAINED && !group->has_ids)
    return BD_CELL_NOTHING;

  switch (field)
    {
    case NAME:
      return get_name_cell (summary, group);
    case FILE_NAME:
      return bd_cell_text (*group->file != '\0' ? group->file : NULL);
    case LINE:
      return group->line > 0 ? bd_cell_value (group->line, BD_UNIT_COUNT) : BD_CELL_NOTHING;
    case COUNT:
      return bd_cell_value (group->all.count, BD_UNIT_COUNT);
    case SELF:
      return get_bytes_cell (group->all.self_bytes);
    case RETAINED:
      return get_share_cell (summary, group->all.retained_bytes);
    case DISTANCE:
      return get_distance_cell (
          group->nearest != BD_NONE ? summary->graph->distances[group->nearest] : BD_NONE);
    case WASTED:
      return get_share_cell (summary, group->wasted_bytes);
    case IS_CERTAIN:
      return bd_cell_boolean (!group->is_uncertain);
    case ADDED:
      return dim_if (bd_cell_value (group->added.count, BD_UNIT_COUNT), group->added.count == 0);
    case REMOVED:
      return dim_if (bd_cell_value (group->removed.count, BD_UNIT_COUNT),
                     group->removed.count == 0);
    case ADDED_SELF:
      return get_bytes_cell (group->added.self_bytes);
    case REMOVED_SELF:
      return get_bytes_cell (group->removed.self_bytes);
    case ADDED_RETAINED:
      return get_share_cell (summary, group->added.retained_bytes);
    case COUNT_CHANGE:
      return bd_cell_change ((double) group->all.count - group->before.count, 0, BD_UNIT_COUNT);
    case SELF_CHANGE:
      return bd_cell_change ((double) (group->all.self_bytes - group->before.self_bytes), 0,
                             BD_UNIT_BYTES);
    default:
      return bd_cell_change ((double) (group->all.retained_bytes - group->before.retained_bytes), 0,
                             BD_UNIT_BYTES);
    }
}

static gboolean
has_group_field (gpointer data, guint field)
{
  const BdHeapRequest *request = &((const BdHeapSummary *) data)->request;

  if (field == WASTED || field == IS_CERTAIN)
    return request->listing == BD_HEAP_DUPLICATES;
  if (field == FILE_NAME || field == LINE)
    return request->listing != BD_HEAP_DUPLICATES;

  return field < ADDED || request->n_bases > 0;
}

const BdTableSource bd_heap_group_source = { get_group_cell, .columns = columns,
                                             .has_field = has_group_field };

static BdCell
get_object_name_cell (const BdHeapGraph *graph, const BdHeapRow *row)
{
  const BdObjectType *type = bd_heap_get_type (graph, row->object);
  g_autofree char *object = bd_heap_describe_object (graph, row->object);
  g_autofree char *label = row->reference != BD_NONE
                               ? bd_heap_describe_label (graph, row->reference, FALSE)
                               : g_strdup ("");
  g_autofree char *place =
      bd_heap_describe_place (bd_heap_get_name (graph, type->file), type->line);

  return dim_if (bd_cell_take_text (g_strconcat (label, *label != '\0' ? ": " : "", object, NULL),
                                    g_strdup_printf ("%s%s@%u", place, *place != '\0' ? " " : "",
                                                     graph->objects.items[row->object].id)),
                 type->kind == BD_OBJECT_SYSTEM);
}

static gboolean
is_retained_by (const BdHeapGraph *graph, const BdHeapRow *row, const BdHeapRow *parent)
{
  return parent->object == BD_NONE || graph->dominators[row->object] == parent->object;
}

static BdCell
get_tree_cell (gpointer data, BdItem item, guint field)
{
  const BdHeapTree *self = data;
  const BdHeapGraph *graph = self->summary->graph;
  const BdHeapRow *row = &self->rows.items[item];

  if (row->group != BD_NONE)
    return get_group_cell (self->summary, row->group, field);

  if (row->object == BD_NONE && field == NAME)
    {
      g_autofree char *count = bd_format_value (row->n_children, BD_UNIT_COUNT);

      return dim_if (
          bd_cell_take_text (
              g_strdup_printf (ngettext ("and %s more", "and %s more", row->n_children), count),
              NULL),
          TRUE);
    }

  if (row->object == BD_NONE)
    return BD_CELL_NOTHING;
  if (field == NAME)
    return get_object_name_cell (graph, row);
  if (field == SELF)
    return get_bytes_cell (graph->objects.items[row->object].self_bytes);
  if (field == DISTANCE)
    return get_distance_cell (graph->distances[row->object]);
  if (field == RETAINED || field == ADDED_RETAINED)
    return dim_if (get_share_cell (self->summary, graph->retained_bytes[row->object]),
                   !is_retained_by (graph, row, &self->rows.items[row->parent]));

  return BD_CELL_NOTHING;
}

typedef BD_COLUMN (BdKeyed) Candidates;

/* The value of each is the reference, and then the object. */
static void
list_candidates (BdHeapTree *self, const BdHeapRow *row, Candidates *candidates)
{
  const BdHeapGraph *graph = self->summary->graph;

  if (row->group == BD_NONE)
    BD_FOR_EACH_REFERENCE (i, graph, row->object)
      {
        BdObjectIndex target = graph->references.items[i].target;

        bd_column_append (&self->allocator, candidates,
                          (BdKeyed){ -graph->retained_bytes[target], (guint64) i << 32 | target });
      }
  else
    for (BdObjectIndex object = 0; object < graph->objects.len; object++)
      if (self->summary->members[object] == row->group)
        bd_column_append (
            &self->allocator, candidates,
            (BdKeyed){ -graph->retained_bytes[object], (guint64) BD_NONE << 32 | object });
}

static gboolean
has_tree_children (gpointer data, BdItem item)
{
  const BdHeapTree *self = data;
  const BdHeapRow *row = &self->rows.items[item];

  if (row->group != BD_NONE)
    {
      const BdHeapGroup *group = &self->summary->groups.items[row->group];

      return (group->has_ids ? group->added : group->all).count > 0;
    }

  if (row->object == BD_NONE || row->depth >= MAX_DEPTH ||
      self->summary->graph->objects.items[row->object].n_references == 0)
    return FALSE;

  for (BdItem above = row->parent; above != BD_NONE; above = self->rows.items[above].parent)
    if (self->rows.items[above].object == row->object)
      return FALSE;

  return TRUE;
}

static void
make_children (BdHeapTree *self, BdItem item)
{
  BdHeapRow child = { BD_NONE, BD_NONE, BD_NONE, item, self->rows.items[item].depth + 1 };
  BdItem first = self->rows.len;
  Candidates candidates = { 0 };

  list_candidates (self, &self->rows.items[item], &candidates);
  bd_key_sort (&self->allocator, candidates.items, candidates.len);
  for (guint32 i = 0; i < MIN (candidates.len, MAX_CHILDREN); i++)
    bd_column_append (&self->allocator, &self->rows,
                      (BdHeapRow){ BD_NONE, (guint32) candidates.items[i].value,
                                   (guint32) (candidates.items[i].value >> 32), item,
                                   child.depth });

  child.n_children = candidates.len - MIN (candidates.len, MAX_CHILDREN);
  if (child.n_children > 0)
    bd_column_append (&self->allocator, &self->rows, child);

  self->rows.items[item].first_child = first;
  self->rows.items[item].n_children = self->rows.len - first;
  bd_column_clear (&candidates);
}

static guint32
get_tree_children (gpointer data, BdItem item, BdItem *first)
{
  BdHeapTree *self = data;

  *first = 0;
  if (item == BD_NONE)
    return self->n_top_rows;
  if (!has_tree_children (self, item))
    return 0;

  if (self->rows.items[item].first_child == 0)
    make_children (self, item);

  *first = self->rows.items[item].first_child;
  return self->rows.items[item].n_children;
}

static BdItem
get_tree_parent (gpointer data, BdItem item)
{
  return ((const BdHeapTree *) data)->rows.items[item].parent;
}

static gboolean
has_tree_field (gpointer data, guint field)
{
  return has_group_field (((BdHeapTree *) data)->summary, field);
}

const BdTableSource bd_heap_tree_source = {
  get_tree_cell, get_tree_children, has_tree_children, get_tree_parent, columns, has_tree_field,
};

BdHeapTree *
bd_heap_tree_new (const BdHeapSummary *summary, const BdMatcher *matcher)
{
  BdHeapTree *self = g_new0 (BdHeapTree, 1);

  self->summary = bd_heap_summary_ref (summary);
  for (guint32 i = 0; i < summary->groups.len; i++)
    {
      const BdHeapGroup *group = &summary->groups.items[i];

      if ((summary->request.n_bases == 0 || bd_heap_group_has_changed (group, summary)) &&
          (matcher == NULL || bd_matcher_matches (matcher, group->name) ||
           bd_matcher_matches (matcher, group->file)))
        bd_column_append (&self->allocator, &self->rows,
                          (BdHeapRow){ i, BD_NONE, BD_NONE, BD_NONE });
    }

  self->n_top_rows = self->rows.len;
  return self;
}

void
bd_heap_tree_free (BdHeapTree *self)
{
  bd_heap_summary_unref (self->summary);
  bd_column_clear (&self->rows);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}
