/* The Critical Path view: the paths to one objective, by kind, step by step and by blocker. */

#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/compare/bd-critical-path-comparison.h"
#include "app/bd-menus.h"
#include "app/pages/compare/bd-change-table.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-view.h"
#include "app/pages/compare/bd-kind-bars.h"
#include "base/bd-error.h"
#include "report/wording/bd-comparison-text.h"
#include "widgets/bd-plain-text.h"

#define MAX_OBJECTIVES 100

/* Steps and blockers below this share of the longer path are left out, unless all are asked for. */
#define MIN_PATH_SHARE 0.005

G_DECLARE_FINAL_TYPE (BdCriticalComparison,
                      bd_critical_comparison,
                      BD,
                      CRITICAL_COMPARISON,
                      BdCompareView)

struct _BdCriticalComparison
{
  BdCompareView parent_instance;

  GtkMenuButton *objective;
  GtkLabel *summary;
  BdKindBars *bars;
  BdChangeTable *kinds;
  BdChangeTable *steps;
  BdChangeTable *blockers;
};

G_DEFINE_FINAL_TYPE (BdCriticalComparison, bd_critical_comparison, BD_TYPE_COMPARE_VIEW)

typedef struct
{
  GPtrArray *objectives; /* names, borrowed from the profiles */
  BdCriticalPathComparison *paths;
  BdChangeRows *kinds;
  BdChangeRows *steps;
  BdChangeRows *blockers;
} Report;

static void
report_free (Report *self)
{
  g_clear_pointer (&self->objectives, g_ptr_array_unref);
  g_clear_pointer (&self->paths, bd_critical_path_comparison_free);
  g_clear_pointer (&self->kinds, bd_change_rows_free);
  g_clear_pointer (&self->steps, bd_change_rows_free);
  g_clear_pointer (&self->blockers, bd_change_rows_free);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Report, report_free)

/* Counts @run for each name that all @n_earlier runs had too. Appends to @common, if not NULL. */
static void
count_objectives (const BdRun *run,
                  const BdCausalGraph *graph,
                  guint n_earlier,
                  GHashTable *counts,
                  GPtrArray *common)
{
  static const BdObjectiveKind kinds[] = { BD_OBJECTIVE_MARK, BD_OBJECTIVE_INTERACTION,
                                           BD_OBJECTIVE_MILESTONE, BD_OBJECTIVE_LONG_TASK,
                                           BD_OBJECTIVE_LONG_FRAME };

  /* The last of a kind is the likeliest goal. */
  for (guint k = 0; k < G_N_ELEMENTS (kinds); k++)
    for (guint32 i = graph->n_objectives; i-- > 0;)
      {
        const BdObjective *objective = &graph->objectives[i];
        gpointer name = bd_unconst (bd_causal_graph_get_name (graph, objective->name));

        if (objective->kind != kinds[k] || objective->time_ns < run->query->range.start_ns ||
            objective->time_ns > run->query->range.end_ns ||
            GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) != n_earlier)
          continue;

        g_hash_table_insert (counts, name, GUINT_TO_POINTER (n_earlier + 1));
        if (common != NULL)
          g_ptr_array_add (common, name);
      }
}

static GPtrArray *
list_objectives (const BdCompareLedger *ledger, GError **error)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) common = g_ptr_array_new ();

  for (guint32 i = 0; i < ledger->n_runs; i++)
    {
      const BdCausalGraph *graph = bd_causal_graph_get (ledger->runs[i].run->profile, error);

      if (graph == NULL)
        return NULL;
      count_objectives (ledger->runs[i].run, graph, i, counts,
                        i + 1 == ledger->n_runs ? common : NULL);
    }

  if (common->len > 0)
    return g_steal_pointer (&common);

  g_set_error_literal (
      error, BD_ERROR, BD_ERROR_BAD_QUERY,
      _ ("No objective is in every run. A critical path leads to a mark, a paint or "
         "the end of an interaction that both sides have."));
  return NULL;
}

