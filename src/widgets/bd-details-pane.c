#include "config.h"

#include "widgets/bd-details-pane.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-function-summary.h"
#include "analysis/calls/bd-function-table.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"
#include "session/bd-job.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-plain-text.h"

#define N_LISTED 5
#define MIN_WIDTH 220

/* What the pane is asked to show, and what the worker finds out about it. */
typedef struct
{
  BdBreakdown *breakdown;
  BdFunctionIndex function; /* BD_NONE for the overview */
  gboolean has_node;
  gboolean inverted;
  BdCost node_cost;

  BdFunctionTable *table;
  BdFunctionSummary *summary;
  BdBreakdown *samples; /* NULL unless the metric weighs samples */
  BdCost sample_counts; /* of the function */
} Subject;

struct _BdDetailsPane
{
  AdwBin parent_instance;

  GtkWidget *scroller;
  GtkWidget *own; /* shown unless there is a custom child */
  GtkWidget *custom;
  BdJob *job;
  Subject asked; /* without the worker's results */
};

G_DEFINE_FINAL_TYPE (BdDetailsPane, bd_details_pane, ADW_TYPE_BIN)

static void
subject_free (gpointer data)
{
  Subject *self = data;

  g_clear_pointer (&self->table, bd_function_table_free);
  g_clear_pointer (&self->summary, bd_function_summary_free);
  g_clear_pointer (&self->samples, bd_breakdown_unref);
  bd_breakdown_unref (self->breakdown);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Subject, subject_free)

/* @self has none of the worker's results yet. */
static Subject *
subject_copy (const Subject *self)
{
  bd_breakdown_ref (self->breakdown);
  return g_memdup2 (self, sizeof *self);
}

static gboolean
subject_equal (const Subject *self, const Subject *other)
{
  return self->breakdown == other->breakdown && self->function == other->function &&
         self->has_node == other->has_node && self->inverted == other->inverted &&
         self->node_cost.self == other->node_cost.self &&
         self->node_cost.total == other->node_cost.total;
}

static BdCell
get_cost_cell (const BdBreakdown *breakdown, double cost)
{
  return bd_cell_metric_cost (breakdown->profile, breakdown->metric, cost, breakdown->share_base);
}

static void
row_clicked_cb (GtkWidget *button, BdDetailsPane *self)
{
  g_signal_emit_by_name (self, "function-activated",
                         GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "function")));
}

static void
add_function_row (BdDetailsPane *self, GtkBox *box, const BdBreakdown *breakdown, BdNeighbor row)
{
  BdCell name = bd_cell_function (breakdown->profile, row.function, row.category);
  BdCell cost = get_cost_cell (breakdown, row.weight);
  GtkWidget *button = bd_details_add_row (box, &name, &cost);

  g_object_set_data (G_OBJECT (button), "function", GUINT_TO_POINTER (row.function));
  g_signal_connect (button, "clicked", G_CALLBACK (row_clicked_cb), self);
}

static void
add_overview (BdDetailsPane *self, GtkBox *box, const Subject *subject)
{
  const BdBreakdown *breakdown = subject->breakdown;
  const BdProfile *profile = breakdown->profile;
  g_autofree char *note = bd_metric_describe_note (profile, breakdown->metric);
  g_autofree char *total = bd_wording_amount (profile, breakdown->metric, breakdown->total);
  g_autofree char *amount =
      bd_label_with_samples (total, subject->samples != NULL ? subject->samples->total : 0);
  /* Translators: %s is an amount, such as "1,204 samples" or "738 ms". */
  g_autofree char *scope =
      bd_breakdown_is_signed (breakdown)
          ? bd_label_share_base (profile, breakdown->metric, breakdown->share_base)
          : g_strdup_printf (_ ("Out of %s."), amount);

  bd_details_add_title (box, _ ("Largest Self Costs"));
  bd_details_add_note (box, subject->table->n_rows > 0
                                ? scope
                                : _ ("Nothing was recorded for these threads in this time range."));
  gtk_widget_set_margin_bottom (gtk_widget_get_last_child (GTK_WIDGET (box)), 8);

  for (guint32 i = 0; i < MIN (subject->table->n_rows, N_LISTED); i++)
    {
      const BdFunctionRow *row = &subject->table->rows[i];

      if (row->cost.self != 0)
        add_function_row (self, box, breakdown,
                          (BdNeighbor){ row->function, row->category, row->cost.self });
    }

  if (*note != '\0')
    {
      bd_details_add_heading (box, _ ("About These Numbers"));
      bd_details_add_note (box, note);
    }

  if (profile->warnings[0] != NULL)
    bd_details_add_heading (box, _ ("Warnings"));
  bd_details_add_warnings (box, profile->warnings);
}

