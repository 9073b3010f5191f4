#include "config.h"

#include "report/results/bd-call-tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-wording.h"
#include "report/bd-report.h"

typedef enum
{
  NAME,
  SOURCE_FILE,
  LINE,
  COLUMN,
  LIBRARY,
  ORIGIN,
  CATEGORY,
  SELF,
  TOTAL,
  SECOND_SELF,
  SECOND_TOTAL,
  CALLS,
  PARENT,
} Field;

/* clang-format off */
#define FUNCTION_COLUMNS                                                                           \
  { "name", NAME, BD_TABLE_TEXT, N_ ("Function") },                                                \
  { "file", SOURCE_FILE },                                                                         \
  { "line", LINE },                                                                                \
  { "column", COLUMN },                                                                            \
  { "library", LIBRARY },                                                                          \
  { "origin", ORIGIN, BD_TABLE_TEXT, N_ ("Origin"), BD_FOR_PEOPLE }
/* clang-format on */

static BdCell
get_function_cell (const BdProfile *profile,
                   BdFunctionIndex function,
                   BdCategoryIndex category,
                   Field field)
{
  const BdFunction *row = &profile->functions[function];

  switch (field)
    {
    case SOURCE_FILE:
      return bd_cell_string (profile, row->file);
    case LINE:
      return bd_cell_nonzero (row->line);
    case COLUMN:
      return bd_cell_nonzero (row->column);
    case LIBRARY:
      return bd_cell_string (profile, profile->libraries[row->library].name);
    case ORIGIN:
      return bd_cell_take_text (bd_wording_origin (profile, function), NULL);
    case CATEGORY:
      return bd_cell_string (profile, profile->categories[category].name);
    default:
      return bd_cell_function (profile, function, category);
    }
}

static BdCell
get_bare_function_cell (gpointer profile, BdItem function, guint field)
{
  return get_function_cell (profile, function, 0, field);
}

void
bd_report_add_function (BdJsonWriter *json, const BdProfile *profile, BdFunctionIndex function)
{
  static const BdTableColumn columns[] = { FUNCTION_COLUMNS, { NULL } };
  static const BdTableSource source = { get_bare_function_cell, .columns = columns };

  bd_report_add_row (json, &source, bd_unconst (profile), function);
}

/* Empty for a NULL @breakdown. */
static BdCell
get_cost_cell (const BdBreakdown *breakdown, double cost)
{
  if (breakdown == NULL)
    return BD_CELL_NOTHING;

  return bd_cell_metric_cost (breakdown->profile, breakdown->metric, cost, breakdown->share_base);
}

static const BdTableColumn function_columns[] = {
  FUNCTION_COLUMNS,
  { "category", CATEGORY },
  /* Translators: a column of costs that leave out those of the functions called. */
  { "self", SELF, BD_TABLE_COST, N_ ("Self") },
  /* Translators: a column of costs that include those of the functions called. */
  { "total", TOTAL, BD_TABLE_COST, N_ ("Total") },
  { "samples.self", SECOND_SELF },
  { "samples.total", SECOND_TOTAL },
  { "calls", CALLS, BD_TABLE_NUMBER, N_ ("Calls") },
  { NULL },
};

static BdCell
get_ranked_cell (gpointer data, BdItem item, guint field)
{
  const BdFunctionRows *self = data;
  const BdFunctionRow *row = &self->functions->rows[item];
  BdCost samples;

  switch (field)
    {
    case SELF:
    case TOTAL:
      return get_cost_cell (self->breakdown, field == SELF ? row->cost.self : row->cost.total);
    case SECOND_SELF:
    case SECOND_TOTAL:
      samples = bd_function_table_get_cost (self->samples, row->function);
      return bd_cell_value (field == SECOND_SELF ? samples.self : samples.total, BD_UNIT_COUNT);
    case CALLS:
      return bd_cell_nonzero (self->calls[row->function]);
    default:
      return get_function_cell (self->breakdown->profile, row->function, row->category, field);
    }
}

static gboolean
has_ranked_field (gpointer data, guint field)
{
  const BdFunctionRows *self = data;

  if (field == SECOND_SELF || field == SECOND_TOTAL)
    return self->samples != NULL;

  return field != CALLS || self->calls != NULL;
}

const BdTableSource bd_function_source = { get_ranked_cell, .columns = function_columns,
                                           .has_field = has_ranked_field };

