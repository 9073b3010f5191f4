/* The Table view: functions, groups or collections, each with its verdict. */

#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-view.h"

G_DECLARE_FINAL_TYPE (BdTableComparison, bd_table_comparison, BD, TABLE_COMPARISON, BdCompareView)

struct _BdTableComparison
{
  BdCompareView parent_instance;

  BdTable *table;
};

G_DEFINE_FINAL_TYPE (BdTableComparison, bd_table_comparison, BD_TYPE_COMPARE_VIEW)

static const BdChoice row_choices[] = {
  [BD_COMPARE_FUNCTIONS] = { "function", N_ ("Functions") },
  [BD_COMPARE_LIBRARIES] = { "library", N_ ("Libraries") },
  [BD_COMPARE_CATEGORIES] = { "category", N_ ("Categories") },
  [BD_COMPARE_MARKERS] = { "marker", N_ ("Markers") },
  [BD_COMPARE_GCS] = { "collection", N_ ("Collections") },
  { NULL },
};

static gpointer
list_rows (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdCompareInput *input = data;
  g_autoptr (BdChangeRows) rows = bd_change_rows_new (input->comparison);

  rows->filter =
      (BdChangeFilter){ input->settings.hides_noise, .hides_small = TRUE, .search = input->search };
  if (input->settings.rows == BD_COMPARE_FUNCTIONS)
    bd_change_rows_add_functions (rows);
  else if (input->settings.rows == BD_COMPARE_GCS)
    bd_change_rows_add_gcs (rows);
  else
    {
      g_autoptr (BdGroupChanges) groups = bd_group_changes_new (
          input->comparison, input->settings.rows - BD_COMPARE_LIBRARIES, cancellable, error);

      if (groups == NULL)
        return NULL;
      bd_change_rows_add_groups (rows, groups);
    }

  return g_steal_pointer (&rows);
}

static void
bd_table_comparison_show (BdCompareView *view, gpointer rows)
{
  BdCompareRows kind = bd_compare_view_get_settings (view)->rows;

  bd_change_table_set_rows (BD_TABLE_COMPARISON (view)->table, rows, _ (row_choices[kind].label),
                            BD_SHOW_VERDICT | BD_SHOW_PERCENT |
                                (kind == BD_COMPARE_FUNCTIONS ? BD_SHOW_TOTALS : 0));
}

static void
bd_table_comparison_update (BdCompareView *view, BdComparisonDocumentChanges changes)
{
  if (changes & BD_COMPARISON_DOCUMENT_SELECTION)
    bd_change_table_select_function (
        BD_TABLE_COMPARISON (view)->table,
        bd_comparison_document_get_selected (bd_page_get_comparison (BD_PAGE (view))));
}

static void
selected_cb (BdTableComparison *self, BdItem item)
{
  const BdChangeRow *row = bd_change_table_get_row (self->table, item);
  g_autofree char *description = bd_change_table_describe (self->table, item);

  bd_compare_view_select (BD_COMPARE_VIEW (self), row != NULL ? row->function : BD_NONE,
                          description);
}

static void
activated_cb (BdTableComparison *self, BdItem item)
{
  if (bd_change_table_get_row (self->table, item)->function != BD_NONE)
    g_object_set (bd_page_get_comparison (BD_PAGE (self)), "compare-view", "stacked", NULL);
}

static void
bd_table_comparison_class_init (BdTableComparisonClass *klass)
{
  BdCompareViewClass *view_class = BD_COMPARE_VIEW_CLASS (klass);

  view_class->job.run = list_rows;
  view_class->job.free_result = (GDestroyNotify) bd_change_rows_unref;
  view_class->job_changes |= BD_COMPARISON_DOCUMENT_MATCHES;
  view_class->show = bd_table_comparison_show;
  view_class->update = bd_table_comparison_update;
}

static void
bd_table_comparison_init (BdTableComparison *self)
{
  BdCompareView *view = BD_COMPARE_VIEW (self);

  self->table =
      bd_compare_view_create_table (self, _ ("Changes"), _ ("No changes of this kind to show"));
  bd_compare_view_set_content (view, GTK_WIDGET (self->table));
  bd_compare_view_add_tool (
      view, bd_create_choice_buttons (_ ("Rows"), FALSE, "win.compare-rows", row_choices));
  bd_compare_view_add_tool (view, bd_create_check (_ ("Hide noise"), "win.compare-hide-noise"));

  g_signal_connect_swapped (self->table, "selection-changed", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (self->table, "activated", G_CALLBACK (activated_cb), self);
}
