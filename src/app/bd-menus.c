#include "app/bd-menus.h"

#include "app/bd-keys.h"
#include "profile/bd-excerpt.h"

GMenuModel *
bd_menus_get (const char *id)
{
  GMenu *menu = gtk_application_get_menu_by_id (GTK_APPLICATION (g_application_get_default ()), id);

  if (g_object_get_data (G_OBJECT (menu), "has-keys") == NULL)
    bd_keys_label_menu (menu);
  g_object_set_data (G_OBJECT (menu), "has-keys", menu);
  return G_MENU_MODEL (menu);
}

void
bd_menu_append_text (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autofree char *text = bd_excerpt_menu_label (label);
  g_autoptr (GMenuItem) item = g_menu_item_new (text, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

GtkWidget *
bd_add_choice (gpointer box,
               const char *action,
               const char *target,
               const char *label,
               const char *tooltip)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "tooltip-text", tooltip,
                                    "focus-on-click", FALSE, NULL);

  if (!gtk_widget_has_css_class (box, "linked"))
    gtk_widget_add_css_class (button, "flat");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_box_append (box, button);
  return button;
}
