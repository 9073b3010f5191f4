#include "config.h"

#include "widgets/table/bd-call-tree-view.h"

#include <glib/gi18n.h>
#include <string.h>

#include "analysis/calls/bd-node-finder.h"
#include "profile/bd-wording.h"
#include "report/results/bd-call-tables.h"
#include "widgets/bd-focus.h"

#define MIN_HOT_SHARE 0.05

typedef enum
{
  COLUMN_TOTAL,
  COLUMN_SELF,
  COLUMN_SECOND_TOTAL,
  COLUMN_SECOND_SELF,
  COLUMN_FUNCTION,
} Column;

struct _BdCallTreeView
{
  AdwBin parent_instance;

  BdTable *table;
  BdCallTree *tree;
  BdBreakdown *second;
  BdTreeRows rows;
  BdSearch *search;
  gboolean is_for_allocations;
  gboolean explored; /* the user has opened, closed or selected a row of this tree or one before */
};

G_DEFINE_FINAL_TYPE (BdCallTreeView, bd_call_tree_view, ADW_TYPE_BIN)

static void
set_titles (BdCallTreeView *self, const BdBreakdown *breakdown, Column total, Column own)
{
  g_autofree char *metric = bd_wording_metric (breakdown->profile, breakdown->metric);
  /* Translators: a column's title; %s is a metric, such as "Allocated bytes". */
  g_autofree char *total_title = g_strdup_printf (_ ("Total · %s"), metric);
  /* Translators: a column's title; %s is a metric, such as "Allocated bytes". */
  g_autofree char *self_title = g_strdup_printf (_ ("Self · %s"), metric);
  gboolean inverted = bd_call_tree_is_inverted (self->tree);

  bd_table_set_column_title (self->table, total, self->second != NULL ? total_title : _ ("Total"));
  bd_table_set_column_title (self->table, own, self->second != NULL ? self_title : _ ("Self"));
  bd_table_set_column_tooltip (self->table, total,
                               inverted ? _ ("The top row’s own cost that came through this caller")
                                        : _ ("The cost of this call and of all that it calls"));
  bd_table_set_column_tooltip (self->table, own, _ ("The cost of the function’s own code"));
}

static void
update_allocation_columns (BdCallTreeView *self, gboolean has_turned)
{
  enum
  {
    SELF_COUNT,
    SELF_BYTES,
    TOTAL_COUNT,
    TOTAL_BYTES,
  };
  gboolean inverted = bd_call_tree_is_inverted (self->tree);
  const char *total_tooltip = inverted ? _ ("What the top row allocated by way of this caller")
                                       : _ ("What this call and all that it calls allocated");

  for (guint column = SELF_COUNT; column <= TOTAL_BYTES; column++)
    {
      gboolean is_shown = self->second != NULL || column == SELF_BYTES || column == TOTAL_BYTES;

      bd_table_set_column_visible (self->table, column, is_shown);
      if (column >= TOTAL_COUNT)
        bd_table_set_column_tooltip (self->table, column, total_tooltip);
      has_turned |= !is_shown && bd_table_get_sort (self->table).column == column;
    }

  if (has_turned)
    bd_table_set_sort (self->table, (BdSortOrder){ inverted ? SELF_BYTES : TOTAL_BYTES, TRUE });
}

static void
update_columns (BdCallTreeView *self)
{
  guint sorted = bd_table_get_sort (self->table).column;

  set_titles (self, bd_call_tree_get_breakdown (self->tree), COLUMN_TOTAL, COLUMN_SELF);
  bd_table_set_column_visible (self->table, COLUMN_SECOND_TOTAL, self->second != NULL);
  bd_table_set_column_visible (self->table, COLUMN_SECOND_SELF, self->second != NULL);

  if (self->second != NULL)
    set_titles (self, self->second, COLUMN_SECOND_TOTAL, COLUMN_SECOND_SELF);
  else if (sorted == COLUMN_SECOND_TOTAL || sorted == COLUMN_SECOND_SELF)
    bd_table_set_sort (self->table, (BdSortOrder){ COLUMN_TOTAL, TRUE });
}

/* Where the user was, in the nodes of a new tree. */
typedef struct
{
  BdIndexColumn open;
  BdNodeIndex selected;
  BdNodeIndex top;
} Place;

static gboolean
is_open (gpointer table, BdNodeIndex node)
{
  return bd_table_is_expanded (table, node);
}

