#include "config.h"

#include "app/window/bd-shortcuts-window.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "widgets/bd-plain-text.h"

/* A row without keys starts a group. Keys are written as for GtkShortcutLabel.
 * tests/app/test_shortcuts.py fails when the code uses a key that is not here.
 */
static const struct
{
  const char *title;
  const char *keys;
} rows[] = {
  { N_ ("Files and Windows") },
  { N_ ("Open"), "<Control>o" },
  { N_ ("Compare with another file"), "<Control><Shift>o" },
  { N_ ("Reload"), "<Control>r" },
  { N_ ("Save as"), "<Control>s" },
  { N_ ("Cancel a load"), "Escape" },
  { N_ ("New window"), "<Control>n" },
  { N_ ("Close the window"), "<Control>w" },
  { N_ ("Quit"), "<Control>q" },
  { N_ ("Main menu"), "F10" },
  { N_ ("Keyboard shortcuts"), "<Control>question" },

  { N_ ("Exploring") },
  { N_ ("Switch view"), "<Alt>1...9" },
  { N_ ("Search"), "<Control>f slash" },
  { N_ ("Next match"), "<Control>g" },
  { N_ ("Previous match"), "<Control><Shift>g" },
  { N_ ("Choose threads"), "<Control>t" },
  { N_ ("Undo"), "<Control>z <Alt>Left" },
  { N_ ("Redo"), "<Control><Shift>z <Alt>Right" },
  { N_ ("Show or hide the timeline"), "F8" },
  { N_ ("Show or hide the details"), "F9" },

  { N_ ("In Any View") },
  { N_ ("Invert"), "i" },
  { N_ ("Show the source"), "l" },
  { N_ ("Copy the stack or row"), "<Control>c" },
  { N_ ("Context menu"), "Menu <Shift>F10" },
  { N_ ("Back out of a zoom or a selection"), "Escape" },

  { N_ ("Transforms") },
  { N_ ("Focus on the function"), "f" },
  { N_ ("Focus on the subtree"), "<Shift>f" },
  { N_ ("Focus on self cost"), "e" },
  { N_ ("Focus on the category"), "g" },
  { N_ ("Merge the function"), "m" },
  { N_ ("Merge this call"), "<Shift>m" },
  { N_ ("Drop samples with the function"), "d" },
  { N_ ("Collapse the subtree"), "c" },
  { N_ ("Collapse the library"), "<Shift>c" },
  { N_ ("Collapse recursion"), "r" },
  { N_ ("Collapse direct recursion"), "<Shift>r" },
  { N_ ("Only my code"), "o" },
  { N_ ("Fold matching frames"), "<Shift>o" },
  { N_ ("Only inside markers"), "k" },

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
  { N_ ("Expand all threads"), "asterisk" },
  { N_ ("Find threads"), "t" },
  { N_ ("Backtrack from the selection"), "b" },
  { N_ ("Pin the thread"), "p" },
  { N_ ("Hide the thread"), "h" },
  { N_ ("Show all threads"), "<Shift>h" },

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
  { N_ ("Previous or next collection"), "bracketleft bracketright" },
  { N_ ("Show what triggered the collection"), "t" },

  { N_ ("Backtrack") },
  { N_ ("Find objectives"), "o" },
  { N_ ("Previous or next occurrence"), "bracketleft bracketright" },
  { N_ ("Walk back from the selection"), "b" },
  { N_ ("Show or hide the threads"), "t" },
  { N_ ("Show the selection in the flame graph"), "v" },
  { N_ ("Show the selection in the chart"), "<Shift>v" },

  { N_ ("Compare") },
  { N_ ("Switch the way of comparing"), "<Control>1...5" },
  { N_ ("Swap A and B"), "x" },
  { N_ ("Normalize"), "n" },
  { N_ ("Show or hide the timelines"), "t" },

  { N_ ("Timeline") },
  { N_ ("Move the range"), "Left Right" },
  { N_ ("Move its start"), "<Control>Left <Control>Right" },
  { N_ ("Move its end"), "<Shift>Left <Shift>Right" },
  { N_ ("Clear the range"), "Escape" },
  { N_ ("Previous or next thread"), "Up Down" },
  { N_ ("Pick the thread"), "Return space" },
};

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
bd_shortcuts_window_new (GtkWindow *parent)
{
  AdwPreferencesWindow *window =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), "transient-for",
                    parent, "default-width", 640, "default-height", 560, NULL);
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    if (rows[i].keys != NULL)
      adw_preferences_group_add (group, create_row (_ (rows[i].title), rows[i].keys));
    else
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (rows[i].title), NULL);
        adw_preferences_page_add (page, group);
      }

  adw_preferences_window_add (window, page);
  return GTK_WINDOW (window);
}
