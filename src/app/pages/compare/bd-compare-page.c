#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/pages/bd-page.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-tools.h"
#include "app/pages/compare/bd-compare-view.h"
#include "app/pages/compare/bd-side-bar.h"
#include "app/pages/heap/bd-heap-page.h"
#include "app/workspace/bd-search-box.h"
#include "app/workspace/bd-status-line.h"
#include "app/workspace/bd-wrap-layout.h"
#include "base/bd-error.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-heap-graph.h"
#include "report/wording/bd-diagnostic-text.h"
#include "report/wording/bd-outcome-text.h"
#include "widgets/bd-plain-text.h"

#define MAX_SHOWN_WARNINGS 2

G_DECLARE_FINAL_TYPE (BdComparePage, bd_compare_page, BD, COMPARE_PAGE, BdPage)

struct _BdComparePage
{
  BdPage parent_instance;

  BdComparisonDocument *document; /* borrowed from the page */

  /* The groups that the table lists count for the headline, as those of `diff --by` do. */
  BdCompareRows rows;
  BdGroupChanges *groups; /* NULL for other rows, and while they are awaited */
  gboolean awaits_groups;

  AdwBin *before_bin;
  AdwBin *after_bin;
  GtkLabel *headline;
  GtkLabel *total;
  GtkLabel *method;
  GtkWidget *warnings_row;
  GtkLabel *warnings;
  GtkMenuButton *more_button;
  GtkLabel *all_warnings;
  AdwBin *switcher_bin;
  BdCompareTools *tools;
  BdSearchBox *search_box;
  GtkStack *views;
  AdwStatusPage *refusal;
  BdStatusLine *status_line;
};

G_DEFINE_FINAL_TYPE (BdComparePage, bd_compare_page, BD_TYPE_PAGE)

static const BdPageInfo views[] = {
  [BD_COMPARE_TABLE] = { "table", N_ ("Table"), bd_table_comparison_get_type },
  [BD_COMPARE_FLAME] = { "flame", N_ ("Flame Graph"), bd_flame_comparison_get_type },
  [BD_COMPARE_STACKED] = { "stacked", N_ ("Stacked"), bd_stacked_comparison_get_type },
  [BD_COMPARE_CALLS] = { "calls", N_ ("Per Call"), bd_call_comparison_get_type },
  [BD_COMPARE_PATH] = { "path", N_ ("Critical Path"), bd_critical_comparison_get_type },
  [BD_COMPARE_HEAP] = { "heap", N_ ("Heap"), bd_heap_page_get_type,
                        .commands = bd_heap_comparison_commands },
};

static void
hint_cb (BdComparePage *self, const char *text)
{
  bd_status_line_set_hint (self->status_line, text);
  bd_page_set_action_text (BD_PAGE (self), "compare-hint", text);
}

