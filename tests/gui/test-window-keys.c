/* The table of keys agrees with a real window: its actions exist, and no widget has a key
 * that the table, and so the shortcuts window, leaves out.
 */

#include "app/bd-application.h"
#include "app/bd-keys.h"
#include "app/pages/bd-pages.h"
#include "app/window/bd-window.h"

static BdWindow *window;
static GHashTable *listed; /* the keyvals in the table, in lower case */

static void
settle (void)
{
  while (bd_window_is_busy (window) || g_main_context_pending (NULL))
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (1000);
}

/* The pages of a comparison stay when a side is explored, so in the end the window has them all. */
static void
build_all_pages (GtkApplication *application)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "..", "data", "examples", "chromium-click.json.gz", NULL);

  window = bd_window_new (application);
  bd_opener_open (bd_window_get_opener (window), (const char *[]){ path, path, NULL });
  gtk_window_present (GTK_WINDOW (window));
  settle ();
  for (guint i = 0; bd_pages[i] != NULL; i++)
    {
      /* It is only for heap snapshots, and has no keys of its own. */
      if (bd_pages[i] == &bd_heap_page_info)
        continue;

      g_object_set (bd_window_get_documents (window), "view", bd_pages[i]->name, NULL);
      settle ();
      g_assert_true (bd_page_get_info (bd_window_get_page (window)) == bd_pages[i]);
    }
}

static void
list_keys (void)
{
  listed = g_hash_table_new (NULL, NULL);
  for (const BdKey *row = bd_keys_get (); row->title != NULL || row->keys != NULL; row++)
    {
      g_auto (GStrv) keys = g_strsplit (row->keys != NULL ? row->keys : "", " ", -1);

      for (GStrv key = keys; *key != NULL; key++)
        {
          g_auto (GStrv) ends = g_strsplit (*key, "...", -1);
          guint first;

          g_assert_true (gtk_accelerator_parse (ends[0], &first, NULL));
          for (guint keyval = first;
               keyval <= (ends[1] != NULL ? gdk_keyval_from_name (ends[1]) : first); keyval++)
            g_hash_table_add (listed, GUINT_TO_POINTER (keyval));
        }
    }
}

static void
test_actions_exist (void)
{
  for (const BdKey *row = bd_keys_get (); row->title != NULL || row->keys != NULL; row++)
    {
      g_assert_true ((row->action != NULL) == (row->scopes != 0));
      if (row->action == NULL)
        continue;

      g_autofree char *name = NULL;
      g_autoptr (GVariant) parameter = NULL;
      gpointer map =
          g_str_has_prefix (row->action, "app.") ? (gpointer) g_application_get_default () : window;

      g_assert_true (
          g_action_parse_detailed_name (row->action + strlen ("win."), &name, &parameter, NULL));
      if (strstr (row->keys, "...") != NULL)
        parameter = g_variant_ref_sink (g_variant_new_int32 (1));
      if (!g_action_group_has_action (map, name))
        g_error ("There is no action %s", name);

      const GVariantType *type = g_action_group_get_action_parameter_type (map, name);

      g_assert_true (parameter != NULL ? g_variant_is_of_type (parameter, type) : type == NULL);
    }
}

static void
test_no_key_is_bound_twice (void)
{
  for (const BdKey *row = bd_keys_get (); row->title != NULL || row->keys != NULL; row++)
    for (const BdKey *other = bd_keys_get (); row->action != NULL && other < row; other++)
      if ((row->scopes & other->scopes) && g_str_equal (row->keys, other->keys))
        g_error ("%s is both %s and %s", row->keys, row->action, other->action);
}

static gboolean
is_listed (guint keyval)
{
  const char *name = gdk_keyval_name (keyval);

  /* These are second spellings of keys that are listed. */
  return name == NULL || g_str_has_prefix (name, "KP_") || g_str_has_prefix (name, "ISO_") ||
         keyval == GDK_KEY_equal ||
         g_hash_table_contains (listed, GUINT_TO_POINTER (gdk_keyval_to_lower (keyval)));
}

static void
press_unlisted_keys (GtkWidget *widget, GtkEventController *controller, guint first, guint last)
{
  for (guint keyval = first; keyval <= last; keyval++)
    {
      gboolean is_taken = FALSE;

      if (!is_listed (keyval))
        g_signal_emit_by_name (controller, "key-pressed", keyval, 0, 0, &is_taken);
      if (is_taken)
        g_error ("%s takes the unlisted key %s", G_OBJECT_TYPE_NAME (widget),
                 gdk_keyval_name (keyval));
    }
}

static void
check_shortcuts (GtkWidget *widget, GListModel *shortcuts)
{
  for (guint i = 0; i < g_list_model_get_n_items (shortcuts); i++)
    {
      g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, i);
      GtkShortcutTrigger *trigger = gtk_shortcut_get_trigger (shortcut);
      guint keyval = GTK_IS_KEYVAL_TRIGGER (trigger)
                         ? gtk_keyval_trigger_get_keyval (GTK_KEYVAL_TRIGGER (trigger))
                         : GDK_KEY_Escape;

      if (!is_listed (keyval))
        g_error ("%s binds the unlisted key %s", G_OBJECT_TYPE_NAME (widget),
                 gdk_keyval_name (keyval));
    }
}

/* Returns how many controllers of keys it has checked. GTK's own widgets are none of our concern.
 */
static guint
check_widget (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);
  gboolean is_ours =
      g_str_has_prefix (G_OBJECT_TYPE_NAME (widget), "Bd") && !GTK_IS_WINDOW (widget);
  guint n_checked = 0;

  for (guint i = 0; is_ours && i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_SHORTCUT_CONTROLLER (controller))
        check_shortcuts (widget, G_LIST_MODEL (controller));
      if (GTK_IS_EVENT_CONTROLLER_KEY (controller))
        {
          press_unlisted_keys (widget, controller, GDK_KEY_space, GDK_KEY_asciitilde);
          press_unlisted_keys (widget, controller, GDK_KEY_BackSpace, GDK_KEY_Delete);
        }
      n_checked +=
          GTK_IS_SHORTCUT_CONTROLLER (controller) || GTK_IS_EVENT_CONTROLLER_KEY (controller);
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    n_checked += check_widget (child);

  return n_checked;
}

static void
test_widgets_have_no_other_keys (void)
{
  g_assert_cmpuint (check_widget (GTK_WIDGET (window)), >, 10);
}

static void
test_menus_show_keys (void)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) section = g_menu_new ();
  g_autofree char *key = NULL;

  g_menu_append (section, NULL, "win.backtrack-show-in::chart");
  g_menu_append (section, NULL, "win.about");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  bd_keys_label_menu (menu);

  g_assert_true (g_menu_model_get_item_attribute (G_MENU_MODEL (section), 0, "accel", "s", &key));
  g_assert_cmpstr (key, ==, "<Shift>v");
  g_assert_null (g_menu_model_get_item_attribute_value (G_MENU_MODEL (section), 1, "accel", NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  GtkApplication *application = GTK_APPLICATION (bd_application_new ());

  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  build_all_pages (application);
  list_keys ();

  g_test_add_func ("/keys/actions-exist", test_actions_exist);
  g_test_add_func ("/keys/bound-once", test_no_key_is_bound_twice);
  g_test_add_func ("/keys/widgets", test_widgets_have_no_other_keys);
  g_test_add_func ("/keys/menus", test_menus_show_keys);

  return g_test_run ();
}
