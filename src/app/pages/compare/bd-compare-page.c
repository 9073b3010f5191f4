#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-state-action.h"
#include "app/pages/bd-page.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-tools.h"
#include "app/pages/compare/bd-compare-view.h"
#include "app/pages/compare/bd-side-bar.h"
#include "app/workspace/bd-search-box.h"
#include "app/workspace/bd-wrap-layout.h"
#include "profile/bd-excerpt.h"
#include "report/wording/bd-comparison-text.h"
#include "report/wording/bd-diagnostic-text.h"
#include "widgets/bd-plain-text.h"

#define MAX_SHOWN_WARNINGS 2

G_DECLARE_FINAL_TYPE (BdComparePage, bd_compare_page, BD, COMPARE_PAGE, BdPage)

struct _BdComparePage
{
  BdPage parent_instance;

  BdComparisonDocument *pairing;

  AdwBin *before_bin;
  AdwBin *after_bin;
  GtkLabel *headline;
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
};

G_DEFINE_FINAL_TYPE (BdComparePage, bd_compare_page, BD_TYPE_PAGE)

static const BdChoice view_choices[] = {
  [BD_COMPARE_TABLE] = { "table", N_ ("Table") },
  [BD_COMPARE_FLAME] = { "flame", N_ ("Flame Graph") },
  [BD_COMPARE_STACKED] = { "stacked", N_ ("Stacked") },
  [BD_COMPARE_CALLS] = { "calls", N_ ("Per Call") },
  [BD_COMPARE_PATH] = { "path", N_ ("Critical Path") },
  { NULL },
};

static GType (*const view_types[]) (void) = {
  [BD_COMPARE_TABLE] = bd_table_comparison_get_type,
  [BD_COMPARE_FLAME] = bd_flame_comparison_get_type,
  [BD_COMPARE_STACKED] = bd_stacked_comparison_get_type,
  [BD_COMPARE_CALLS] = bd_call_comparison_get_type,
  [BD_COMPARE_PATH] = bd_critical_comparison_get_type,
};

static void
hint_cb (BdComparePage *self, const char *text)
{
  bd_page_set_hint (BD_PAGE (self), text);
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
  BdCompareViewId id = bd_comparison_document_get_settings (self->pairing)->view;
  GtkWidget *view = gtk_stack_get_child_by_name (self->views, view_choices[id].target);
  gboolean had_focus = has_focus_in (GTK_WIDGET (self->views));

  if (bd_comparison_document_get_error (self->pairing) != NULL)
    view = GTK_WIDGET (self->refusal);
  else if (view == NULL)
    {
      view = GTK_WIDGET (bd_compare_view_new (view_types[id](), self->pairing));
      g_signal_connect_object (view, "hint", G_CALLBACK (hint_cb), self, G_CONNECT_SWAPPED);
      gtk_stack_add_named (self->views, view, view_choices[id].target);
    }

  if (view == gtk_stack_get_visible_child (self->views))
    return;

  hint_cb (self, NULL);
  if (had_focus)
    gtk_root_set_focus (gtk_widget_get_root (view), NULL);
  gtk_stack_set_visible_child (self->views, view);
  if (had_focus)
    gtk_widget_grab_focus (view);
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
  const BdGcChanges *collections = &result->gcs;
  g_autofree char *method = bd_comparison_dup_method (result->comparison);

  if (!collections->has_collections)
    return g_steal_pointer (&method);

  g_autofree char *count = bd_describe_change (&collections->count, BD_UNIT_COUNT, NULL);
  g_autofree char *pause = bd_describe_change (&collections->pause_ns, BD_UNIT_NS, NULL);
  g_autofree char *sentence =
      g_strdup_printf (_ ("Garbage collections: %s. Their pauses: %s."), count, pause);

  return g_strconcat (method, "\n", sentence, NULL);
}

static void
show_outcome (BdComparePage *self)
{
  const BdCompareResult *result = bd_comparison_document_get_result (self->pairing);
  const GError *error = bd_comparison_document_get_error (self->pairing);
  g_autofree char *method = result != NULL ? describe_method (result) : g_strdup ("");
  g_autofree char *headline = result != NULL ? bd_comparison_dup_headline (result->comparison)
                                             : g_strdup (error != NULL ? "" : _ ("Comparing…"));

  bd_show_lines (self->headline, headline);
  bd_show_lines (self->method, method);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->headline)), error == NULL);
  show_warnings (self, result);
  bd_page_set_action_text (BD_PAGE (self), "compare-summary",
                           error != NULL ? error->message : headline);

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

  adw_bin_set_child (bin, bd_comparison_document_is_empty (self->pairing)
                              ? NULL
                              : bd_side_bar_new (self->pairing, side));
}

static void
pairing_changed_cb (BdComparePage *self, BdComparisonDocumentChanges changes)
{
  if (changes & BD_COMPARISON_DOCUMENT_SIDES)
    {
      show_side (self, self->before_bin, BD_BEFORE);
      show_side (self, self->after_bin, BD_AFTER);
    }
  if (changes & BD_COMPARISON_DOCUMENT_RESULT)
    show_outcome (self);
  if (changes & (BD_COMPARISON_DOCUMENT_RESULT | BD_COMPARISON_DOCUMENT_LAYOUT))
    show_view (self);
}