static gboolean
has_focus_in (GtkWidget *widget)
{
  return (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static void
show_view (BdComparePage *self)
{
  const BdPageInfo *info = &views[bd_comparison_document_get_settings (self->document)->view];
  gboolean is_refused = bd_comparison_document_get_error (self->document) != NULL;
  gboolean had_focus = has_focus_in (GTK_WIDGET (self->views));
  GtkWidget *shown = gtk_stack_get_visible_child (self->views);

  if (is_refused ? shown == GTK_WIDGET (self->refusal)
                 : shown == gtk_stack_get_child_by_name (self->views, info->name))
    return;

  hint_cb (self, NULL);
  if (had_focus)
    gtk_root_set_focus (gtk_widget_get_root (shown), NULL);
  if (is_refused)
    gtk_stack_set_visible_child (self->views, GTK_WIDGET (self->refusal));
  else
    bd_page_show (self->views, info, self->document);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
show_warnings (BdComparePage *self, const BdCompareResult *result)
{
  g_auto (GStrv) warnings = result != NULL ? bd_diagnostics_describe (result->warnings) : NULL;
  guint n_warnings = warnings != NULL ? g_strv_length (warnings) : 0;
  g_autoptr (GString) first = g_string_new (NULL);
  g_autofree char *all = warnings != NULL ? g_strjoinv ("\n\n", warnings) : g_strdup ("");
  g_autofree char *count =
      g_strdup_printf (ngettext ("%u warning", "%u warnings", n_warnings), n_warnings);

  for (guint i = 0; i < MIN (n_warnings, MAX_SHOWN_WARNINGS); i++)
    g_string_append_printf (first, "%s%s", i > 0 ? "\n" : "", warnings[i]);

  bd_show_lines (self->warnings, first->str);
  bd_show_lines (self->all_warnings, all);
  gtk_menu_button_set_label (self->more_button, count);
  gtk_widget_set_visible (self->warnings_row, n_warnings > 0);
  bd_page_set_action_text (BD_PAGE (self), "compare-warnings", all);
}

static char *
describe_method (const BdCompareResult *result)
{
  g_autofree char *method = bd_comparison_dup_method (result->comparison);

  if (!bd_comparison_has_gcs (result->comparison))
    return g_steal_pointer (&method);

  g_autofree char *count = bd_change_describe (&result->comparison->gc_count, BD_UNIT_COUNT, NULL);
  g_autofree char *pause = bd_change_describe (&result->comparison->gc_pause_ns, BD_UNIT_NS, NULL);
  g_autofree char *sentence =
      g_strdup_printf (_ ("Garbage collections: %s. Their pauses: %s."), count, pause);

  return g_strconcat (method, "\n", sentence, NULL);
}

static char *
describe_total (const BdOutcome *outcome)
{
  g_autofree char *total = bd_comparison_dup_total (outcome->comparison);
  g_autofree char *limits = bd_outcome_dup_limits (outcome);

  return g_strchomp (g_strjoin (" ", total, limits, NULL));
}

static void
show_outcome (BdComparePage *self)
{
  const BdCompareResult *result = bd_comparison_document_get_result (self->document);
  const GError *error = bd_comparison_document_get_error (self->document);
  g_auto (BdOutcome) outcome = { result != NULL ? result->comparison : NULL, self->groups };

  if (result != NULL)
    bd_outcome_find (&outcome);

  g_autofree char *headline = result != NULL && !self->awaits_groups
                                  ? bd_outcome_dup_headline (&outcome)
                                  : g_strdup (error != NULL ? "" : _ ("Comparing…"));
  g_autofree char *total = result != NULL ? describe_total (&outcome) : g_strdup ("");
  g_autofree char *method = result != NULL ? describe_method (result) : g_strdup ("");
  g_autofree char *summary = g_strchomp (g_strjoin (" ", headline, total, NULL));

  bd_show_lines (self->headline, headline);
  bd_show_lines (self->total, total);
  bd_show_lines (self->method, method);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->headline)), error == NULL);
  show_warnings (self, result);
  bd_page_set_action_text (BD_PAGE (self), "compare-summary",
                           error != NULL ? error->message : summary);

  if (error != NULL)
    {
      g_autofree char *markup = bd_excerpt_markup (error->message);

      adw_status_page_set_description (self->refusal, markup);
    }
}

static void
show_side (BdComparePage *self, AdwBin *bin, BdSideIndex side)
{
  if (has_focus_in (GTK_WIDGET (bin)))
    gtk_widget_grab_focus (GTK_WIDGET (self));

  adw_bin_set_child (bin, bd_comparison_document_is_empty (self->document)
                              ? NULL
                              : bd_side_bar_new (self->document, side));
}

/* Only snapshots have objects, and they have no calls or waits. */
static gboolean
offers_view (BdComparisonDocument *document, BdCompareViewId view)
{
  const GPtrArray *after = bd_comparison_document_get_side (document, BD_AFTER);
  gboolean has_heap =
      after->len > 0 && bd_profile_has_heap (bd_document_get_profile (after->pdata[0]));

  if (view == BD_COMPARE_CALLS || view == BD_COMPARE_PATH)
    return !has_heap;

  return view != BD_COMPARE_HEAP || has_heap;
}

static void
offer_views (BdComparePage *self)
{
  GtkWidget *button = GTK_WIDGET (self->switcher_bin);

  while (!GTK_IS_BUTTON (button))
    button = gtk_widget_get_first_child (button);
  for (BdCompareViewId view = 0; button != NULL; button = gtk_widget_get_next_sibling (button))
    gtk_widget_set_visible (button, offers_view (self->document, view++));
}