static BdChangeRows *
list_kinds (const BdCriticalPathComparison *paths)
{
  BdChangeRows *rows = bd_change_rows_new (paths->comparison);

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (paths->by_kind_ns[kind].before != 0 || paths->by_kind_ns[kind].after != 0)
      bd_change_rows_add (rows, bd_change_row_for_kind (paths, kind));

  bd_change_rows_sort (rows);
  return rows;
}

static void
add_stretch (BdChangeRows *rows, double least_ns, BdChangeRow row)
{
  if (MAX (row.change.before, row.change.after) >= least_ns)
    bd_change_rows_add (rows, row);
}

static BdChangeRows *
list_steps (const BdCriticalPathComparison *paths, double least_ns)
{
  BdChangeRows *rows = bd_change_rows_new (paths->comparison);

  for (guint32 i = 0; i < paths->steps.len; i++)
    add_stretch (rows, least_ns, bd_change_row_for_step (&paths->steps.items[i]));

  return rows;
}

static BdChangeRows *
list_blockers (const BdCriticalPathComparison *paths, double least_ns)
{
  BdChangeRows *rows = bd_change_rows_new (paths->comparison);

  for (guint32 i = 0; i < paths->blockers.len; i++)
    add_stretch (rows, least_ns, bd_change_row_for_blocker (&paths->blockers.items[i]));

  return rows;
}

static gpointer
compare_paths (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdCompareInput *input = data;
  g_autoptr (Report) report = g_new0 (Report, 1);
  guint chosen = 0;

  report->objectives = list_objectives (input->comparison->ledger, error);
  if (report->objectives == NULL)
    return NULL;

  g_ptr_array_find_with_equal_func (report->objectives, input->settings.objective, g_str_equal,
                                    &chosen);
  report->paths =
      bd_critical_path_comparison_new (input->comparison, report->objectives->pdata[chosen], error);
  if (report->paths == NULL)
    return NULL;

  const BdChange *total = &report->paths->total_ns;
  double least_ns =
      input->settings.shows_brief_steps ? 0 : MIN_PATH_SHARE * MAX (total->before, total->after);

  report->kinds = list_kinds (report->paths);
  report->steps = list_steps (report->paths, least_ns);
  report->blockers = list_blockers (report->paths, least_ns);
  return g_steal_pointer (&report);
}

static void
show_summary (BdCriticalComparison *self, const BdCriticalPathComparison *paths)
{
  const guint32 *n_runs = paths->comparison->judge.n_runs;
  g_autofree char *change = bd_describe_change (
      &paths->total_ns, BD_UNIT_NS, bd_verdict_get_title (paths->total_ns.verdict, BD_UNIT_NS));
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("Path to “%s”: %s."), paths->objective, change);
  if (n_runs[BD_BEFORE] + n_runs[BD_AFTER] > BD_N_SIDES)
    g_string_append_printf (text, " %s", _ ("The bars and steps are of each side’s median run."));
  if (paths->n_incomplete > 0)
    g_string_append_printf (
        g_string_append_c (text, ' '),
        ngettext ("%u path has no known origin, so its times are lower bounds.",
                  "%u paths have no known origin, so their times are lower bounds.",
                  paths->n_incomplete),
        paths->n_incomplete);

  bd_show_lines (self->summary, text->str);
}

