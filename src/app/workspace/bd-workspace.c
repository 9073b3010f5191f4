#include "config.h"

#include "app/workspace/bd-workspace.h"

#include "app/pages/bd-pages.h"
#include "app/workspace/bd-pane-width.h"
#include "app/workspace/bd-query-bar.h"
#include "app/workspace/bd-search-box.h"
#include "app/workspace/bd-status-line.h"
#include "app/workspace/bd-timeline-pane.h"
#include "widgets/bd-details-pane.h"

struct _BdWorkspace
{
  GtkBox parent_instance;

  BdDocument *document;
  GActionMap *actions; /* borrowed from the window */
  BdPage *page;        /* the current one */

  /* The page whose own measure is in force, and the measures that are not: of such pages by their
   * BdPageInfo, and of all others under NULL.
   */
  const BdPageInfo *measure_owner;
  GHashTable *measures;

  gboolean stands_alone; /* the current page does */
  gboolean wants_timeline;
  gboolean wants_details;

  GtkWidget *query_row;
  GtkEventController *page_keys;
  GtkWidget *timeline_button;
  BdTimelinePane *timeline;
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
  const BdQueryResult *answer = bd_document_get_result (self->document);

  if (answer == NULL || !gtk_widget_get_visible (GTK_WIDGET (self->details)))
    return;

  BdNodeIndex node = bd_document_find_selected_node (self->document, answer->tree);

  if (node != BD_NONE)
    bd_details_pane_show_node (self->details, answer->tree, node);
  else
    bd_details_pane_show_function (self->details, answer->breakdown,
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
  /* Without an answer, the pane still lists the functions of a profile that was replaced. */
  if (bd_document_get_result (self->document) != NULL)
    bd_document_select_function (self->document, function);
}

static void
show_page_details (BdWorkspace *self)
{
  bd_details_pane_set_custom (self->details, bd_page_get_details (self->page));
}

static BdPage *
build_page (BdWorkspace *self, const BdPageInfo *info)
{
  BdPage *page = bd_page_new (info, self->document);

  gtk_stack_add_named (self->pages, GTK_WIDGET (page), info->name);
  if (info->actions != NULL)
    g_action_map_add_action_entries (self->actions, info->actions, (int) info->n_actions, page);

  g_signal_connect_object (page, "hint", G_CALLBACK (bd_status_line_set_hint), self->status_line,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "details-changed", G_CALLBACK (show_page_details), self,
                           G_CONNECT_SWAPPED);
  return page;
}

static void
release_page (BdWorkspace *self, const BdPageInfo *info)
{
  BdPage *page = bd_workspace_get_page (self, info);

  if (page == NULL)
    return;

  bd_page_set_current (page, FALSE);
  g_signal_handlers_disconnect_by_data (page, self);
  g_signal_handlers_disconnect_by_data (page, self->status_line);
  for (guint i = 0; i < info->n_actions; i++)
    g_action_map_remove_action (self->actions, info->actions[i].name);
}

static void
bd_workspace_dispose (GObject *object)
{
  BdWorkspace *self = BD_WORKSPACE (object);

  if (self->document != NULL)
    for (guint i = 0; bd_pages[i] != NULL; i++)
      release_page (self, bd_pages[i]);
  g_clear_object (&self->document);
  g_clear_pointer (&self->measures, g_hash_table_unref);

  G_OBJECT_CLASS (bd_workspace_parent_class)->dispose (object);
}

static void
bd_workspace_class_init (BdWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_workspace_dispose;

  g_type_ensure (BD_TYPE_DETAILS_PANE);
  g_type_ensure (BD_TYPE_QUERY_BAR);
  g_type_ensure (BD_TYPE_SEARCH_BOX);
  g_type_ensure (BD_TYPE_STATUS_LINE);
  g_type_ensure (BD_TYPE_TIMELINE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/workspace/bd-workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, query_row);
  gtk_widget_class_bind_template_child (widget_class, BdWorkspace, page_keys);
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
  bd_timeline_pane_link_gcs (self->timeline);
  bd_remember_pane_width (self->paned, "details-width");
  self->measures = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

BdWorkspace *
bd_workspace_new (BdDocument *document, GActionMap *actions)
{
  BdWorkspace *self = g_object_new (BD_TYPE_WORKSPACE, NULL);

  self->document = g_object_ref (document);
  self->actions = actions;

  bd_query_bar_bind (self->query_bar, document);
  bd_search_box_bind (self->search_box, document);
  bd_status_line_bind (self->status_line, document);
  if (bd_document_get_profile (document)->has_time)
    bd_timeline_pane_bind (self->timeline, document);

  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  document_changed_cb (self, BD_CHANGED_ALL);
  return self;
}

static void
take_up_measure (BdWorkspace *self, const BdPageInfo *info)
{
  const BdPageInfo *owner = info->choose_measure != NULL ? info : NULL;

  if (owner == self->measure_owner)
    return;

  const BdMeasure *kept = g_hash_table_lookup (self->measures, owner);
  BdMeasure old = bd_document_swap_measure (
      self->document,
      kept != NULL ? *kept : info->choose_measure (bd_document_get_profile (self->document)));

  g_hash_table_insert (self->measures, bd_unconst (self->measure_owner),
                       g_memdup2 (&old, sizeof old));
  self->measure_owner = owner;
}

void
bd_workspace_restore_measure (BdWorkspace *self)
{
  if (self->page != NULL)
    bd_page_set_current (self->page, FALSE);

  take_up_measure (self, bd_pages[0]);
}

static void
set_stands_alone (BdWorkspace *self, gboolean stands_alone)
{
  if (stands_alone == self->stands_alone)
    return;

  self->stands_alone = stands_alone;
  gtk_widget_set_visible (self->query_row, !stands_alone);
  gtk_event_controller_set_propagation_phase (self->page_keys,
                                              stands_alone ? GTK_PHASE_NONE : GTK_PHASE_BUBBLE);
  bd_status_line_set_only_hints (self->status_line, stands_alone);
  bd_workspace_set_panes (self, self->wants_timeline, self->wants_details);
}

void
bd_workspace_show_page (BdWorkspace *self, const BdPageInfo *info)
{
  if (self->page != NULL)
    bd_page_set_current (self->page, FALSE);

  take_up_measure (self, info);
  self->page = bd_workspace_get_page (self, info);
  if (self->page == NULL)
    self->page = build_page (self, info);

  set_stands_alone (self, info->stands_alone);
  bd_status_line_set_has_legend (self->status_line, info->has_legend);
  bd_search_box_set_counts_functions (self->search_box, !info->has_own_matches);
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->page));
  bd_page_set_current (self->page, TRUE);
  show_page_details (self);
}

