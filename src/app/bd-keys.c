#include "config.h"

#include "app/bd-keys.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "analysis/query/bd-transform.h"
#include "widgets/bd-plain-text.h"

static const char transforms_title[] = N_ ("Transforms");

static const BdKey fixed_keys[] = {
  { N_ ("Files and Windows") },
  { N_ ("Open"), "<Control>o", "win.open", BD_KEYS_WINDOW },
  { N_ ("Compare with another file"), "<Control><Shift>o", "win.compare", BD_KEYS_WINDOW },
  { N_ ("Reload"), "<Control>r", "win.reload", BD_KEYS_WINDOW },
  { N_ ("Save as"), "<Control>s", "win.save-as", BD_KEYS_WINDOW },
  { N_ ("Cancel a load"), "Escape", "win.cancel", BD_KEYS_WINDOW },
  { N_ ("New window"), "<Control>n", "app.new-window", BD_KEYS_WINDOW },
  { N_ ("Close the window"), "<Control>w", "win.close", BD_KEYS_WINDOW },
  { N_ ("Quit"), "<Control>q", "app.quit", BD_KEYS_WINDOW },
  { N_ ("Main menu"), "F10" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "win.show-shortcuts", BD_KEYS_WINDOW },

  { N_ ("Exploring") },
  { N_ ("Switch view"), "<Alt>1...9", "win.nth-view", BD_KEYS_WINDOW },
  { N_ ("Search"), "<Control>f", "win.find", BD_KEYS_WINDOW },
  { NULL, "slash", "win.find", BD_KEYS_PAGES | BD_KEYS_COMPARE },
  { N_ ("Next match"), "<Control>g", "win.next-match", BD_KEYS_WINDOW },
  { N_ ("Previous match"), "<Control><Shift>g", "win.previous-match", BD_KEYS_WINDOW },
  { N_ ("Choose threads"), "<Control>t", "win.choose-threads", BD_KEYS_WINDOW },
  { N_ ("Undo"), "<Control>z", "win.undo", BD_KEYS_WORKSPACE | BD_KEYS_COMPARE },
  { NULL, "<Alt>Left", "win.undo", BD_KEYS_WINDOW },
  { N_ ("Redo"), "<Control><Shift>z", "win.redo", BD_KEYS_WORKSPACE | BD_KEYS_COMPARE },
  { NULL, "<Alt>Right", "win.redo", BD_KEYS_WINDOW },
  { N_ ("Show or hide the timeline"), "F8", "win.show-timeline", BD_KEYS_WINDOW },
  { N_ ("Show or hide the details"), "F9", "win.show-details", BD_KEYS_WINDOW },

  { N_ ("In Any View") },
  { N_ ("Invert"), "i", "win.invert", BD_KEYS_PAGES },
  { N_ ("Show the source"), "l", "win.show-source", BD_KEYS_PAGES },
  { N_ ("Copy the stack or row"), "<Control>c", "win.copy-stack",
    BD_KEYS_PAGES | BD_KEYS_TREE | BD_KEYS_CHART },
  { N_ ("Context menu"), "Menu <Shift>F10" },
  { N_ ("Back out of a zoom or a selection"), "Escape", "win.clear-selection", BD_KEYS_PAGES },

  { transforms_title },

  { N_ ("Flame Graphs and Charts") },
  { N_ ("Caller or callee"), "Up Down" },
  { N_ ("Previous or next in the row"), "Left Right" },
  { N_ ("First or last"), "Home End" },
  { N_ ("Zoom to the selection"), "Return" },
  { N_ ("Zoom in or out"), "plus minus" },
  { N_ ("Reset the zoom"), "0" },
  { N_ ("Pan left or right"), "<Shift>a <Shift>d" },
  { N_ ("Scroll up or down"), "<Shift>w <Shift>s" },
  { N_ ("Scroll by a page"), "Page_Up Page_Down" },

  { N_ ("Chart") },
  { N_ ("Select the box’s range"), "space" },
  { N_ ("Previous or next thread"), "<Shift>Up <Shift>Down" },
  { N_ ("On a thread’s name: collapse or expand"), "Return" },
  { N_ ("On a thread’s name: fewer or more rows"), "Left Right" },
  { N_ ("Expand all threads"), "asterisk", "win.chart-expand-all", BD_KEYS_CHART },
  { N_ ("Find threads"), "t", "win.chart-focus-filter", BD_KEYS_CHART },
  { N_ ("Backtrack from the selection"), "b", "win.chart-backtrack", BD_KEYS_CHART },
  { N_ ("Pin the thread"), "p", "win.chart-pin-thread", BD_KEYS_CHART },
  { N_ ("Hide the thread"), "h", "win.chart-hide-thread", BD_KEYS_CHART },
  { N_ ("Show all threads"), "<Shift>h", "win.chart-show-threads", BD_KEYS_CHART },

  { N_ ("Trees and Tables") },
  { N_ ("Previous or next row"), "Up Down" },
  { N_ ("Previous or next page"), "Page_Up Page_Down" },
  { N_ ("First or last row"), "Home End" },
  { N_ ("Collapse or expand"), "Left Right" },
  { N_ ("Expand all below the row"), "asterisk" },
  { N_ ("Activate the row"), "Return" },
  { N_ ("Next or previous matching row"), "F3 <Shift>F3" },
  { N_ ("Copy the whole table"), "<Control><Shift>c" },

  { N_ ("Allocations") },
  { N_ ("Previous or next collection"), "bracketleft", "win.previous-collection",
    BD_KEYS_ALLOCATIONS },
  { NULL, "bracketright", "win.next-collection", BD_KEYS_ALLOCATIONS },
  { N_ ("Show what triggered the collection"), "t", "win.show-allocation-triggers",
    BD_KEYS_ALLOCATIONS },

  { N_ ("Backtrack") },
  { N_ ("Find objectives"), "o", "win.backtrack-focus-filter", BD_KEYS_BACKTRACK },
  { N_ ("Previous or next occurrence"), "bracketleft", "win.backtrack-step-occurrence(-1)",
    BD_KEYS_BACKTRACK },
  { NULL, "bracketright", "win.backtrack-step-occurrence(1)", BD_KEYS_BACKTRACK },
  { N_ ("Walk back from the selection"), "b", "win.backtrack-from-selection", BD_KEYS_BACKTRACK },
  { N_ ("Show or hide the threads"), "t", "win.backtrack-threads", BD_KEYS_BACKTRACK },
  { N_ ("Show the selection in the flame graph"), "v", "win.backtrack-show-in::flame",
    BD_KEYS_BACKTRACK },
  { N_ ("Show the selection in the chart"), "<Shift>v", "win.backtrack-show-in::chart",
    BD_KEYS_BACKTRACK },

  { N_ ("Compare") },
  { N_ ("Switch the way of comparing"), "<Control>1...6", "win.compare-nth-view", BD_KEYS_COMPARE },
  { N_ ("Swap A and B"), "x", "win.swap-sides", BD_KEYS_COMPARE },
  { N_ ("Normalize"), "n", "win.compare-normalize", BD_KEYS_COMPARE },
  { N_ ("Show or hide the timelines"), "t", "win.compare-timelines", BD_KEYS_COMPARE },

  { N_ ("Timeline") },
  { N_ ("Move the range"), "Left Right" },
  { N_ ("Move its start"), "<Control>Left <Control>Right" },
  { N_ ("Move its end"), "<Shift>Left <Shift>Right" },
  { N_ ("Clear the range"), "Escape" },
  { N_ ("Previous or next thread"), "Up Down" },
  { N_ ("Pick the thread"), "Return space" },
};

