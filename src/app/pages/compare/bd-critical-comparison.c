/* The Critical Path view: the paths to one objective, by kind, step by step and by blocker. */

#include "config.h"

#include <glib/gi18n.h>

#include "analysis/compare/bd-objective-changes.h"
#include "app/bd-menus.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-view.h"
#include "app/pages/compare/bd-kind-bars.h"
#include "base/bd-error.h"
#include "widgets/bd-plain-text.h"

#define MAX_OBJECTIVES 100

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
  BdTable *kinds;
  BdTable *steps;
  BdTable *blockers;
};

G_DEFINE_FINAL_TYPE (BdCriticalComparison, bd_critical_comparison, BD_TYPE_COMPARE_VIEW)

static gpointer
compare_paths (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdCompareInput *input = data;
  g_autoptr (GPtrArray) objectives = bd_comparison_list_objectives (input->comparison, error);
  guint chosen = 0;

  if (objectives == NULL)
    return NULL;
  if (objectives->len == 0)
    {
      g_set_error_literal (
          error, BD_ERROR, BD_ERROR_BAD_QUERY,
          _ ("No objective is in every run. A critical path leads to a mark, a paint or "
             "the end of an interaction that both sides have."));
      return NULL;
    }

  g_ptr_array_find_with_equal_func (objectives, input->settings.objective, g_str_equal, &chosen);
  return bd_critical_path_comparison_new (input->comparison, objectives->pdata[chosen], error);
}

static void
show_summary (BdCriticalComparison *self, const BdCriticalPathComparison *paths)
{
  const guint32 *n_runs = paths->comparison->judge.facts.n_runs;
  g_autofree char *change = bd_change_describe (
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
bd_critical_comparison_show (BdCompareView *view, gpointer result)
{
  BdCriticalComparison *self = BD_CRITICAL_COMPARISON (view);
  const BdCriticalPathComparison *paths = result;
  g_autoptr (GPtrArray) objectives = bd_comparison_list_objectives (paths->comparison, NULL);
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (BdChangeRows) kinds = bd_change_rows_new (paths->comparison);
  g_autoptr (BdChangeRows) steps = bd_change_rows_new (paths->comparison);
  g_autoptr (BdChangeRows) blockers = bd_change_rows_new (paths->comparison);

  for (guint i = 0; i < MIN (objectives->len, MAX_OBJECTIVES); i++)
    {
      g_autofree char *name = g_utf8_make_valid (objectives->pdata[i], -1);

      bd_menu_append_text (menu, name, "win.compare-objective", g_variant_new_string (name));
    }

  kinds->filter = steps->filter = blockers->filter =
      (BdChangeFilter){ .hides_small = TRUE,
                        .hides_brief = !bd_compare_view_get_settings (view)->shows_brief_steps };
  bd_change_rows_add_kinds (kinds, paths);
  bd_change_rows_sort (kinds);
  bd_change_rows_add_steps (steps, paths);
  bd_change_rows_add_blockers (blockers, paths);

  gtk_menu_button_set_menu_model (self->objective, G_MENU_MODEL (menu));
  show_summary (self, paths);
  bd_kind_bars_set_paths (self->bars, paths);
  bd_change_table_set_rows (self->kinds, kinds, _ ("By kind"), BD_SHOW_VERDICT);
  bd_change_table_set_rows (self->steps, steps, _ ("Steps, in order"), BD_SHOW_VERDICT);
  bd_change_table_set_rows (self->blockers, blockers, _ ("Blockers"), BD_SHOW_VERDICT);
}

static void
selected_cb (BdCompareView *self, BdItem item, BdTable *table)
{
  g_autofree char *text = bd_change_table_describe (table, item);

  bd_page_set_hint (BD_PAGE (self), text);
}

static void
bd_critical_comparison_class_init (BdCriticalComparisonClass *klass)
{
  BdCompareViewClass *view_class = BD_COMPARE_VIEW_CLASS (klass);

  view_class->job.run = compare_paths;
  view_class->job.free_result = (GDestroyNotify) bd_critical_path_comparison_free;
  view_class->show = bd_critical_comparison_show;
}

static BdTable *
create_table (BdCriticalComparison *self, const char *label, const char *empty_text)
{
  BdTable *table = bd_compare_view_create_table (self, label, empty_text);

  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (selected_cb), self);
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
