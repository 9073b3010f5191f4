#include "config.h"

#include "app/window/bd-window.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/bd-menus.h"
#include "app/bd-messages.h"
#include "app/bd-settings.h"
#include "app/pages/bd-pages.h"
#include "app/window/bd-change-bar.h"
#include "app/window/bd-drop-zones.h"
#include "app/window/bd-editor.h"
#include "app/window/bd-focus-keeper.h"
#include "app/window/bd-recent-files.h"
#include "app/window/bd-saver.h"
#include "app/window/bd-start-page.h"
#include "app/workspace/bd-search-box.h"
#include "app/workspace/bd-workspace.h"
#include "widgets/bd-plain-text.h"

#define STATUS_POLL_MS 10

struct _BdWindow
{
  AdwApplicationWindow parent_instance;

  BdOpenDocuments *documents; /* NULL once the window is disposed of */
  BdSymbolFinder *symbols;
  BdOpener *opener;
  BdEditor *editor;
  BdSaver *saver;

  GPtrArray *actions; /* all BdActions of the window, these two among them */
  BdActions *document_actions;
  BdActions *workspace_actions;
  GSignalGroup *document_signals;

  BdWorkspace *workspace; /* of the document in front */
  BdPage *page;
  gboolean shows_timeline;
  gboolean shows_details;

  const char *status;
  guint status_source;
  gboolean awaits_paint;

  GtkLabel *title;
  GtkLabel *subtitle;
  GtkMenuButton *recent_button;
  GtkMenuButton *menu_button;
  GtkWidget *sides;
  GtkBox *switcher;
  GtkWidget *details_button;
  BdChangeBar *change_bar;
  AdwToastOverlay *toasts;
  GtkStack *stack;
  AdwBin *start_bin;
  AdwBin *workspace_bin;
  GtkStack *comparison_stack;
  GtkLabel *loading_title;
  GtkProgressBar *progress;
  GtkLabel *error_message;
  GtkWidget *drop_hint;
};

G_DEFINE_FINAL_TYPE (BdWindow, bd_window, ADW_TYPE_APPLICATION_WINDOW)

enum
{
  PROP_STATUS = 1,
  PROP_SHOW_TIMELINE,
  PROP_SHOW_DETAILS,
  N_PROPS,
};

static GParamSpec *properties[N_PROPS];

static void
set_status (BdWindow *self, const char *status)
{
  self->status = status;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_STATUS]);
}

/* Widgets with workers of their own do not signal when they finish, so this asks. */
static gboolean
poll_cb (gpointer data)
{
  BdWindow *self = data;
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (self));

  if (clock == NULL || bd_window_is_busy (self))
    return G_SOURCE_CONTINUE;

  self->status_source = 0;
  self->awaits_paint = TRUE;
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  return G_SOURCE_REMOVE;
}

/* What is on show may be out of date. */
static void
restart_status (BdWindow *self)
{
  g_clear_handle_id (&self->status_source, g_source_remove);
  self->awaits_paint = FALSE;

  if (self->page != NULL)
    self->status_source = g_timeout_add (STATUS_POLL_MS, poll_cb, self);

  if (self->page != NULL || bd_open_documents_is_loading (self->documents))
    set_status (self, "loading");
  else
    set_status (self, bd_open_documents_get_error (self->documents) != NULL ? "error" : "empty");
}

static void
after_paint_cb (BdWindow *self)
{
  if (!self->awaits_paint)
    return;

  self->awaits_paint = FALSE;
  if (bd_window_is_busy (self))
    restart_status (self);
  else
    set_status (self, "ready");
}

static void
show_title (BdWindow *self)
{
  BdBaseDocument *shown = bd_open_documents_get_shown (self->documents);
  const char *title = shown != NULL ? bd_base_document_get_title (shown) : _ ("Backdraft");
  g_autofree char *summary = NULL;

  if (BD_IS_DOCUMENT (shown))
    g_object_get (shown, "summary", &summary, NULL);

  g_autofree char *tooltip = shown != NULL ? g_strjoin ("\n", title, summary, NULL) : NULL;

  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_label_set_text (self->title, title);
  bd_show_line (self->subtitle, summary != NULL ? summary : "");
  bd_show_tooltip (gtk_widget_get_parent (GTK_WIDGET (self->title)), tooltip);
  gtk_widget_set_visible (GTK_WIDGET (self->subtitle), summary != NULL);
}

