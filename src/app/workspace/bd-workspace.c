#include "config.h"

#include "app/workspace/bd-workspace.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/bd-messages.h"
#include "app/bd-settings.h"
#include "app/workspace/bd-minified-bar.h"
#include "app/workspace/bd-query-bar.h"
#include "app/workspace/bd-search-box.h"
#include "app/workspace/bd-status-line.h"
#include "app/workspace/bd-timeline-binding.h"
#include "app/workspace/bd-transform-prompt.h"
#include "profile/bd-excerpt.h"
#include "report/wording/bd-diagnostic-text.h"
#include "widgets/bd-details-pane.h"

struct _BdWorkspace
{
  GtkBox parent_instance;

  BdDocument *document;
  GSignalGroup *page_signals; /* of the page on show */

  gboolean wants_timeline;
  GtkWidget *query_row;
  BdMinifiedBar *minified_bar;
  GtkWidget *timeline_button;
  BdTimeline *timeline;
  BdQueryBar *query_bar;
  BdSearchBox *search_box;
  GtkPaned *paned;
  GtkStack *pages;
  BdDetailsPane *details;
  BdStatusLine *status_line;
};

G_DEFINE_FINAL_TYPE (BdWorkspace, bd_workspace, GTK_TYPE_BOX)

static void
show_details (BdWorkspace *self)
{
  const BdQueryResult *result = bd_document_get_result (self->document);

  if (result != NULL && gtk_widget_get_visible (GTK_WIDGET (self->details)))
    bd_details_pane_show (self->details, result->tree,
                          bd_document_find_selected_node (self->document, result->tree),
                          bd_document_get_selected_function (self->document));
}

static void
document_changed_cb (BdWorkspace *self, BdChanges changes)
{
  if (changes & (BD_CHANGED_TREE | BD_CHANGED_SELECTION))
    show_details (self);
}

static void
function_activated_cb (BdWorkspace *self, BdFunctionIndex function)
{
  /* Without a result, the pane still lists the functions of a profile that was replaced. */
  if (bd_document_get_result (self->document) != NULL)
    bd_document_select_function (self->document, function);
}

static void
gc_activated_cb (GtkWidget *timeline, BdTrackIndex track, gint64 start_ns)
{
  gtk_widget_activate_action (timeline, "win.view", "s", "allocations");
  gtk_widget_activate_action (timeline, "win.pick-collection", "(ux)", track, start_ns);
}

static void
show_page_details (BdWorkspace *self)
{
  bd_details_pane_set_custom (
      self->details, bd_page_get_details (BD_PAGE (gtk_stack_get_visible_child (self->pages))));
}

/* A position counts from the start, so this has to wait until the paned has a size. */
static gboolean
restore_details_width (GtkWidget *paned, GdkFrameClock *clock, gpointer data)
{
  int whole_width = gtk_widget_get_width (paned);
  int width = g_settings_get_int (bd_settings_get (), "details-width");

  if (whole_width == 0)
    return G_SOURCE_CONTINUE;

  if (width > 0 && width < whole_width)
    gtk_paned_set_position (GTK_PANED (paned), whole_width - width);
  return G_SOURCE_REMOVE;
}

static void
save_details_width (GtkPaned *paned)
{
  int width = gtk_widget_get_width (GTK_WIDGET (paned)) - gtk_paned_get_position (paned);
  gboolean was_moved;

  g_object_get (paned, "position-set", &was_moved, NULL);
  if (was_moved && width > 0 && gtk_widget_get_visible (gtk_paned_get_end_child (paned)))
    g_settings_set_int (bd_settings_get (), "details-width", width);
}

static void
bd_workspace_dispose (GObject *object)
{
  BdWorkspace *self = BD_WORKSPACE (object);

  g_clear_object (&self->page_signals);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (bd_workspace_parent_class)->dispose (object);
}

static void
bd_workspace_class_init (BdWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_workspace_dispose;

  g_type_ensure (BD_TYPE_DETAILS_PANE);
  g_type_ensure (BD_TYPE_MINIFIED_BAR);
  g_type_ensure (BD_TYPE_QUERY_BAR);
  g_type_ensure (BD_TYPE_SEARCH_BOX);
  g_type_ensure (BD_TYPE_STATUS_LINE);
  g_type_ensure (BD_TYPE_TIMELINE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/workspace/bd-workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, query_row);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, minified_bar);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, timeline_button);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, timeline);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, query_bar);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, search_box);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, paned);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, pages);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, details);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, status_line);
  gtk_widget_class_bind_template_callback (widget_class, function_activated_cb);
}

static void
bd_workspace_init (BdWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  bd_keys_add (self, BD_KEYS_WORKSPACE);
  bd_keys_add (self->pages, BD_KEYS_PAGES);
  g_signal_connect (self->timeline, "collection-activated", G_CALLBACK (gc_activated_cb), NULL);
  gtk_widget_add_tick_callback (GTK_WIDGET (self->paned), restore_details_width, NULL, NULL);
  g_signal_connect (self->paned, "unmap", G_CALLBACK (save_details_width), NULL);

  g_autoptr (GTypeClass) page_class = g_type_class_ref (BD_TYPE_PAGE); /* for its signals */

  self->page_signals = g_signal_group_new (BD_TYPE_PAGE);
  g_signal_group_connect_swapped (self->page_signals, "hint", G_CALLBACK (bd_status_line_set_hint),
                                  self->status_line);
  g_signal_group_connect_swapped (self->page_signals, "details-changed",
                                  G_CALLBACK (show_page_details), self);
}

