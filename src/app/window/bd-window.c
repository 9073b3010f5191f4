#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/bd-pages.h"
#include "app/window/bd-spare-layout.h"
#include "app/window/bd-start-page.h"
#include "app/window/bd-window-private.h"
#include "profile/bd-excerpt.h"
#include "widgets/bd-plain-text.h"

G_DEFINE_FINAL_TYPE (BdWindow, bd_window, ADW_TYPE_APPLICATION_WINDOW)

static void
refresh_stack (BdWindow *self)
{
  const char *name = self->loader != NULL     ? "loading"
                     : self->has_failed       ? "error"
                     : self->document != NULL ? "workspace"
                                              : "start";

  /* Built late, since it reads the list of recent files. */
  if (g_str_equal (name, "start") && gtk_widget_get_realized (GTK_WIDGET (self)) &&
      adw_bin_get_child (self->start_bin) == NULL)
    adw_bin_set_child (self->start_bin, bd_start_page_new ());

  gtk_stack_set_visible_child_name (self->stack, name);
}

static void
show_last_view (BdWindow *self)
{
  if (self->view == NULL || bd_window_show_view (self, self->view->name) == NULL)
    bd_window_show_view (self, bd_pages[0]->name);
}

void
bd_window_refresh (BdWindow *self)
{
  gboolean was_covered = !gtk_widget_get_child_visible (GTK_WIDGET (self->workspace_bin));

  refresh_stack (self);

  /* A load came to nothing. Meanwhile another view may have been asked for, or an edit may have
   * brought a workspace that has no page yet.
   */
  if (was_covered && gtk_widget_get_child_visible (GTK_WIDGET (self->workspace_bin)))
    show_last_view (self);

  bd_window_refresh_header (self);
  bd_window_refresh_watch (self);
  bd_window_refresh_actions (self);
  bd_window_refresh_status (self);
}

static void
document_changed_cb (BdWindow *self, BdChanges changes)
{
  if (changes & BD_CHANGED_PROFILE)
    bd_window_refresh_header (self);
  bd_window_refresh_actions (self);
  bd_window_refresh_status (self);
}

static void
close_document (BdWindow *self)
{
  if (self->document == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->document, self);
  g_signal_handlers_disconnect_by_data (bd_document_get_jobs (self->document), self);

  /* GTK may hold on to a widget that had the focus, but its jobs and actions must end now. */
  g_autoptr (BdWorkspace) workspace = g_object_ref (g_steal_pointer (&self->workspace));

  /* A document that is compared lives on. */
  if (bd_comparison_document_from_document (self->document) != NULL)
    bd_workspace_restore_measure (workspace);

  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_bin_set_child (self->workspace_bin, NULL);
  g_object_run_dispose (G_OBJECT (workspace));
  g_clear_object (&self->document);
}

static void
document_failed_cb (BdWindow *self, const char *message)
{
  if (bd_document_get_result (self->document) != NULL)
    bd_window_notify (self, message);
  else
    {
      self->has_failed = TRUE;
      bd_show_lines (self->error_message, message);
      bd_window_refresh (self);
    }
}

static void
bd_window_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_window_parent_class)->realize (widget);

  bd_window_init_status (BD_WINDOW (widget));
  bd_window_refresh (BD_WINDOW (widget));
}

static void
bd_window_dispose (GObject *object)
{
  BdWindow *self = BD_WINDOW (object);

  bd_window_stop_loading (self);
  bd_window_stop_watching (self);
  close_document (self);
  bd_comparison_document_set_sides (self->pairing, NULL, NULL);
  g_clear_handle_id (&self->status_source, g_source_remove);
  self->awaits_paint = FALSE;
  bd_chooser_close (&self->chooser);

  G_OBJECT_CLASS (bd_window_parent_class)->dispose (object);
}

static void
bd_window_finalize (GObject *object)
{
  g_object_unref (BD_WINDOW (object)->pairing);
  g_clear_pointer (&BD_WINDOW (object)->session, bd_session_unref);

  G_OBJECT_CLASS (bd_window_parent_class)->finalize (object);
}