static const BdTableColumn call_tree_columns[] = {
  FUNCTION_COLUMNS,
  { "category", CATEGORY },
  { "self", SELF, BD_TABLE_COST, N_ ("Self") },
  { "total", TOTAL, BD_TABLE_COST, N_ ("Total") },
  { "second.self", SECOND_SELF, BD_TABLE_COST, N_ ("Self") },
  { "second.total", SECOND_TOTAL, BD_TABLE_COST, N_ ("Total") },
  { NULL },
};

static const BdTableColumn allocation_tree_columns[] = {
  FUNCTION_COLUMNS,
  { "self_count", SECOND_SELF, BD_TABLE_COST, N_ ("Self Count"),
    .tooltip = N_ ("What the function itself allocated") },
  { "self_bytes", SELF, BD_TABLE_COST, N_ ("Self Bytes"),
    .tooltip = N_ ("What the function itself allocated") },
  { "total_count", SECOND_TOTAL, BD_TABLE_COST, N_ ("Total Count") },
  { "total_bytes", TOTAL, BD_TABLE_COST, N_ ("Total Bytes") },
  { NULL },
};

static BdCell
get_node_cell (gpointer data, BdItem item, guint field)
{
  const BdTreeRows *self = data;
  const BdBreakdown *breakdown = bd_call_tree_get_breakdown (self->tree);
  const BdCallNode *node = bd_call_tree_get_node (self->tree, item);

  switch (field)
    {
    case SELF:
      return get_cost_cell (breakdown, node->cost.self);
    case TOTAL:
      return get_cost_cell (breakdown, node->cost.total);
    case SECOND_SELF:
      return get_cost_cell (self->second, node->second_cost.self);
    case SECOND_TOTAL:
      return get_cost_cell (self->second, node->second_cost.total);
    default:
      return get_function_cell (breakdown->profile, node->function, node->category, field);
    }
}

static guint32
get_node_children (gpointer data, BdItem item, BdItem *first)
{
  const BdTreeRows *self = data;

  return bd_call_tree_expand (self->tree, item != BD_NONE ? item : BD_NODE_ROOT, first);
}

static gboolean
node_has_children (gpointer data, BdItem item)
{
  const BdTreeRows *self = data;

  return bd_call_tree_get_node (self->tree, item)->has_children;
}

static BdItem
get_node_parent (gpointer data, BdItem item)
{
  const BdTreeRows *self = data;
  BdNodeIndex parent = bd_call_tree_get_node (self->tree, item)->parent;

  return parent != BD_NODE_ROOT ? parent : BD_NONE;
}

static gboolean
has_node_field (gpointer data, guint field)
{
  const BdTreeRows *self = data;

  return self->second != NULL || (field != SECOND_SELF && field != SECOND_TOTAL);
}

const BdTableSource bd_call_tree_source = { get_node_cell,   get_node_children, node_has_children,
                                            get_node_parent, call_tree_columns, has_node_field };

const BdTableSource bd_allocation_tree_source = { get_node_cell, get_node_children,
                                                  node_has_children, get_node_parent,
                                                  allocation_tree_columns };

static const BdTableColumn neighbor_columns[] = {
  { "parent", PARENT, .flags = BD_NOT_IN_JSON },
  FUNCTION_COLUMNS,
  { "total", TOTAL, BD_TABLE_COST, N_ ("Total") },
  { NULL },
};

static BdCell
get_neighbor_cell (gpointer data, BdItem item, guint field)
{
  const BdNeighborRows *self = data;
  const BdNeighbor *row = &self->neighbors->items[item];

  if (field == PARENT)
    return bd_cell_value (self->parent, BD_UNIT_NONE);
  if (field == TOTAL)
    return get_cost_cell (self->breakdown, row->weight);

  return get_function_cell (self->breakdown->profile, row->function, row->category, field);
}

const BdTableSource bd_neighbor_source = { get_neighbor_cell, .columns = neighbor_columns };

static const BdTableColumn line_columns[] = {
  { "parent", PARENT, .flags = BD_NOT_IN_JSON },
  { "line", LINE, BD_TABLE_NUMBER, N_ ("Line") },
  { "self", SELF, BD_TABLE_COST, N_ ("Self") },
  { "total", TOTAL, BD_TABLE_COST, N_ ("Total") },
  { NULL },
};