static void
show_header (BdWindow *self)
{
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->switcher));

  for (guint i = 0; button != NULL; i++, button = gtk_widget_get_next_sibling (button))
    gtk_widget_set_visible (button, bd_open_documents_offer_view (self->documents, bd_pages[i]));

  gtk_widget_set_visible (self->details_button,
                          BD_IS_DOCUMENT (bd_open_documents_get_shown (self->documents)));
  gtk_widget_set_visible (self->sides,
                          bd_open_documents_offer_view (self->documents, &bd_compare_page_info));
  show_title (self);
}

static void
focus_page (BdWindow *self)
{
  if (self->page != NULL && !gtk_widget_grab_focus (GTK_WIDGET (self->page)))
    gtk_widget_child_focus (GTK_WIDGET (self->page), GTK_DIR_TAB_FORWARD);
}

static void
set_page (BdWindow *self, BdPage *page)
{
  self->page = page;
  bd_saver_set_page (self->saver, page);
}

static void
screen_changed_cb (BdWindow *self)
{
  BdBaseDocument *shown = bd_open_documents_get_shown (self->documents);
  const BdPageInfo *view = bd_open_documents_get_view (self->documents);
  GtkWidget *compare_page = gtk_widget_get_first_child (GTK_WIDGET (self->comparison_stack));
  g_autofree char *screen = NULL;
  const char *error = bd_open_documents_get_error (self->documents);

  g_object_get (self->documents, "screen", &screen, NULL);
  bd_show_lines (self->error_message, error != NULL ? error : "");

  /* Built late, since it reads the list of recent files. */
  if (g_str_equal (screen, "start") && gtk_widget_get_realized (GTK_WIDGET (self)) &&
      adw_bin_get_child (self->start_bin) == NULL)
    adw_bin_set_child (self->start_bin, g_object_new (BD_TYPE_START_PAGE, NULL));

  if (BD_IS_DOCUMENT (shown))
    set_page (self, bd_workspace_show_page (self->workspace, view));
  else
    set_page (self, shown != NULL ? bd_page_show (self->comparison_stack, view, shown) : NULL);

  /* GTK 4.8 would let a screen reader find the workspace behind the comparison. */
  if (self->workspace != NULL)
    gtk_widget_set_visible (GTK_WIDGET (self->workspace), !BD_IS_COMPARISON_DOCUMENT (shown));

  gtk_stack_set_visible_child_name (self->stack, screen);
  if (compare_page != NULL &&
      bd_comparison_document_is_empty (bd_open_documents_get_comparison (self->documents)))
    gtk_stack_remove (self->comparison_stack, compare_page);

  focus_page (self);
  show_header (self);
  restart_status (self);
}

static void
show_panes (BdWindow *self)
{
  if (self->workspace != NULL)
    bd_workspace_set_panes (self->workspace, self->shows_timeline, self->shows_details);
}

/* GTK may hold on to a widget that had the focus, but the workspace's jobs must end now. */
static void
drop_workspace (BdWindow *self)
{
  g_autoptr (BdWorkspace) workspace = g_steal_pointer (&self->workspace);

  set_page (self, NULL);
  g_signal_group_set_target (self->document_signals, NULL);
  bd_actions_bind (self->document_actions, NULL, NULL);
  bd_actions_bind (self->workspace_actions, NULL, NULL);
  if (workspace == NULL)
    return;

  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_bin_set_child (self->workspace_bin, NULL);
  g_object_run_dispose (G_OBJECT (workspace));
}

static void
document_changed_cb (BdWindow *self)
{
  BdDocument *document = bd_open_documents_get_front (self->documents);

  drop_workspace (self);
  self->workspace = g_object_ref_sink (bd_workspace_new (document));
  adw_bin_set_child (self->workspace_bin, GTK_WIDGET (self->workspace));
  show_panes (self);
  bd_actions_bind (self->document_actions, document, NULL);
  bd_actions_bind (self->workspace_actions, self->workspace, document);
  g_signal_group_set_target (self->document_signals, document);
}

/* A zoom or a scroll leaves the status alone. By activating it, a script waits for those too. */
static void
status_cb (gpointer self, GVariant *parameter)
{
  restart_status (self);
}

