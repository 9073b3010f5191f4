#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-menus.h"
#include "app/document/bd-summary.h"
#include "app/pages/bd-pages.h"
#include "app/window/bd-file-lists.h"
#include "app/window/bd-window-private.h"
#include "widgets/bd-plain-text.h"

static GtkWidget *
create_view_button (const BdPageInfo *info)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", _ (info->title), "ellipsize",
                                   PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", label, "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class (button, "flat");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (info->title), -1);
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

void
bd_window_init_header (BdWindow *self)
{
  for (guint i = 0; bd_pages[i] != NULL; i++)
    gtk_box_append (self->switcher, create_view_button (bd_pages[i]));

  gtk_menu_button_set_menu_model (self->menu_button, bd_menus_get ("main-menu"));
  gtk_menu_button_set_create_popup_func (self->recent_button, create_recent_menu, NULL, NULL);
}

static void
refresh_switcher (BdWindow *self, BdDocument *document)
{
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->switcher));

  for (guint i = 0; button != NULL; i++, button = gtk_widget_get_next_sibling (button))
    gtk_widget_set_visible (button,
                            document != NULL && bd_page_info_is_available (bd_pages[i], document));
}

static char *
dup_comparison_title (BdComparisonDocument *pairing)
{
  g_autofree char *before = bd_comparison_document_dup_title (pairing, BD_BEFORE);
  g_autofree char *after = bd_comparison_document_dup_title (pairing, BD_AFTER);

  /* Translators: the title of a comparison, from the file before to the file after. */
  return g_strdup_printf (_ ("%s → %s"), before, after);
}

void
bd_window_refresh_header (BdWindow *self)
{
  BdDocument *document = self->loader == NULL && !self->has_failed ? self->document : NULL;
  gboolean compares = document != NULL && bd_window_shows_comparison (self);
  g_autofree char *title =
      compares ? dup_comparison_title (self->pairing)
               : g_strdup (document != NULL ? bd_document_get_title (document) : _ ("Backdraft"));
  g_autofree char *summary = document != NULL && !compares
                                 ? bd_summarize_profile (bd_document_get_profile (document))
                                 : NULL;
  g_autofree char *tooltip = document != NULL ? g_strjoin ("\n", title, summary, NULL) : NULL;

  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_label_set_text (self->title, title);
  bd_show_line (self->subtitle, summary != NULL ? summary : "");
  bd_show_tooltip (gtk_widget_get_parent (GTK_WIDGET (self->title)), tooltip);
  gtk_widget_set_visible (GTK_WIDGET (self->subtitle), summary != NULL);
  gtk_widget_set_visible (self->details_button, document != NULL && !compares);
  gtk_widget_set_visible (self->sides,
                          document != NULL && !bd_comparison_document_is_empty (self->pairing));
  refresh_switcher (self, document);
}