/* The Heap view follows single objects, so the verdict on runs does not apply to it. */
static void
show_verdict (BdComparePage *self)
{
  gboolean applies = bd_comparison_document_get_settings (self->document)->view != BD_COMPARE_HEAP;
  GtkLabel *labels[] = { self->headline, self->method };

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    gtk_widget_set_visible (GTK_WIDGET (labels[i]),
                            applies && *gtk_label_get_label (labels[i]) != '\0');
}

typedef struct
{
  BdComparison *comparison;
  BdGrouping grouping;
} GroupsInput;

static void
groups_input_free (gpointer data)
{
  GroupsInput *input = data;

  bd_comparison_unref (input->comparison);
  g_free (input);
}

static gpointer
judge_groups (gpointer data, GCancellable *cancellable, GError **error)
{
  const GroupsInput *input = data;

  return bd_group_changes_new (input->comparison, input->grouping, cancellable, error);
}

/* The table reports a failure, since it asks for the same groups. */
static void
groups_judged_cb (gpointer owner, gpointer groups, const GError *error)
{
  BdComparePage *self = owner;

  self->groups = groups;
  self->awaits_groups = FALSE;
  show_outcome (self);
  show_verdict (self);
}

static const BdJobKind groups_job = {
  .run = judge_groups,
  .done = groups_judged_cb,
  .free_input = groups_input_free,
  .free_result = (GDestroyNotify) bd_group_changes_free,
};

static void
forget_groups (BdComparePage *self)
{
  bd_job_cancel (bd_page_get_job (self, &groups_job));
  g_clear_pointer (&self->groups, bd_group_changes_free);
}

static void
request_groups (BdComparePage *self)
{
  const BdCompareResult *result = bd_comparison_document_get_result (self->document);

  forget_groups (self);
  self->rows = bd_comparison_document_get_settings (self->document)->rows;
  self->awaits_groups =
      result != NULL && self->rows != BD_COMPARE_FUNCTIONS && self->rows != BD_COMPARE_GCS;
  if (!self->awaits_groups)
    return;

  GroupsInput input = { bd_comparison_ref (result->comparison), self->rows - BD_COMPARE_LIBRARIES };

  bd_job_start (bd_page_get_job (self, &groups_job), g_memdup2 (&input, sizeof input));
}

static void
bd_compare_page_update (BdPage *page, guint changes)
{
  BdComparePage *self = BD_COMPARE_PAGE (page);

  if (changes & BD_COMPARISON_DOCUMENT_SIDES)
    {
      show_side (self, self->before_bin, BD_BEFORE);
      show_side (self, self->after_bin, BD_AFTER);
      offer_views (self);
    }
  if ((changes & BD_COMPARISON_DOCUMENT_RESULT) ||
      self->rows != bd_comparison_document_get_settings (self->document)->rows)
    {
      request_groups (self);
      show_outcome (self);
    }
  if (changes & (BD_COMPARISON_DOCUMENT_RESULT | BD_COMPARISON_DOCUMENT_LAYOUT))
    show_view (self);
  show_verdict (self);
}

static gboolean
is_side_busy (AdwBin *bin)
{
  return adw_bin_get_child (bin) != NULL &&
         bd_side_bar_is_busy (BD_SIDE_BAR (adw_bin_get_child (bin)));
}

static gboolean
bd_compare_page_is_busy (BdPage *page)
{
  BdComparePage *self = BD_COMPARE_PAGE (page);

  return bd_comparison_document_is_due (self->document) || is_side_busy (self->before_bin) ||
         is_side_busy (self->after_bin);
}

static BdImage *
bd_compare_page_create_image (BdPage *page, GError **error)
{
  GtkWidget *view = gtk_stack_get_visible_child (BD_COMPARE_PAGE (page)->views);

  if (BD_IS_COMPARE_VIEW (view) && bd_compare_view_is_fresh (BD_COMPARE_VIEW (view)) &&
      BD_PAGE_GET_CLASS (view)->create_image != NULL)
    return BD_PAGE_GET_CLASS (view)->create_image (BD_PAGE (view), error);

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                       _ ("A comparison’s image is its flame graph. Show that first."));
  return NULL;
}