static void
close_cb (gpointer self, GVariant *parameter)
{
  gtk_window_close (self);
}

static void
focus_view_cb (gpointer self, GVariant *parameter)
{
  focus_page (self);
}

static void
copy_text_cb (gpointer self, GVariant *text)
{
  bd_copy_and_notify (BD_WINDOW (self)->toasts, g_variant_get_string (text, NULL), _ ("Copied"));
}

static void
find_cb (gpointer self, GVariant *parameter)
{
  bd_search_box_focus_within (GTK_WIDGET (BD_WINDOW (self)->stack));
}

static gboolean
has_page (gpointer self)
{
  return BD_WINDOW (self)->page != NULL;
}

/* What a report of a fault should say. */
static char *
describe_system (GtkWindow *parent)
{
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);

  return g_strdup_printf ("Backdraft %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\n%s\n%s, scale %d\n",
                          BD_VERSION, gtk_get_major_version (), gtk_get_minor_version (),
                          gtk_get_micro_version (), adw_get_major_version (),
                          adw_get_minor_version (), adw_get_micro_version (),
                          system != NULL ? system : "Linux",
                          G_OBJECT_TYPE_NAME (gtk_widget_get_display (GTK_WIDGET (parent))),
                          gtk_widget_get_scale_factor (GTK_WIDGET (parent)));
}

static GtkWindow *
create_about_window (GtkWindow *parent)
{
  g_autofree char *system = describe_system (parent);

  return g_object_new (ADW_TYPE_ABOUT_WINDOW, "title", _ ("About Backdraft"), "transient-for",
                       parent, "application-name", _ ("Backdraft"), "application-icon", BD_APP_ID,
                       "version", BD_VERSION, "developer-name", _ ("The Backdraft contributors"),
                       "comments", _ ("Find where the time and memory went"), "license-type",
                       GTK_LICENSE_MIT_X11, "debug-info", system, NULL);
}

/* All windows share one such dialog, because libadwaita 1.2 does not free all of a closed one. */
static void
present_shared (GtkWindow **dialog, GtkWindow *(*create) (GtkWindow *parent), GtkWindow *parent)
{
  if (*dialog == NULL)
    g_set_weak_pointer (dialog, create (parent));

  gtk_window_set_hide_on_close (*dialog, TRUE);
  gtk_window_set_destroy_with_parent (*dialog, FALSE);
  gtk_window_set_transient_for (*dialog, parent);
  g_signal_handlers_disconnect_by_func (parent, gtk_window_close, *dialog);
  g_signal_connect_object (parent, "unrealize", G_CALLBACK (gtk_window_close), *dialog,
                           G_CONNECT_SWAPPED);
  gtk_window_present (*dialog);
}

static void
show_shortcuts_cb (gpointer self, GVariant *parameter)
{
  static GtkWindow *dialog;

  present_shared (&dialog, bd_keys_create_window, self);
}

static void
about_cb (gpointer self, GVariant *parameter)
{
  static GtkWindow *dialog;

  present_shared (&dialog, create_about_window, self);
}

static const BdCommand commands[] = {
  { "status", status_cb },
  { "close", close_cb },
  { "copy-text", copy_text_cb, "s" },
  { "find", find_cb, NULL, has_page },
  { "focus-view", focus_view_cb, NULL, has_page },
  { "show-shortcuts", show_shortcuts_cb },
  { "about", about_cb },
  { NULL },
};

/* The title can be spared: it asks for no width, and is left out when there is too little. */
static void
measure_title (GtkWidget *widget,
               GtkOrientation orientation,
               int for_size,
               int *minimum,
               int *natural,
               int *minimum_baseline,
               int *natural_baseline)
{
  gtk_widget_measure (gtk_widget_get_first_child (widget), orientation, -1, minimum, natural, NULL,
                      NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = 0;
}

static void
allocate_title (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *child = gtk_widget_get_first_child (widget);
  int minimum;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL, NULL);
  gtk_widget_set_child_visible (child, width >= minimum);
  if (width >= minimum)
    gtk_widget_allocate (child, width, height, -1, NULL);
}

static GtkWidget *
create_view_button (const BdPageInfo *info)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", _ (info->title), "ellipsize",
                                   PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", label, "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class (button, "flat");
  bd_speak_name (button, _ (info->title));
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", info->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.view");
  return button;
}

