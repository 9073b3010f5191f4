#include "config.h"

#include "widgets/time/bd-thread-picker.h"

#include <glib/gi18n.h>

#include "profile/bd-wording.h"
#include "report/table/bd-thread-list.h"
#include "widgets/bd-plain-text.h"
#include "widgets/table/bd-table.h"

#define LIST_WIDTH 500
#define LIST_HEIGHT 360
#define SHORT_LIST_HEIGHT 220
#define SHORT_LIST_THREADS 6
#define FEW_THREADS 20

struct _BdThreadPicker
{
  GtkWidget parent_instance;

  GtkMenuButton *button;
  GtkLabel *label;
  GtkWidget *entry;
  BdTable *table;

  BdProfile *profile;
  BdQuery *query;     /* its tracks are the choice */
  BdThreadList *list; /* only while the popover is open */
};

G_DEFINE_FINAL_TYPE (BdThreadPicker, bd_thread_picker, GTK_TYPE_WIDGET)

static void
update_label (BdThreadPicker *self)
{
  g_autofree char *text = self->profile != NULL
                              ? bd_thread_list_describe (self->profile, self->query)
                              : g_strdup (_ ("All Threads"));
  /* Translators: %s names the chosen threads, such as "3 of 176 Threads". */
  g_autofree char *name = g_strdup_printf (_ ("Threads: %s"), text);

  bd_show_line (self->label, text);
  gtk_widget_set_sensitive (GTK_WIDGET (self->button), self->profile != NULL);
  bd_speak_name (self->button, name);
}

static void
show_matches (BdThreadPicker *self)
{
  if (self->list == NULL)
    return;

  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->entry));

  bd_table_clear (self->table);
  bd_thread_list_filter (self->list, text);

  guint32 n_processes = bd_thread_list_get_n_processes (self->list);
  g_autofree BdItem *open = g_new (BdItem, n_processes);
  guint32 n_open = 0;

  /* Else a process with a hundred threads pushes the chosen ones out of sight. */
  gboolean open_all = *text != '\0' || self->profile->n_tracks <= FEW_THREADS;

  for (BdItem item = 0; item < n_processes; item++)
    if (open_all || bd_thread_list_get_check (self->list, item) != BD_CHECK_OFF)
      open[n_open++] = item;

  bd_table_set_rows (self->table, self->list, 0);
  bd_table_expand (self->table, open, n_open);
}

static void
drop_list (BdThreadPicker *self)
{
  bd_table_clear (self->table);
  g_clear_pointer (&self->list, bd_thread_list_free);
}

static void
make_list (BdThreadPicker *self)
{
  drop_list (self);
  if (self->profile == NULL)
    return;

  g_autofree char *metric = bd_wording_metric (self->profile, self->query->metric);
  gboolean is_short = self->profile->n_tracks <= SHORT_LIST_THREADS;

  self->list = bd_thread_list_new (self->profile, self->query);
  bd_table_set_column_title (self->table, BD_THREAD_COLUMN_COST, metric);
  gtk_widget_set_size_request (GTK_WIDGET (self->table), LIST_WIDTH,
                               is_short ? SHORT_LIST_HEIGHT : LIST_HEIGHT);
  show_matches (self);
}

static void
announce_choice (BdThreadPicker *self)
{
  update_label (self);
  bd_table_refresh (self->table);
  g_signal_emit_by_name (self, "changed");
}

static void
toggled_cb (BdThreadPicker *self, guint item)
{
  if (!bd_thread_list_toggle (self->list, item))
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }

  bd_thread_list_apply (self->list, self->query);
  announce_choice (self);
}

static void
activated_cb (BdThreadPicker *self, guint item)
{
  bd_thread_list_choose_only (self->list, item);
  bd_thread_list_apply (self->list, self->query);
  gtk_menu_button_popdown (self->button);
  announce_choice (self);
}

static void
entry_activated_cb (BdThreadPicker *self)
{
  if (bd_table_get_n_rows (self->table) > 0)
    activated_cb (self, BD_NONE);
}

static void
all_clicked_cb (BdThreadPicker *self)
{
  bd_query_set_tracks (self->query, NULL, 0);
  gtk_menu_button_popdown (self->button);
  announce_choice (self);
}

static gboolean
focus_list_cb (GtkWidget *entry, GVariant *arguments, gpointer data)
{
  BdThreadPicker *self = data;

  bd_table_select (self->table, bd_table_get_item (self->table, 0));
  return gtk_widget_grab_focus (GTK_WIDGET (self->table));
}