static Place
find_place (BdCallTreeView *self, BdCallTree *tree)
{
  Place place = { .selected = BD_NONE, .top = BD_NONE };
  BdNodeIndex selected = bd_table_get_selected (self->table);
  BdNodeIndex top = bd_table_get_top_item (self->table);

  if (!self->explored)
    return place;

  g_autofree BdNodeIndex *map =
      bd_node_finder_map (self->tree, tree, is_open, self->table, &place.open);

  if (map != NULL && selected != BD_NONE)
    place.selected = map[selected];
  if (map != NULL && top != BD_NONE)
    place.top = map[top];

  return place;
}

static void
open_hottest_path (BdCallTreeView *self)
{
  BdNodeIndex node = bd_call_tree_find_hot_node (self->tree, BD_NODE_ROOT);
  double least = MIN_HOT_SHARE * bd_call_tree_get_breakdown (self->tree)->magnitude;

  /* Where a cost scatters, the heaviest child is often dust. Stop at the rows it scatters into. */
  while (node != BD_NODE_ROOT)
    {
      BdNodeIndex parent = bd_call_tree_get_node (self->tree, node)->parent;

      if (bd_call_tree_get_node (self->tree, parent)->magnitude >= least)
        {
          bd_table_reveal (self->table, node);
          return;
        }

      node = parent;
    }
}

/* A row that opened to nothing, because memory ran out, would pass for a leaf. */
static void
check_tree (BdCallTreeView *self)
{
  g_autoptr (GError) error = NULL;

  if (!bd_call_tree_check (self->tree, &error))
    bd_table_show_error (self->table, error);
}

static void
show_tree_at (BdCallTreeView *self, const Place *place)
{
  self->rows = (BdTreeRows){ self->tree, self->second };
  bd_table_set_rows (self->table, &self->rows, 0);
  bd_table_set_search (self->table, self->search);
  bd_table_expand (self->table, place->open.items, place->open.len);
  bd_table_set_top_item (self->table, place->top);
  bd_table_select (self->table, place->selected);

  self->explored = place->top != BD_NONE || place->selected != BD_NONE;

  /* In an inverted tree the top rows are the answer, and a chain of callers would push them away.
   */
  if (!self->explored && !bd_call_tree_is_inverted (self->tree))
    open_hottest_path (self);
  check_tree (self);
}

static const BdProfile *
get_profile (const BdCallTree *tree)
{
  return tree != NULL ? bd_call_tree_get_breakdown (tree)->profile : NULL;
}

void
bd_call_tree_view_set_tree_with_second (BdCallTreeView *self,
                                        BdCallTree *tree,
                                        const BdBreakdown *second)
{
  if (tree == self->tree)
    return;

  gboolean has_turned = tree == NULL || self->tree == NULL ||
                        bd_call_tree_is_inverted (tree) != bd_call_tree_is_inverted (self->tree);

  if (get_profile (tree) != get_profile (self->tree))
    {
      g_clear_pointer (&self->search, bd_search_unref);
      self->explored = FALSE;
    }
  else if (has_turned)
    self->explored = FALSE;

  Place place = find_place (self, tree);
  g_autoptr (BdBreakdown) old_second = self->second;

  bd_table_clear (self->table);
  g_clear_pointer (&self->tree, bd_call_tree_unref);
  self->second = second != NULL ? bd_breakdown_ref (second) : NULL;

  if (tree != NULL)
    {
      self->tree = bd_call_tree_ref (tree);
      bd_table_set_column_title (self->table, COLUMN_FUNCTION,
                                 bd_call_tree_is_inverted (tree) ? _ ("Function and Its Callers")
                                                                 : _ ("Function"));
      if (self->is_for_allocations)
        update_allocation_columns (self, has_turned);
      else
        update_columns (self);
      show_tree_at (self, &place);
    }

  bd_column_clear (&place.open);
}

void
bd_call_tree_view_set_tree (BdCallTreeView *self, BdCallTree *tree)
{
  bd_call_tree_view_set_tree_with_second (self, tree, NULL);
}

BdCallTree *
bd_call_tree_view_get_tree (BdCallTreeView *self)
{
  return self->tree;
}

void
bd_call_tree_view_set_search (BdCallTreeView *self, const BdSearch *search)
{
  g_autoptr (BdSearch) old = self->search;

  self->search = search != NULL && self->tree != NULL ? bd_search_ref (search) : NULL;
  bd_table_set_search (self->table, self->search);

  /* The same search comes again with each new tree, and must not move the view then. */
  if (self->search != NULL && (old == NULL || memcmp (old->matches, search->matches,
                                                      get_profile (self->tree)->n_functions) != 0))
    bd_table_reveal (self->table, bd_node_finder_find_match (self->tree, search, BD_NONE, TRUE));
}