static void
append_transforms (GArray *rows)
{
  for (BdTransformKind kind = 0; kind < BD_N_TRANSFORM_KINDS; kind++)
    {
      const BdTransformType *type = &bd_transform_types[kind];
      g_autofree char *action = g_strconcat ("win.transform::", type->id, NULL);
      BdKey row = { type->key_title, type->key, g_intern_string (action), BD_KEYS_PAGES };

      if (type->key != NULL)
        g_array_append_val (rows, row);
    }
}

const BdKey *
bd_keys_get (void)
{
  static GArray *rows;

  if (rows == NULL)
    {
      rows = g_array_new (TRUE, FALSE, sizeof (BdKey));
      for (gsize i = 0; i < G_N_ELEMENTS (fixed_keys); i++)
        {
          g_array_append_val (rows, fixed_keys[i]);
          if (fixed_keys[i].title == transforms_title)
            append_transforms (rows);
        }
    }

  return &g_array_index (rows, BdKey, 0);
}

static gboolean
is_end (const BdKey *row)
{
  return row->title == NULL && row->keys == NULL;
}

typedef void (*BindFunc) (gpointer target, const char *key, const char *detailed_action);

static void
bind_scope (BdKeyScopes scope, BindFunc bind, gpointer target)
{
  for (const BdKey *row = bd_keys_get (); !is_end (row); row++)
    {
      if (!(row->scopes & scope))
        continue;

      const char *dots = strstr (row->keys, "...");

      if (dots == NULL)
        {
          bind (target, row->keys, row->action);
          continue;
        }

      for (char digit = dots[-1]; digit <= dots[strlen ("...")]; digit++)
        {
          g_autofree char *key =
              g_strdup_printf ("%.*s%c", (int) (dots - 1 - row->keys), row->keys, digit);
          g_autofree char *action = g_strdup_printf ("%s(%c)", row->action, digit);

          bind (target, key, action);
        }
    }
}