static void
bd_window_class_init (BdWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = bd_window_finalize;
  widget_class->realize = bd_window_realize;

  g_type_ensure (BD_TYPE_SPARE_LAYOUT);
  gtk_widget_class_set_template_from_resource (widget_class, BD_RESOURCES "/window/bd-window.ui");
  gtk_widget_class_bind_template_child (widget_class, BdWindow, title);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, subtitle);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, recent_button);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, sides);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, details_button);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, change_bar);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, change_label);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, start_bin);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, workspace_bin);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, loading_title);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, error_message);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, drop_hint);
}

static void
bd_window_init (BdWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  bd_window_add_actions (self);
  bd_window_add_query_actions (self);
  bd_window_add_selection_actions (self);
  bd_window_init_compare (self);
  bd_window_init_header (self);
  bd_window_init_drop (self);
  bd_window_init_focus (self);
  bd_window_init_watch (self);
  bd_window_init_settings (self);
}

BdWindow *
bd_window_new (GtkApplication *application)
{
  return g_object_new (BD_TYPE_WINDOW, "application", application, NULL);
}

/* A search outlasts its document, and one that was asked for during a load is not lost. */
static void
carry_search_over (BdWindow *self, BdDocument *document)
{
  g_autoptr (GVariant) text = g_action_group_get_action_state (G_ACTION_GROUP (self), "search");
  g_autoptr (BdQuery) query = bd_document_dup_query (document);
  const char *search = g_variant_get_string (text, NULL);

  bd_query_set_search (query, search[0] != '\0' ? search : NULL);
  bd_document_set_query (document, query);
}

void
bd_window_set_document (BdWindow *self, BdDocument *document)
{
  g_object_ref (document);
  close_document (self);
  if (bd_comparison_document_from_document (document) == NULL)
    bd_comparison_document_set_sides (self->pairing, NULL, NULL);
  carry_search_over (self, document);
  bd_window_apply_color_choice (document);

  self->has_failed = FALSE;
  self->document = document;
  self->workspace = bd_workspace_new (document, G_ACTION_MAP (self));
  adw_bin_set_child (self->workspace_bin, GTK_WIDGET (self->workspace));
  bd_window_apply_panes (self);
  refresh_stack (self);
  show_last_view (self);

  g_signal_connect_swapped (document, "changed", G_CALLBACK (document_changed_cb), self);
  g_signal_connect_swapped (document, "failed", G_CALLBACK (document_failed_cb), self);
  g_signal_connect_swapped (bd_document_get_jobs (document), "changed",
                            G_CALLBACK (bd_window_refresh_status), self);
  bd_window_refresh (self);
}

BdDocument *
bd_window_get_document (BdWindow *self)
{
  return self->document;
}

gboolean
bd_window_is_vacant (BdWindow *self)
{
  return self->document == NULL && self->loader == NULL;
}

BdPage *
bd_window_show_view (BdWindow *self, const char *name)
{
  const BdPageInfo *info = bd_pages_find (name);
  gboolean is_open = self->document != NULL && self->loader == NULL;

  if (info == NULL)
    return NULL;

  if (is_open && !bd_page_info_is_available (info, self->document))
    {
      /* Translators: %s is the name of a view, such as “Markers”. */
      g_autofree char *message =
          g_strdup_printf (_ ("This profile has nothing for the %s view"), _ (info->title));

      bd_window_notify (self, message);
      return NULL;
    }

  self->view = info;
  bd_window_set_action_state (self, "view", g_variant_new_string (name));
  if (!is_open)
    return NULL;

  bd_workspace_show_page (self->workspace, info);
  bd_workspace_focus_page (self->workspace);
  bd_window_refresh (self);
  return bd_workspace_get_page (self->workspace, info);
}

void
bd_window_notify (BdWindow *self, const char *message)
{
  g_autofree char *markup = bd_excerpt_markup (message);

  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
}

void
bd_window_tell (BdWindow *self, const char *heading, const char *body)
{
  g_autofree char *line = bd_excerpt_line (heading);
  g_autofree char *lines = bd_excerpt_lines (body);
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (self), line, lines);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}