static GtkWidget *
build_search_row (BdThreadPicker *self)
{
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "spacing", 6, "margin-top", 8, "margin-bottom", 8,
                                 "margin-start", 8, "margin-end", 8, NULL);
  GtkWidget *all = gtk_button_new_with_mnemonic (_ ("_All Threads"));
  GtkEventController *keys = gtk_shortcut_controller_new ();

  self->entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "hexpand", TRUE, "placeholder-text",
                              _ ("Thread, process or id"), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Search threads"), -1);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Down, 0),
                        gtk_callback_action_new (focus_list_cb, self, NULL)));
  gtk_widget_add_controller (self->entry, keys);

  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (show_matches), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (entry_activated_cb), self);
  g_signal_connect_swapped (self->entry, "stop-search", G_CALLBACK (gtk_menu_button_popdown),
                            self->button);
  g_signal_connect_swapped (all, "clicked", G_CALLBACK (all_clicked_cb), self);

  gtk_box_append (GTK_BOX (row), self->entry);
  gtk_box_append (GTK_BOX (row), all);
  return row;
}

static GtkWidget *
build_table (BdThreadPicker *self)
{
  static const BdShownColumn shown[] = { { "name" }, { "total" }, { NULL } };
  BdTable *table = self->table =
      bd_table_new (_ ("Threads by process"), &bd_thread_list_source, shown);

  bd_table_set_sort (table, (BdSortOrder){ BD_THREAD_COLUMN_COST, TRUE });
  bd_table_set_single_click (table, TRUE);
  bd_table_set_empty_text (table, _ ("No thread matches the search."));
  gtk_widget_remove_css_class (GTK_WIDGET (table), "view");
  g_signal_connect_swapped (table, "toggled", G_CALLBACK (toggled_cb), self);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (activated_cb), self);
  return GTK_WIDGET (table);
}

static GtkWidget *
build_popover (BdThreadPicker *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *popover = g_object_new (GTK_TYPE_POPOVER, "child", box, NULL);
  GtkWidget *hint =
      g_object_new (GTK_TYPE_LABEL, "label", _ ("Choose a name to see it alone, or tick several."),
                    "wrap", TRUE, "margin-top", 8, "margin-bottom", 8, "css-classes",
                    (const char *[]){ "caption", "dim-label", NULL }, NULL);

  gtk_box_append (box, build_search_row (self));
  gtk_box_append (box, build_table (self));
  gtk_box_append (box, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (box, hint);

  gtk_widget_add_css_class (popover, "bd-thread-list");
  g_signal_connect_swapped (popover, "map", G_CALLBACK (gtk_widget_grab_focus), self->entry);
  g_signal_connect_swapped (popover, "closed", G_CALLBACK (drop_list), self);
  return popover;
}

static void
prepare_popup_cb (GtkMenuButton *button, gpointer data)
{
  BdThreadPicker *self = data;

  gtk_editable_set_text (GTK_EDITABLE (self->entry), "");
  make_list (self);
}

static void
bd_thread_picker_dispose (GObject *object)
{
  BdThreadPicker *self = BD_THREAD_PICKER (object);

  if (self->button != NULL)
    {
      g_signal_handlers_disconnect_by_data (gtk_menu_button_get_popover (self->button), self);
      drop_list (self);
      gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->button)));
    }

  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);

  G_OBJECT_CLASS (bd_thread_picker_parent_class)->dispose (object);
}

static void
bd_thread_picker_class_init (BdThreadPickerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_thread_picker_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (klass), GTK_TYPE_BIN_LAYOUT);

  g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
bd_thread_picker_init (BdThreadPicker *self)
{
  self->label =
      g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 28, NULL);
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", self->label, "always-show-arrow",
                               TRUE, "tooltip-text", _ ("Choose Threads"), NULL);
  gtk_menu_button_set_popover (self->button, build_popover (self));
  gtk_menu_button_set_create_popup_func (self->button, prepare_popup_cb, self, NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->button), GTK_WIDGET (self));

  /* The table expands within its popover, and the button must not inherit that. */
  gtk_widget_set_hexpand (GTK_WIDGET (self), FALSE);
  gtk_widget_set_vexpand (GTK_WIDGET (self), FALSE);
  update_label (self);
}

GtkWidget *
bd_thread_picker_new (void)
{
  return g_object_new (BD_TYPE_THREAD_PICKER, NULL);
}

void
bd_thread_picker_set_query (BdThreadPicker *self, const BdProfile *profile, const BdQuery *query)
{
  if (profile == self->profile && bd_query_equal (query, self->query))
    return;

  g_autoptr (BdProfile) old_profile = self->profile;
  g_autoptr (BdQuery) old_query = self->query;

  self->profile = bd_profile_ref (profile);
  self->query = bd_query_copy (query);
  update_label (self);

  if (self->list != NULL)
    make_list (self);
}

void
bd_thread_picker_apply (BdThreadPicker *self, BdQuery *query)
{
  g_return_if_fail (self->query != NULL);

  const GArray *tracks = self->query->tracks;

  bd_query_set_tracks (query, tracks != NULL ? (const BdTrackIndex *) tracks->data : NULL,
                       tracks != NULL ? tracks->len : 0);
}

void
bd_thread_picker_popup (BdThreadPicker *self)
{
  if (self->profile != NULL)
    gtk_menu_button_popup (self->button);
}