static void
add_identity (GtkBox *box, const BdProfile *profile, const Subject *subject)
{
  const BdFunction *function = &profile->functions[subject->function];
  const BdFunctionSummary *summary = subject->summary;
  g_autoptr (GString) place = g_string_new (bd_profile_get_string (profile, function->file));
  g_autoptr (GString) tiers = g_string_new (NULL);

  if (place->len > 0 && function->line > 0)
    g_string_append_printf (place, ":%u", function->line);
  if (place->len > 0 && function->line > 0 && function->column > 0)
    g_string_append_printf (place, ":%u", function->column);
  for (guint32 i = 0; i < summary->tiers.len; i++)
    g_string_append_printf (tiers, "%s%s", i > 0 ? ", " : "",
                            bd_profile_get_string (profile, summary->tiers.items[i]));

  bd_details_add_title (box, bd_profile_get_function_name (profile, subject->function));
  bd_details_add_field (box, _ ("Library"),
                        bd_profile_get_function_library (profile, subject->function));
  bd_details_add_field (box, _ ("File"), place->str);
  if (summary->category != 0)
    bd_details_add_field (
        box, _ ("Category"),
        bd_profile_get_string (profile, profile->categories[summary->category].name));
  bd_details_add_field (box, ngettext ("JIT tier", "JIT tiers", summary->tiers.len), tiers->str);

  if (function->file != 0)
    gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show Source"), "action-name",
                                       "win.show-source", "halign", GTK_ALIGN_START, "margin-top",
                                       6, NULL));

  if (function->flags & BD_FUNCTION_UNRESOLVED)
    bd_details_add_warning (box, _ ("The name is only an address, because symbols are missing."));
  if (function->flags & BD_FUNCTION_STAND_IN)
    bd_details_add_note (box, _ ("This stands for stacks in which every frame is hidden."));
}

static void
add_costs (GtkBox *box, const BdBreakdown *breakdown, const char *heading, BdCost cost)
{
  BdCell total = get_cost_cell (breakdown, cost.total);
  BdCell own = get_cost_cell (breakdown, cost.self);

  if (heading != NULL)
    bd_details_add_heading (box, heading);
  bd_details_add_figure (box, _ ("Total"), &total);
  bd_details_add_figure (box, _ ("Self"), &own);
  if (heading != NULL)
    gtk_widget_set_margin_top (gtk_widget_get_last_child (GTK_WIDGET (box)), 2);
}

static void
add_sample_counts (GtkBox *box, BdCost counts)
{
  g_autofree char *total = bd_format_value (counts.total, BD_UNIT_COUNT);
  g_autofree char *own = bd_format_value (counts.self, BD_UNIT_COUNT);
  /* Translators: how many samples stand behind a function's two costs. */
  g_autofree char *text = g_strdup_printf (_ ("Samples: %s total, %s self"), total, own);

  bd_details_add_note (box, text);
}

static void
add_neighbors (BdDetailsPane *self,
               GtkBox *box,
               const BdBreakdown *breakdown,
               const char *heading,
               const BdNeighborColumn *neighbors)
{
  if (neighbors->len > 0)
    bd_details_add_heading (box, heading);

  for (guint32 i = 0; i < MIN (neighbors->len, N_LISTED); i++)
    add_function_row (self, box, breakdown, neighbors->items[i]);

  if (neighbors->len > N_LISTED)
    {
      guint32 n_more = neighbors->len - N_LISTED;
      g_autofree char *count = bd_format_value (n_more, BD_UNIT_COUNT);
      /* Translators: ends a list of functions; %s is a number. */
      g_autofree char *text =
          g_strdup_printf (ngettext ("and %s more", "and %s more", n_more), count);

      bd_details_add_note (box, text);
    }
}

static void
add_function (BdDetailsPane *self, GtkBox *box, const Subject *subject)
{
  const BdBreakdown *breakdown = subject->breakdown;
  const BdFunctionSummary *summary = subject->summary;
  gboolean node_differs = subject->has_node && (subject->node_cost.total != summary->cost.total ||
                                                subject->node_cost.self != summary->cost.self);

  add_identity (box, breakdown->profile, subject);
  if (node_differs)
    add_costs (box, breakdown, subject->inverted ? _ ("On This Inverted Path") : _ ("On This Path"),
               subject->node_cost);
  add_costs (box, breakdown, node_differs ? _ ("Over All Calls") : NULL, summary->cost);
  if (subject->samples != NULL)
    add_sample_counts (box, subject->sample_counts);
  add_neighbors (self, box, breakdown, _ ("Callers"), &summary->callers);
  add_neighbors (self, box, breakdown, _ ("Callees"), &summary->callees);
}