static void
bd_compare_page_update (BdPage *page, BdChanges changes)
{
  BdComparePage *self = BD_COMPARE_PAGE (page);

  /* The page had no window to publish to while it was built. */
  if (changes & BD_CHANGED_PROFILE)
    show_outcome (self);

  bd_comparison_document_set_search (self->pairing,
                                     bd_document_get_query (bd_page_get_document (page))->search);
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

  return bd_job_group_is_busy (bd_comparison_document_get_jobs (self->pairing)) ||
         bd_comparison_document_is_due (self->pairing) || is_side_busy (self->before_bin) ||
         is_side_busy (self->after_bin);
}

static void
bd_compare_page_focus_search (BdPage *page)
{
  bd_search_box_focus (BD_COMPARE_PAGE (page)->search_box);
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

  bd_comparison_document_set_active (BD_COMPARE_PAGE (widget)->pairing, TRUE);
}

static void
bd_compare_page_unmap (GtkWidget *widget)
{
  bd_comparison_document_set_active (BD_COMPARE_PAGE (widget)->pairing, FALSE);

  GTK_WIDGET_CLASS (bd_compare_page_parent_class)->unmap (widget);
}

static void
bd_compare_page_constructed (GObject *object)
{
  BdComparePage *self = BD_COMPARE_PAGE (object);
  BdDocument *document = bd_page_get_document (BD_PAGE (self));

  G_OBJECT_CLASS (bd_compare_page_parent_class)->constructed (object);

  self->pairing = g_object_ref (bd_comparison_document_from_document (document));
  bd_compare_tools_bind (self->tools, self->pairing);
  bd_search_box_bind (self->search_box, document);
  bd_search_box_set_counts_functions (self->search_box, FALSE);
  g_signal_connect_swapped (self->pairing, "changed", G_CALLBACK (pairing_changed_cb), self);
  pairing_changed_cb (self, BD_COMPARISON_DOCUMENT_ALL);
}

static void
bd_compare_page_dispose (GObject *object)
{
  g_signal_handlers_disconnect_by_data (BD_COMPARE_PAGE (object)->pairing, object);

  G_OBJECT_CLASS (bd_compare_page_parent_class)->dispose (object);
}

static void
bd_compare_page_finalize (GObject *object)
{
  g_object_unref (BD_COMPARE_PAGE (object)->pairing);

  G_OBJECT_CLASS (bd_compare_page_parent_class)->finalize (object);
}

static void
bd_compare_page_class_init (BdComparePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = bd_compare_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = bd_compare_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = bd_compare_page_finalize;
  widget_class->map = bd_compare_page_map;
  widget_class->unmap = bd_compare_page_unmap;
  widget_class->grab_focus = bd_compare_page_grab_focus;
  BD_PAGE_CLASS (klass)->update = bd_compare_page_update;
  BD_PAGE_CLASS (klass)->is_busy = bd_compare_page_is_busy;
  BD_PAGE_CLASS (klass)->focus_search = bd_compare_page_focus_search;

  g_type_ensure (BD_TYPE_COMPARE_TOOLS);
  g_type_ensure (BD_TYPE_SEARCH_BOX);
  g_type_ensure (BD_TYPE_WRAP_LAYOUT);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/pages/compare/bd-compare-page.ui");
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, before_bin);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, after_bin);
  gtk_widget_class_bind_template_child (widget_class, BdComparePage, headline);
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

  for (guint i = 0; view_choices[i].target != NULL; i++)
    gtk_widget_class_add_binding_action (widget_class, GDK_KEY_1 + i, GDK_CONTROL_MASK,
                                         "win.compare-view", "s", view_choices[i].target);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_slash, 0, "win.find", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_x, 0, "win.swap-sides", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_n, 0, "win.compare-normalize", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_t, 0, "win.compare-timelines", NULL);
}

static void
bd_compare_page_init (BdComparePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_bin_set_child (self->switcher_bin,
                     bd_create_choice_buttons (_ ("Views of the Comparison"), FALSE,
                                               "win.compare-view", view_choices));
}

static gboolean
is_available (BdDocument *document)
{
  return bd_comparison_document_from_document (document) != NULL;
}

static const GActionEntry actions[] = {
  BD_STATE_ACTION ("compare-summary", "''"),
  BD_STATE_ACTION ("compare-warnings", "''"),
  BD_STATE_ACTION ("compare-hint", "''"),
};

const BdPageInfo bd_compare_page_info = {
  .name = "compare",
  /* Translators: the view that sets two profiles against each other. Keep it short. */
  .title = N_ ("Compare"),
  .get_type = bd_compare_page_get_type,
  .has_own_matches = TRUE,
  .stands_alone = TRUE,
  .is_available = is_available,
  .actions = actions,
  .n_actions = G_N_ELEMENTS (actions),
};
