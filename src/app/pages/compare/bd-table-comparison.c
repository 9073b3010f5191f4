/* The Table view: functions, groups or collections, each with its verdict. */

#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/compare/bd-group-changes.h"
#include "app/pages/compare/bd-change-table.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-view.h"

G_DECLARE_FINAL_TYPE (BdTableComparison, bd_table_comparison, BD, TABLE_COMPARISON, BdCompareView)

struct _BdTableComparison
{
  BdCompareView parent_instance;

  BdChangeTable *table;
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

static gboolean
is_wanted (const BdCompareInput *input, const BdChange *change)
{
  return !input->settings.hides_noise || change->verdict != BD_VERDICT_NOISE;
}

static void
add_functions (BdChangeRows *rows, const BdCompareInput *input)
{
  const BdComparison *comparison = input->comparison;

  for (guint32 i = 0; i < comparison->n_functions; i++)
    {
      const BdFunctionChange *source = &comparison->functions[i];

      if (!bd_comparison_shows (comparison, source) || !is_wanted (input, &source->self) ||
          (input->search != NULL && !input->search->matches[source->function]))
        continue;

      bd_change_rows_add (rows, bd_change_row_for_function (comparison, i));
    }
}

static gboolean
add_groups (BdChangeRows *rows,
            const BdCompareInput *input,
            GCancellable *cancellable,
            GError **error)
{
  static const BdGrouping groupings[] = {
    [BD_COMPARE_LIBRARIES] = BD_GROUP_BY_LIBRARY,
    [BD_COMPARE_CATEGORIES] = BD_GROUP_BY_CATEGORY,
    [BD_COMPARE_MARKERS] = BD_GROUP_BY_MARKER,
  };
  const BdComparison *comparison = input->comparison;
  g_autoptr (BdGroupChanges) groups =
      bd_group_changes_new (comparison, groupings[input->settings.rows], cancellable, error);

  if (groups == NULL)
    return FALSE;

  for (const BdGroupChange *group = groups->rows; group < groups->rows + groups->n_rows; group++)
    if (is_wanted (input, &group->change) &&
        fabs (bd_change_get_difference (&group->change)) >= comparison->options.threshold)
      bd_change_rows_add (
          rows, bd_change_row_for_group (comparison, groups, (guint32) (group - groups->rows)));

  return TRUE;
}

static void
add_gcs (BdChangeRows *rows, const BdCompareInput *input)
{
  const BdGcChanges *gcs = &input->gcs;

  if (gcs->has_collections && is_wanted (input, &gcs->count))
    bd_change_rows_add (rows, bd_change_row_for_gc_count (gcs));
  if (gcs->has_collections && is_wanted (input, &gcs->pause_ns))
    bd_change_rows_add (rows, bd_change_row_for_gc_pause (gcs));

  /* Bars would set a count against a time. */
  rows->largest = 0;
}

static gpointer
list_rows (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdCompareInput *input = data;
  g_autoptr (BdChangeRows) rows = bd_change_rows_new (input->comparison);

  if (input->settings.rows == BD_COMPARE_FUNCTIONS)
    add_functions (rows, input);
  else if (input->settings.rows == BD_COMPARE_GCS)
    add_gcs (rows, input);
  else if (!add_groups (rows, input, cancellable, error))
    return NULL;

  return g_steal_pointer (&rows);
}

static void
bd_table_comparison_take (BdCompareView *view, gpointer rows)
{
  BdCompareRows kind = bd_compare_view_get_settings (view)->rows;

  bd_change_table_take_rows (BD_TABLE_COMPARISON (view)->table, rows, _ (row_choices[kind].label),
                             BD_SHOW_VERDICT | BD_SHOW_MARGIN | BD_SHOW_PERCENT |
                                 (kind == BD_COMPARE_FUNCTIONS ? BD_SHOW_TOTALS : 0));
}

static void
bd_table_comparison_update (BdCompareView *view, BdComparisonDocumentChanges changes)
{
  BdChangeTable *table = BD_TABLE_COMPARISON (view)->table;

  if (changes & BD_COMPARISON_DOCUMENT_COLORS)
    bd_change_table_set_colors (table, bd_compare_view_get_settings (view)->colors);
  if (changes & BD_COMPARISON_DOCUMENT_SELECTION)
    bd_change_table_select_function (
        table, bd_comparison_document_get_selected (bd_page_get_comparison (BD_PAGE (view))));
}

static void
selected_cb (BdTableComparison *self, const BdChangeRow *row)
{
  g_autofree char *description = bd_change_table_describe (self->table, row);

  bd_compare_view_select (BD_COMPARE_VIEW (self), row != NULL ? row->function : BD_NONE,
                          description);
}

static void
activated_cb (BdCompareView *self, const BdChangeRow *row)
{
  if (row->function != BD_NONE)
    g_object_set (bd_page_get_comparison (BD_PAGE (self)), "compare-view", "stacked", NULL);
}

static void
bd_table_comparison_class_init (BdTableComparisonClass *klass)
{
  BdCompareViewClass *view_class = BD_COMPARE_VIEW_CLASS (klass);

  view_class->job.run = list_rows;
  view_class->job.free_result = (GDestroyNotify) bd_change_rows_free;
  view_class->job_changes = BD_COMPARISON_DOCUMENT_CHOICES | BD_COMPARISON_DOCUMENT_MATCHES;
  view_class->take = bd_table_comparison_take;
  view_class->update = bd_table_comparison_update;
}

static void
bd_table_comparison_init (BdTableComparison *self)
{
  BdCompareView *view = BD_COMPARE_VIEW (self);

  self->table = bd_change_table_new (_ ("Changes"), _ ("No changes of this kind to show"));
  bd_compare_view_set_content (view, GTK_WIDGET (self->table));
  bd_compare_view_add_tool (
      view, bd_create_choice_buttons (_ ("Rows"), FALSE, "win.compare-rows", row_choices));
  bd_compare_view_add_tool (view, bd_create_check (_ ("Hide noise"), "win.compare-hide-noise"));

  g_signal_connect_swapped (self->table, "selected", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (self->table, "activated", G_CALLBACK (activated_cb), self);
}