static void
bd_critical_comparison_take (BdCompareView *view, gpointer result)
{
  BdCriticalComparison *self = BD_CRITICAL_COMPARISON (view);
  g_autoptr (Report) report = result;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < MIN (report->objectives->len, MAX_OBJECTIVES); i++)
    {
      g_autofree char *name = g_utf8_make_valid (report->objectives->pdata[i], -1);

      bd_menu_append_text (menu, name, "win.compare-objective", g_variant_new_string (name));
    }

  gtk_menu_button_set_menu_model (self->objective, G_MENU_MODEL (menu));
  show_summary (self, report->paths);
  bd_kind_bars_set_times (self->bars, report->paths->paths[BD_BEFORE]->by_kind_ns,
                          report->paths->paths[BD_AFTER]->by_kind_ns);
  bd_change_table_take_rows (self->kinds, g_steal_pointer (&report->kinds), _ ("By kind"),
                             BD_SHOW_VERDICT | BD_SHOW_MARGIN);
  bd_change_table_take_rows (self->steps, g_steal_pointer (&report->steps), _ ("Steps, in order"),
                             BD_SHOW_VERDICT);
  bd_change_table_take_rows (self->blockers, g_steal_pointer (&report->blockers), _ ("Blockers"),
                             BD_SHOW_VERDICT);
}

static void
bd_critical_comparison_update (BdCompareView *view, BdComparisonDocumentChanges changes)
{
  BdCriticalComparison *self = BD_CRITICAL_COMPARISON (view);
  BdChangeTable *tables[] = { self->kinds, self->steps, self->blockers };

  for (guint i = 0; i < G_N_ELEMENTS (tables) && (changes & BD_COMPARISON_DOCUMENT_COLORS); i++)
    bd_change_table_set_colors (tables[i], bd_compare_view_get_settings (view)->colors);
}

static void
selected_cb (BdCompareView *self, const BdChangeRow *row, BdChangeTable *table)
{
  g_autofree char *text = bd_change_table_describe (table, row);

  bd_page_set_hint (BD_PAGE (self), text);
}

static void
bd_critical_comparison_class_init (BdCriticalComparisonClass *klass)
{
  BdCompareViewClass *view_class = BD_COMPARE_VIEW_CLASS (klass);

  view_class->job.run = compare_paths;
  view_class->job.free_result = (GDestroyNotify) report_free;
  view_class->job_changes = BD_COMPARISON_DOCUMENT_CHOICES;
  view_class->take = bd_critical_comparison_take;
  view_class->update = bd_critical_comparison_update;
}

static BdChangeTable *
create_table (BdCriticalComparison *self, const char *label, const char *empty_text)
{
  BdChangeTable *table = bd_change_table_new (label, empty_text);

  g_signal_connect_swapped (table, "selected", G_CALLBACK (selected_cb), self);
  return table;
}

static void
bd_critical_comparison_init (BdCriticalComparison *self)
{
  BdCompareView *view = BD_COMPARE_VIEW (self);
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->objective = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Objective"), NULL);
  self->summary = g_object_new (GTK_TYPE_LABEL, "xalign", 0.f, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_WORD_CHAR, NULL);
  self->bars = g_object_new (BD_TYPE_KIND_BARS, NULL);
  self->kinds = create_table (self, _ ("Change by kind"), _ ("The paths are empty"));
  self->blockers = create_table (self, _ ("Blockers"), _ ("Nothing was in the way"));
  self->steps = create_table (self, _ ("Steps"), _ ("The paths are empty"));

  GtkWidget *tables =
      g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 12, "vexpand", TRUE, NULL);

  gtk_box_append (GTK_BOX (tables),
                  bd_create_halves (GTK_WIDGET (self->kinds), GTK_WIDGET (self->blockers)));
  gtk_box_append (GTK_BOX (tables), GTK_WIDGET (self->steps));
  gtk_widget_add_css_class (GTK_WIDGET (self->summary), "compare-note");
  gtk_widget_add_css_class (GTK_WIDGET (self->summary), "compare-heading");
  gtk_box_append (content, GTK_WIDGET (self->summary));
  gtk_box_append (content, GTK_WIDGET (self->bars));
  gtk_box_append (content, tables);
  bd_compare_view_add_tool (view, GTK_WIDGET (self->objective));
  bd_compare_view_add_tool (view,
                            /* xgettext:no-c-format */
                            bd_create_check (_ ("Show steps and blockers under 0.5% of the path"),
                                             "win.compare-brief-steps"));
  bd_compare_view_set_content (view, GTK_WIDGET (content));
}