BdWorkspace *
bd_workspace_new (BdDocument *document)
{
  BdWorkspace *self = g_object_new (BD_TYPE_WORKSPACE, NULL);

  self->document = g_object_ref (document);

  bd_minified_bar_bind (self->minified_bar, document);
  bd_query_bar_bind (self->query_bar, document);
  bd_search_box_bind (self->search_box, document);
  bd_status_line_bind (self->status_line, document);
  if (bd_document_get_profile (document)->has_time)
    bd_timeline_bind (self->timeline, document);

  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
show_timeline (BdWorkspace *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->timeline),
                          self->wants_timeline && gtk_widget_get_visible (self->query_row));
}

BdPage *
bd_workspace_show_page (BdWorkspace *self, const BdPageInfo *info)
{
  g_signal_group_set_target (self->page_signals, NULL);
  gtk_widget_set_visible (self->query_row, !info->ignores_query);
  show_timeline (self);
  bd_status_line_set_has_legend (self->status_line, info->has_legend);
  bd_search_box_set_counts_functions (self->search_box, !info->has_own_matches);

  BdPage *page = bd_page_show (self->pages, info, self->document);

  g_signal_group_set_target (self->page_signals, page);
  show_page_details (self);
  return page;
}

void
bd_workspace_set_panes (BdWorkspace *self, gboolean timeline, gboolean details)
{
  gboolean has_time = bd_document_get_profile (self->document)->has_time;

  gtk_widget_set_visible (self->timeline_button, has_time);
  self->wants_timeline = has_time && timeline;
  show_timeline (self);
  gtk_widget_set_visible (GTK_WIDGET (self->details), details);
  show_details (self);
}

gboolean
bd_workspace_is_busy (BdWorkspace *self)
{
  return bd_timeline_is_busy (self->timeline) || bd_details_pane_is_busy (self->details);
}

static void
copy_name_cb (gpointer self, GVariant *parameter)
{
  g_autofree char *name = NULL;

  g_object_get (BD_WORKSPACE (self)->document, "selection", &name, NULL);
  bd_copy_and_notify (self, name, _ ("Name copied"));
}

/* Innermost first, as a debugger prints it, whichever way the tree runs. */
static void
copy_stack_cb (gpointer self, GVariant *parameter)
{
  BdDocument *document = BD_WORKSPACE (self)->document;
  BdCallTree *tree = bd_document_get_result (document)->tree;
  BdNodeIndex node = bd_document_find_selected_node (document, tree);

  if (node == BD_NONE)
    return;

  g_autoptr (GArray) functions = bd_call_tree_dup_functions (tree, node);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < functions->len; i++)
    {
      guint position = bd_call_tree_is_inverted (tree) ? i : functions->len - 1 - i;

      g_string_append_printf (
          text, "%s\n",
          bd_profile_get_function_name (bd_document_get_profile (document),
                                        g_array_index (functions, BdFunctionIndex, position)));
    }

  bd_copy_and_notify (self, text->str, _ ("Stack copied"));
}

static void
show_warnings_cb (gpointer self, GVariant *parameter)
{
  const BdProfile *profile = bd_document_get_profile (BD_WORKSPACE (self)->document);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; profile->warnings[i] != NULL; i++)
    {
      g_autofree char *sentence = bd_diagnostic_describe (profile->warnings[i]);
      g_autofree char *warning = bd_excerpt_line (sentence);

      g_string_append_printf (text, "%s%s", i > 0 ? "\n\n" : "", warning);
    }

  bd_tell (self, _ ("Warnings from Reading the File"),
           text->len > 0 ? text->str : _ ("There were none."));
}

static void
show_source_cb (gpointer self, GVariant *parameter)
{
  gtk_widget_activate_action (self, "win.view", "s", "functions");
  gtk_widget_activate_action (self, "win.functions-pane", "s", "source");
}

static void
choose_threads_cb (gpointer self, GVariant *parameter)
{
  bd_query_bar_choose_threads (BD_WORKSPACE (self)->query_bar);
}

static void
transform_cb (gpointer self, GVariant *id)
{
  bd_transform_prompt (self, BD_WORKSPACE (self)->document, g_variant_get_string (id, NULL));
}

static gboolean
has_result (gpointer self)
{
  return bd_document_get_result (BD_WORKSPACE (self)->document) != NULL;
}

static gboolean
has_selection (gpointer self)
{
  return bd_document_has_selection (BD_WORKSPACE (self)->document);
}

const BdCommand bd_workspace_commands[] = {
  { "copy-name", copy_name_cb, NULL, has_selection },
  { "copy-stack", copy_stack_cb, NULL, has_selection },
  { "show-source", show_source_cb, NULL, has_selection },
  { "show-warnings", show_warnings_cb },
  { "choose-threads", choose_threads_cb },
  { "transform", transform_cb, "s", has_result },
  { NULL },
};