static void
update_child (BdDetailsPane *self)
{
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (self->scroller);
  GtkViewport *viewport = GTK_VIEWPORT (gtk_scrolled_window_get_child (scroller));
  GtkWidget *child = self->custom != NULL ? self->custom : self->own;

  if (child == gtk_viewport_get_child (viewport))
    return;

  /* Someone who walks the callers by keyboard must not be thrown out of the pane. */
  if (gtk_widget_get_state_flags (GTK_WIDGET (viewport)) & GTK_STATE_FLAG_FOCUS_WITHIN)
    gtk_widget_grab_focus (self->scroller);

  gtk_viewport_set_child (viewport, child);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (scroller), 0);
}

static void
set_child (BdDetailsPane *self, GtkWidget **slot, GtkWidget *child)
{
  g_autoptr (GtkWidget) old = *slot;

  *slot = child != NULL ? g_object_ref_sink (child) : NULL;
  update_child (self);
}

static gboolean
count_samples (Subject *self, GError **error)
{
  if (!bd_breakdown_count_samples (self->breakdown, &self->samples, error))
    return FALSE;
  if (self->samples == NULL || self->function == BD_NONE)
    return TRUE;

  g_autoptr (BdFunctionSummary) summary =
      bd_function_summary_new (self->samples, self->function, error);

  if (summary != NULL)
    self->sample_counts = summary->cost;
  return summary != NULL;
}

static gpointer
work (gpointer asked, GCancellable *cancellable, GError **error)
{
  g_autoptr (Subject) subject = subject_copy (asked);

  if (subject->function == BD_NONE)
    subject->table = bd_function_table_new (subject->breakdown, BD_SORT_BY_SELF, error);
  else
    subject->summary = bd_function_summary_new (subject->breakdown, subject->function, error);

  if ((subject->table == NULL && subject->summary == NULL) || !count_samples (subject, error))
    return NULL;

  return g_steal_pointer (&subject);
}

static void
work_done_cb (gpointer self, gpointer result, const GError *error)
{
  g_autoptr (Subject) subject = result;
  GtkBox *box = bd_details_new ();

  if (error != NULL)
    bd_details_add_warning (box, error->message);
  else if (subject->function == BD_NONE)
    add_overview (self, box, subject);
  else
    add_function (self, box, subject);

  set_child (self, &BD_DETAILS_PANE (self)->own, GTK_WIDGET (box));
}

static const BdJobKind details_job = { work, work_done_cb, subject_free, subject_free };

void
bd_details_pane_show (BdDetailsPane *self,
                      const BdCallTree *tree,
                      BdNodeIndex node,
                      BdFunctionIndex function)
{
  Subject subject = { bd_unconst (bd_call_tree_get_breakdown (tree)), function };
  g_autoptr (BdBreakdown) old = self->asked.breakdown;

  /* An inverted tree's top row is the function itself, and no path. */
  if (node != BD_NONE)
    {
      const BdCallNode *row = bd_call_tree_get_node (tree, node);

      subject.inverted = bd_call_tree_is_inverted (tree);
      subject.has_node = !subject.inverted || row->parent != BD_NODE_ROOT;
      subject.node_cost = row->cost;
    }

  bd_breakdown_ref (subject.breakdown);
  if (subject_equal (&subject, &self->asked))
    return;

  /* The old rows stay until the new ones are ready, unless they name another profile's functions.
   */
  if (old != NULL && old->profile != subject.breakdown->profile)
    set_child (self, &self->own, NULL);

  self->asked = subject;
  bd_job_start (self->job, subject_copy (&subject));
}

void
bd_details_pane_set_custom (BdDetailsPane *self, GtkWidget *child)
{
  set_child (self, &self->custom, child);
}

gboolean
bd_details_pane_is_busy (BdDetailsPane *self)
{
  return bd_job_is_running (self->job);
}

static void
bd_details_pane_dispose (GObject *object)
{
  BdDetailsPane *self = BD_DETAILS_PANE (object);

  g_clear_pointer (&self->job, bd_job_free);
  g_clear_pointer (&self->asked.breakdown, bd_breakdown_unref);
  g_clear_object (&self->own);
  g_clear_object (&self->custom);

  G_OBJECT_CLASS (bd_details_pane_parent_class)->dispose (object);
}

static void
bd_details_pane_class_init (BdDetailsPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_details_pane_dispose;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);

  g_signal_new ("function-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
bd_details_pane_init (BdDetailsPane *self)
{
  GtkWidget *viewport = g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, NULL);

  self->job = bd_job_new (&details_job, NULL, self);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                 "width-request", MIN_WIDTH, "child", viewport, NULL);
  adw_bin_set_child (ADW_BIN (self), self->scroller);
  gtk_widget_set_hexpand (GTK_WIDGET (self), FALSE);
  bd_speak_name (self, _ ("Details"));
}