gboolean
bd_call_tree_view_select_match (BdCallTreeView *self, gboolean forward)
{
  if (self->search == NULL)
    return FALSE;

  BdNodeIndex node = bd_node_finder_find_match (self->tree, self->search,
                                                bd_table_get_selected (self->table), forward);

  if (node == BD_NONE)
    return FALSE;

  bd_call_tree_view_select (self, node);
  g_signal_emit_by_name (self, "selection-changed", node);
  return TRUE;
}

BdNodeIndex
bd_call_tree_view_get_selected (BdCallTreeView *self)
{
  return bd_table_get_selected (self->table);
}

void
bd_call_tree_view_select (BdCallTreeView *self, BdNodeIndex node)
{
  if (self->tree == NULL || node == BD_NODE_ROOT)
    node = BD_NONE;

  g_return_if_fail (node == BD_NONE || node < bd_call_tree_get_n_nodes (self->tree));

  self->explored |= node != BD_NONE;
  bd_table_select (self->table, node);
}

BdTable *
bd_call_tree_view_get_table (BdCallTreeView *self)
{
  return self->table;
}

static void
expansion_changed_cb (BdCallTreeView *self)
{
  self->explored = TRUE;
  check_tree (self);
}

static void
selection_changed_cb (BdCallTreeView *self, guint node)
{
  self->explored = TRUE;
  g_signal_emit_by_name (self, "selection-changed", node);
}

static void
activated_cb (GtkWidget *table)
{
  gtk_widget_activate_action (table, "table.toggle-expanded", NULL);
}

static gboolean
step_match_cb (GtkWidget *widget, GVariant *forward, gpointer data)
{
  return bd_call_tree_view_select_match (BD_CALL_TREE_VIEW (widget),
                                         g_variant_get_boolean (forward));
}

static gboolean
bd_call_tree_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (BD_CALL_TREE_VIEW (widget)->table));
}

static void
bd_call_tree_view_dispose (GObject *object)
{
  bd_call_tree_view_set_tree (BD_CALL_TREE_VIEW (object), NULL);

  G_OBJECT_CLASS (bd_call_tree_view_parent_class)->dispose (object);
}

static void
bd_call_tree_view_class_init (BdCallTreeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_call_tree_view_dispose;
  widget_class->grab_focus = bd_call_tree_view_grab_focus;
  widget_class->focus = bd_focus_children_in_order;
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F3, 0, step_match_cb, "b", TRUE);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F3, GDK_SHIFT_MASK, step_match_cb, "b",
                                FALSE);

  g_signal_new ("selection-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
}

static void
bd_call_tree_view_init (BdCallTreeView *self)
{
}

static GtkWidget *
new_view (const BdTableSource *source, const BdShownColumn *shown)
{
  BdCallTreeView *self = g_object_new (BD_TYPE_CALL_TREE_VIEW, NULL);
  BdTable *table = self->table = bd_table_new (_ ("Call tree"), source, shown);

  self->is_for_allocations = source == &bd_allocation_tree_source;
  bd_table_set_sort (table, (BdSortOrder){ COLUMN_TOTAL, TRUE });
  bd_table_set_empty_text (table, _ ("Nothing was recorded for these threads in this time range."));

  g_signal_connect_swapped (table, "expansion-changed", G_CALLBACK (expansion_changed_cb), self);
  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (selection_changed_cb), self);
  g_signal_connect (table, "activated", G_CALLBACK (activated_cb), NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (table));
  return GTK_WIDGET (self);
}

GtkWidget *
bd_call_tree_view_new (void)
{
  static const BdShownColumn shown[] = {
    { "total" },
    { "self" },
    { "second.total", .is_hidden = TRUE },
    { "second.self", .is_hidden = TRUE },
    { "name" },
    { NULL },
  };

  return new_view (&bd_call_tree_source, shown);
}

GtkWidget *
bd_call_tree_view_new_for_allocations (void)
{
  static const BdShownColumn shown[] = {
    { "self_count" }, { "self_bytes" }, { "total_count" }, { "total_bytes" }, { "name" }, { NULL },
  };

  return new_view (&bd_allocation_tree_source, shown);
}