static void
create_recent_menu (GtkMenuButton *button, gpointer data)
{
  g_auto (GStrv) paths = bd_list_recent_files ();
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);

      bd_menu_append_text (menu, name, "win.open-path", g_variant_new_bytestring (paths[i]));
    }

  if (paths[0] == NULL)
    g_menu_append (menu, _ ("No Recent Files"), "win.none");

  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
save_size (GtkWindow *window)
{
  int width;
  int height;

  /* This is the size that it has when it is not maximized. */
  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (bd_settings_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (bd_settings_get (), "window-maximized", gtk_window_is_maximized (window));
}

static void
restore_size (GtkWindow *window)
{
  int width;
  int height;

  g_settings_get (bd_settings_get (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (window, CLAMP (width, 1, G_MAXINT16), CLAMP (height, 1, G_MAXINT16));
  if (g_settings_get_boolean (bd_settings_get (), "window-maximized"))
    gtk_window_maximize (window);
}

static void
bd_window_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_window_parent_class)->realize (widget);

  g_signal_connect_object (gtk_widget_get_frame_clock (widget), "after-paint",
                           G_CALLBACK (after_paint_cb), widget, G_CONNECT_SWAPPED);
  screen_changed_cb (BD_WINDOW (widget));
}

static void
bd_window_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  BdWindow *self = BD_WINDOW (object);

  if (id == PROP_STATUS)
    g_value_set_string (value, self->status);
  else
    g_value_set_boolean (value,
                         id == PROP_SHOW_TIMELINE ? self->shows_timeline : self->shows_details);
}

static void
bd_window_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BdWindow *self = BD_WINDOW (object);

  *(id == PROP_SHOW_TIMELINE ? &self->shows_timeline : &self->shows_details) =
      g_value_get_boolean (value);
  show_panes (self);
  restart_status (self);
  g_object_notify_by_pspec (object, spec);
}

static void
bd_window_dispose (GObject *object)
{
  BdWindow *self = BD_WINDOW (object);

  if (self->documents != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->documents, self);
      g_signal_handlers_disconnect_by_data (bd_open_documents_get_comparison (self->documents),
                                            self);
      drop_workspace (self);
    }

  g_clear_handle_id (&self->status_source, g_source_remove);
  self->awaits_paint = FALSE;
  g_clear_object (&self->document_signals);
  g_clear_pointer (&self->actions, g_ptr_array_unref);
  g_clear_pointer (&self->saver, bd_saver_free);
  g_clear_pointer (&self->editor, bd_editor_free);
  g_clear_pointer (&self->opener, bd_opener_free);
  g_clear_pointer (&self->symbols, bd_symbol_finder_free);
  g_clear_object (&self->documents);

  G_OBJECT_CLASS (bd_window_parent_class)->dispose (object);
}

static void
bd_window_class_init (BdWindowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = bd_window_get_property;
  object_class->set_property = bd_window_set_property;
  object_class->dispose = bd_window_dispose;
  widget_class->realize = bd_window_realize;

  properties[PROP_STATUS] = g_param_spec_string ("status", NULL, NULL, "empty", BD_PARAM_READING);
  properties[PROP_SHOW_TIMELINE] =
      g_param_spec_boolean ("show-timeline", NULL, NULL, TRUE, BD_PARAM_SETTING);
  properties[PROP_SHOW_DETAILS] =
      g_param_spec_boolean ("show-details", NULL, NULL, TRUE, BD_PARAM_SETTING);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  g_type_ensure (BD_TYPE_CHANGE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, BD_RESOURCES "/window/bd-window.ui");
  gtk_widget_class_bind_template_child (widget_class, BdWindow, title);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, subtitle);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, recent_button);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, sides);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, details_button);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, change_bar);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, start_bin);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, workspace_bin);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, comparison_stack);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, loading_title);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, error_message);
  gtk_widget_class_bind_template_child (widget_class, BdWindow, drop_hint);
}

static BdActions *
add_actions (BdWindow *self, GType type, const BdCommand *table, gpointer owner)
{
  BdActions *actions = bd_actions_new (self, type, table, owner, NULL);

  g_ptr_array_add (self->actions, actions);
  return actions;
}