static void
add_accelerator (gpointer application, const char *key, const char *action)
{
  gtk_application_set_accels_for_action (application, action, (const char *[]){ key, NULL });
}

void
bd_keys_install (GtkApplication *application)
{
  bind_scope (BD_KEYS_WINDOW, add_accelerator, application);
}

static void
add_shortcut (gpointer controller, const char *key, const char *action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) parameter = NULL;

  g_action_parse_detailed_name (action, &name, &parameter, NULL);

  GtkShortcut *shortcut =
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (key), gtk_named_action_new (name));

  gtk_shortcut_set_arguments (shortcut, parameter);
  gtk_shortcut_controller_add_shortcut (controller, shortcut);
}

GtkEventController *
bd_keys_add (gpointer widget, BdKeyScopes scope)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  bind_scope (scope, add_shortcut, controller);
  gtk_widget_add_controller (widget, controller);
  return controller;
}

static void
label_item (gpointer item, const char *key, const char *action)
{
  g_autoptr (GVariant) name = g_menu_item_get_attribute_value (item, G_MENU_ATTRIBUTE_ACTION, NULL);
  g_autoptr (GVariant) target =
      g_menu_item_get_attribute_value (item, G_MENU_ATTRIBUTE_TARGET, NULL);
  g_autofree char *own =
      name != NULL ? g_action_print_detailed_name (g_variant_get_string (name, NULL), target)
                   : NULL;

  if (g_strcmp0 (own, action) == 0)
    g_menu_item_set_attribute (item, "accel", "s", key);
}

void
bd_keys_label_menu (GMenu *menu)
{
  for (int i = 0; i < g_menu_model_get_n_items (G_MENU_MODEL (menu)); i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new_from_model (G_MENU_MODEL (menu), i);
      g_autoptr (GMenuModel) section = g_menu_item_get_link (item, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_item_get_link (item, G_MENU_LINK_SUBMENU);

      if (section != NULL || submenu != NULL)
        {
          bd_keys_label_menu (G_MENU (section != NULL ? section : submenu));
          continue;
        }

      bind_scope (~(BD_KEYS_WINDOW | BD_KEYS_WORKSPACE | BD_KEYS_COMPARE), label_item, item);
      g_menu_remove (menu, i);
      g_menu_insert_item (menu, i, item);
    }
}

static void
append_labels (GString *text, GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget))
    g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "",
                            gtk_label_get_text (GTK_LABEL (widget)));

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    append_labels (text, child);
}

static GtkWidget *
create_row (const char *title, const char *keys)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);
  GtkWidget *label = gtk_shortcut_label_new (keys);
  g_autoptr (GString) spoken = g_string_new (NULL);

  append_labels (spoken, label);
  bd_speak_description (row, spoken->str);
  gtk_widget_add_css_class (row, "key");
  gtk_widget_set_valign (label, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), label);

  return row;
}

/* GtkShortcutsWindow is deprecated, takes only XML, and is too high for a small screen. */
GtkWindow *
bd_keys_create_window (GtkWindow *parent)
{
  AdwPreferencesWindow *window =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), "transient-for",
                    parent, "default-width", 640, "default-height", 560, NULL);
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = NULL;

  for (const BdKey *row = bd_keys_get (); !is_end (row); row++)
    if (row->keys == NULL)
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (row->title), NULL);
        adw_preferences_page_add (page, group);
      }
    else if (row->title != NULL)
      {
        g_autoptr (GString) keys = g_string_new (row->keys);

        for (const BdKey *more = row + 1; more->title == NULL && !is_end (more); more++)
          g_string_append_printf (keys, " %s", more->keys);
        adw_preferences_group_add (group, create_row (_ (row->title), keys->str));
      }

  adw_preferences_window_add (window, page);
  return GTK_WINDOW (window);
}
