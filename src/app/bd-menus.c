#include "config.h"

#include "app/bd-menus.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-transform.h"
#include "app/bd-keys.h"
#include "profile/bd-excerpt.h"

/* Submenus come first, in the order in which the table first names them. */
static void
prepend_transforms (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_autoptr (GHashTable) submenus = g_hash_table_new (g_str_hash, g_str_equal);

  for (BdTransformKind kind = 0; kind < BD_N_TRANSFORM_KINDS; kind++)
    {
      const BdTransformType *type = &bd_transform_types[kind];
      g_autofree char *action = g_strconcat ("win.transform::", type->id, NULL);

      if (type->submenu != NULL && !g_hash_table_contains (submenus, type->submenu))
        {
          g_autoptr (GMenu) submenu = g_menu_new ();

          g_menu_insert_submenu (section, (int) g_hash_table_size (submenus), _ (type->submenu),
                                 G_MENU_MODEL (submenu));
          g_hash_table_insert (submenus, bd_unconst (type->submenu), submenu);
        }

      if (type->label != NULL)
        g_menu_append (type->submenu != NULL ? g_hash_table_lookup (submenus, type->submenu)
                                             : section,
                       _ (type->label), action);
    }

  g_menu_prepend_section (menu, NULL, G_MENU_MODEL (section));
}

GMenuModel *
bd_menus_get (const char *id)
{
  GMenu *menu = gtk_application_get_menu_by_id (GTK_APPLICATION (g_application_get_default ()), id);

  if (g_object_get_data (G_OBJECT (menu), "is-complete") == NULL)
    {
      if (g_str_equal (id, "function-menu"))
        prepend_transforms (menu);
      bd_keys_label_menu (menu);
      g_object_set_data (G_OBJECT (menu), "is-complete", menu);
    }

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