static BdCell
get_line_cell (gpointer data, BdItem item, guint field)
{
  const BdLineRows *self = data;
  const BdLineRow *row = &self->lines->rows.items[item];

  if (field == PARENT)
    return bd_cell_value (self->parent, BD_UNIT_NONE);
  if (field == LINE)
    return row->line != 0 ? bd_cell_take_number (row->line, g_strdup_printf ("%u", row->line))
                          : bd_cell_take_number (NAN, g_strdup (_ ("unknown")));

  BdCell cell = bd_cell_cost (field == SELF ? row->cost.self : row->cost.total,
                              self->lines->share_base, self->unit);

  cell.flags = self->lines->is_signed && cell.value != 0 ? BD_CELL_SIGNED : 0;
  return cell;
}

static gboolean
has_line_field (gpointer data, guint field)
{
  return field != PARENT || ((const BdLineRows *) data)->parent != BD_NONE;
}

const BdTableSource bd_line_source = { get_line_cell, .columns = line_columns,
                                       .has_field = has_line_field };

static const BdTableColumn class_columns[] = {
  FUNCTION_COLUMNS,
  { "count", SECOND_TOTAL, BD_TABLE_COST, N_ ("Count") },
  { "bytes", TOTAL, BD_TABLE_COST, N_ ("Bytes") },
  { NULL },
};

static BdCell
get_class_cell (gpointer data, BdItem item, guint field)
{
  const BdClassRows *self = data;
  const BdProfile *profile = self->allocations->bytes->profile;
  const BdClassRow *row = &self->classes->rows[item];

  if (field == SECOND_TOTAL)
    return get_cost_cell (self->allocations->counts, row->count);
  if (field == TOTAL)
    return get_cost_cell (self->allocations->bytes, row->bytes);
  if (row->function != BD_NONE)
    return get_function_cell (profile, row->function, row->category, field);
  if (field != NAME)
    return BD_CELL_ABSENT;

  BdCell cell = bd_cell_string (profile, row->name);

  cell.text = bd_class_row_get_name (row, profile);
  return cell;
}

static guint32
get_class_children (gpointer data, BdItem item, BdItem *first)
{
  const BdClassTable *classes = ((const BdClassRows *) data)->classes;

  *first = item != BD_NONE ? classes->rows[item].first_child : 0;
  return item != BD_NONE ? classes->rows[item].n_children : classes->n_classes;
}

static gboolean
class_has_children (gpointer data, BdItem item)
{
  return ((const BdClassRows *) data)->classes->rows[item].n_children > 0;
}

static BdItem
get_class_parent (gpointer data, BdItem item)
{
  return ((const BdClassRows *) data)->classes->rows[item].parent;
}

const BdTableSource bd_class_source = { get_class_cell,     get_class_children,
                                        class_has_children, get_class_parent,
                                        class_columns,      .children_id = "functions" };

static const BdTableColumn cause_columns[] = {
  FUNCTION_COLUMNS,
  { "pause_ms", SELF, BD_TABLE_COST, N_ ("Self Pause"),
    .tooltip = N_ ("The pause caused by what the function itself allocated") },
  { "total_pause_ms", TOTAL, BD_TABLE_COST, N_ ("Total Pause"),
    .tooltip = N_ ("The pause caused by the function and all that it calls") },
  { NULL },
};

void
bd_report_add_stack (BdJsonWriter *json,
                     const char *key,
                     const BdProfile *profile,
                     BdStackIndex stack)
{
  bd_json_writer_begin_array (json, key);
  for (; stack != BD_NONE; stack = profile->stack_parents[stack])
    bd_json_writer_add_string (
        json, NULL,
        bd_profile_get_function_name (profile, bd_profile_get_stack_function (profile, stack)));
  bd_json_writer_end_array (json);
}

double
bd_pause_to_ms (double pause_ns)
{
  return round (pause_ns) / 1e6;
}

static BdCell
get_cause_cell (gpointer data, BdItem item, guint field)
{
  const BdCauseRows *self = data;
  const BdFunctionRow *row = &self->causes->rows[item];

  if (field != SELF && field != TOTAL)
    return get_function_cell (self->blame->pauses->profile, row->function, row->category, field);

  double pause_ns = field == SELF ? row->cost.self : row->cost.total;
  double all_ns = self->blame->attributed_ns + bd_pause_blame_get_unattributed (self->blame);

  return bd_cell_with_datum (bd_cell_cost (pause_ns, all_ns, BD_UNIT_NS),
                             bd_datum_number (bd_pause_to_ms (pause_ns)));
}

const BdTableSource bd_cause_source = { get_cause_cell, .columns = cause_columns };