static void
follow_documents (BdWindow *self)
{
  BdComparisonDocument *comparison = bd_open_documents_get_comparison (self->documents);

  self->actions = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_actions_free);
  add_actions (self, BD_TYPE_WINDOW, commands, self);
  add_actions (self, BD_TYPE_OPEN_DOCUMENTS, bd_open_documents_commands, self->documents);
  add_actions (self, BD_TYPE_COMPARISON_DOCUMENT, NULL, comparison);
  self->document_actions = add_actions (self, BD_TYPE_DOCUMENT, bd_document_commands, NULL);
  self->workspace_actions = add_actions (self, G_TYPE_NONE, bd_workspace_commands, NULL);

  g_signal_connect_swapped (self->documents, "notify::document", G_CALLBACK (document_changed_cb),
                            self);
  g_signal_connect_swapped (self->documents, "notify::screen", G_CALLBACK (screen_changed_cb),
                            self);
  g_signal_connect_object (self->documents, "message", G_CALLBACK (bd_notify), self->toasts,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (comparison, "changed", G_CALLBACK (restart_status), self);
  g_signal_connect_swapped (comparison, "notify::busy", G_CALLBACK (restart_status), self);

  self->document_signals = g_signal_group_new (BD_TYPE_BASE_DOCUMENT);
  g_signal_group_connect_swapped (self->document_signals, "changed", G_CALLBACK (restart_status),
                                  self);
  g_signal_group_connect_swapped (self->document_signals, "notify::busy",
                                  G_CALLBACK (restart_status), self);
  g_signal_group_connect_swapped (self->document_signals, "notify::summary",
                                  G_CALLBACK (show_title), self);
}

static void
bd_window_init (BdWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (gtk_widget_get_ancestor (GTK_WIDGET (self->title), ADW_TYPE_BIN),
                                 gtk_custom_layout_new (NULL, measure_title, allocate_title));
  for (guint i = 0; bd_pages[i] != NULL; i++)
    gtk_box_append (self->switcher, create_view_button (bd_pages[i]));
  bd_add_choice (self->sides, "win.side", "a", _ ("A"), _ ("Explore A"));
  bd_add_choice (self->sides, "win.side", "b", _ ("B"), _ ("Explore B"));
  gtk_menu_button_set_menu_model (self->menu_button, bd_menus_get ("main-menu"));
  gtk_menu_button_set_create_popup_func (self->recent_button, create_recent_menu, NULL, NULL);

  self->status = "empty";
  self->documents = bd_open_documents_new ();
  self->symbols = bd_symbol_finder_new (GTK_APPLICATION_WINDOW (self), self->documents);
  self->opener =
      bd_opener_new (&(BdOpenerWidgets){ self->toasts, self->loading_title, self->progress },
                     self->documents, self->symbols);
  self->editor = bd_editor_new (self->toasts, self->documents, self->symbols);
  self->saver = bd_saver_new (self->toasts, self->documents);
  bd_change_bar_bind (self->change_bar, self->documents);
  bd_drop_zones_install (self->drop_hint, self->documents, self->opener);
  bd_focus_keeper_install (GTK_WINDOW (self));

  restore_size (GTK_WINDOW (self));
  g_signal_connect (self, "unmap", G_CALLBACK (save_size), NULL);
  bd_settings_remember ("show-timeline", self, "show-timeline");
  bd_settings_remember ("show-details", self, "show-details");
  follow_documents (self);
}

BdWindow *
bd_window_new (GtkApplication *application)
{
  return g_object_new (BD_TYPE_WINDOW, "application", application, NULL);
}

BdOpenDocuments *
bd_window_get_documents (BdWindow *self)
{
  return self->documents;
}

BdOpener *
bd_window_get_opener (BdWindow *self)
{
  return self->opener;
}

BdSymbolFinder *
bd_window_get_symbols (BdWindow *self)
{
  return self->symbols;
}

BdPage *
bd_window_get_page (BdWindow *self)
{
  return self->page;
}

gboolean
bd_window_is_busy (BdWindow *self)
{
  if (self->page == NULL)
    return bd_open_documents_is_loading (self->documents);

  return bd_page_is_busy (self->page) ||
         bd_base_document_is_busy (bd_open_documents_get_front (self->documents)) ||
         (gtk_widget_get_mapped (GTK_WIDGET (self->workspace)) &&
          bd_workspace_is_busy (self->workspace));
}