/* The legends hold the theme's colours. */
static void
theme_changed_cb (BdComparePage *self)
{
  bd_base_document_emit_changed (self->document, BD_COMPARISON_DOCUMENT_COLORS);
}

static gboolean
bd_compare_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (gtk_stack_get_visible_child (BD_COMPARE_PAGE (widget)->views));
}

static void
bd_compare_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_compare_page_parent_class)->map (widget);

  bd_comparison_document_set_active (BD_COMPARE_PAGE (widget)->document, TRUE);
}

static void
bd_compare_page_unmap (GtkWidget *widget)
{
  bd_comparison_document_set_active (BD_COMPARE_PAGE (widget)->document, FALSE);

  GTK_WIDGET_CLASS (bd_compare_page_parent_class)->unmap (widget);
}

static void
bd_compare_page_constructed (GObject *object)
{
  BdComparePage *self = BD_COMPARE_PAGE (object);

  G_OBJECT_CLASS (bd_compare_page_parent_class)->constructed (object);

  self->document = bd_page_get_comparison (BD_PAGE (self));
  bd_compare_tools_bind (self->tools, self->document);
  bd_search_box_bind (self->search_box, self->document);
  g_signal_connect_object (self->document, "notify::result", G_CALLBACK (forget_groups), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (theme_changed_cb), self, G_CONNECT_SWAPPED);
}

static void
bd_compare_page_finalize (GObject *object)
{
  g_clear_pointer (&BD_COMPARE_PAGE (object)->groups, bd_group_changes_free);

  G_OBJECT_CLASS (bd_compare_page_parent_class)->finalize (object);
}

static void
bd_compare_page_class_init (BdComparePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = bd_compare_page_constructed;
  G_OBJECT_CLASS (klass)->finalize = bd_compare_page_finalize;
  widget_class->map = bd_compare_page_map;
  widget_class->unmap = bd_compare_page_unmap;
  widget_class->grab_focus = bd_compare_page_grab_focus;
  BD_PAGE_CLASS (klass)->update = bd_compare_page_update;
  BD_PAGE_CLASS (klass)->is_busy = bd_compare_page_is_busy;
  BD_PAGE_CLASS (klass)->create_image = bd_compare_page_create_image;

  g_type_ensure (BD_TYPE_COMPARE_TOOLS);
  g_type_ensure (BD_TYPE_SEARCH_BOX);
  g_type_ensure (BD_TYPE_STATUS_LINE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/pages/compare/bd-compare-page.ui");
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, before_bin);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, after_bin);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, headline);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, total);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, method);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, warnings_row);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, warnings);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, more_button);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, all_warnings);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, switcher_bin);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, tools);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, search_box);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, views);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, refusal);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, status_line);
  gtk_widget_class_bind_template_callback (widget_class, hint_cb);
}

static void
bd_compare_page_init (BdComparePage *self)
{
  BdChoice choices[G_N_ELEMENTS (views) + 1] = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    choices[i] = (BdChoice){ views[i].name, views[i].title };

  gtk_widget_init_template (GTK_WIDGET (self));
  bd_wrap_children (gtk_widget_get_parent (GTK_WIDGET (self->tools)));
  bd_keys_add (self, BD_KEYS_COMPARE);
  adw_bin_set_child (
      self->switcher_bin,
      bd_create_choice_buttons (_ ("Views of the Comparison"), FALSE, "win.compare-view", choices));
}

/* Counts from 1. */
static void
nth_view_cb (gpointer page, GVariant *parameter)
{
  guint index = (guint) g_variant_get_int32 (parameter) - 1;

  if (index < G_N_ELEMENTS (views) && offers_view (bd_page_get_comparison (page), index))
    g_object_set (bd_page_get_comparison (page), "compare-view", views[index].name, NULL);
}

static const BdCommand commands[] = {
  { "compare-nth-view", nth_view_cb, "i" },
  { "compare-summary" },
  { "compare-warnings" },
  { "compare-hint" },
  { NULL },
};

const BdPageInfo bd_compare_page_info = {
  .name = "compare",
  /* Translators: the view that sets two profiles against each other. Keep it short. */
  .title = N_ ("Compare"),
  .get_type = bd_compare_page_get_type,
  .commands = commands,
};