BdPage *
bd_workspace_get_page (BdWorkspace *self, const BdPageInfo *info)
{
  return BD_PAGE (gtk_stack_get_child_by_name (self->pages, info->name));
}

void
bd_workspace_set_panes (BdWorkspace *self, gboolean timeline, gboolean details)
{
  gboolean has_time = bd_document_get_profile (self->document)->has_time;

  self->wants_timeline = timeline;
  self->wants_details = details;
  gtk_widget_set_visible (self->timeline_button, has_time);
  gtk_widget_set_visible (GTK_WIDGET (self->timeline), has_time && timeline && !self->stands_alone);
  gtk_widget_set_visible (GTK_WIDGET (self->details), details && !self->stands_alone);
  show_details (self);
}

void
bd_workspace_focus_page (BdWorkspace *self)
{
  GtkWidget *page = GTK_WIDGET (self->page);

  if (!gtk_widget_grab_focus (page))
    gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD);
}

void
bd_workspace_focus_search (BdWorkspace *self)
{
  if (self->stands_alone)
    BD_PAGE_GET_CLASS (self->page)->focus_search (self->page);
  else
    bd_search_box_focus (self->search_box);
}

void
bd_workspace_choose_threads (BdWorkspace *self)
{
  if (!self->stands_alone)
    bd_query_bar_choose_threads (self->query_bar);
}

gboolean
bd_workspace_is_busy (BdWorkspace *self)
{
  return bd_job_group_is_busy (bd_document_get_jobs (self->document)) ||
         bd_page_is_busy (self->page) || bd_timeline_pane_is_busy (self->timeline) ||
         bd_details_pane_is_busy (self->details);
}
