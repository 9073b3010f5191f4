#include "config.h"

#include "app/bd-spoken-names.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "widgets/bd-plain-text.h"

/* Returns the text of the first label within @widget, or NULL. */
static const char *
find_text (GtkWidget *widget)
{
  const char *text = GTK_IS_LABEL (widget) ? gtk_label_get_text (GTK_LABEL (widget)) : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && text == NULL;
       child = gtk_widget_get_next_sibling (child))
    text = find_text (child);

  return text;
}

static gboolean
has_mnemonic (GtkWidget *widget)
{
  return (GTK_IS_BUTTON (widget) && gtk_button_get_use_underline (GTK_BUTTON (widget))) ||
         (GTK_IS_CHECK_BUTTON (widget) &&
          gtk_check_button_get_use_underline (GTK_CHECK_BUTTON (widget)));
}

static gboolean
is_within (GtkWidget *widget, GType type)
{
  return gtk_widget_get_ancestor (widget, type) != NULL;
}

static gboolean
is_unnamed_icon (GtkWidget *widget)
{
  g_autofree char *icon = NULL;

  if (GTK_IS_BUTTON (widget) || GTK_IS_MENU_BUTTON (widget))
    g_object_get (widget, "icon-name", &icon, NULL);

  return icon != NULL &&
         !gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL);
}

/* Returns NULL for a widget whose name is right as it is. */
static const char *
choose_name (GtkWidget *widget)
{
  GtkAccessibleRole role = gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (widget));

  /* GTK 4.8 would say "_Cancel Cancel". */
  if (has_mnemonic (widget))
    return find_text (widget);

  if (role == GTK_ACCESSIBLE_ROLE_LIST_ITEM && is_within (widget, ADW_TYPE_COMBO_ROW))
    return find_text (widget);

  if (role == GTK_ACCESSIBLE_ROLE_SEARCH_BOX && is_within (widget, ADW_TYPE_PREFERENCES_WINDOW))
    return _ ("Search");

  if (GTK_IS_BUTTON (widget) && (is_within (widget, ADW_TYPE_ABOUT_WINDOW) ||
                                 is_within (widget, ADW_TYPE_PREFERENCES_WINDOW)))
    return find_text (widget) != NULL ? find_text (widget) : gtk_widget_get_tooltip_text (widget);

  return is_unnamed_icon (widget) ? gtk_widget_get_tooltip_text (widget) : NULL;
}

static gboolean
map_hook (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkWidget *widget = g_value_get_object (values);
  const char *name = choose_name (widget);

  if (name != NULL)
    {
      gtk_accessible_reset_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
      bd_speak_name (widget, name);
    }

  return TRUE;
}

void
bd_spoken_names_install (void)
{
  g_autoptr (GTypeClass) widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("map", G_TYPE_FROM_CLASS (widget_class)), 0,
                              map_hook, NULL, NULL);
}
