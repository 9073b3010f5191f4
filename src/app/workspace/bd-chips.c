#include "config.h"

#include "app/workspace/bd-chips.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-transform-choice.h"
#include "app/workspace/bd-query-labels.h"
#include "profile/bd-excerpt.h"

/* @action is a detailed action name, which removes the chip. */
static void
add_chip (GtkWidget *bar, const char *whole_text, const char *action)
{
  g_autofree char *text = bd_excerpt_line (whole_text);
  /* Translators: %s is a filter, such as “Idle hidden”. */
  g_autofree char *purpose = g_strdup_printf (_ ("Remove “%s”"), text);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *chip = g_object_new (GTK_TYPE_BUTTON, "child", content, "tooltip-text", purpose,
                                  "valign", GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL);

  gtk_box_append (GTK_BOX (content),
                  g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                "max-width-chars", 32, NULL));
  gtk_box_append (GTK_BOX (content), gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip, "chip");
  gtk_accessible_update_property (GTK_ACCESSIBLE (chip), GTK_ACCESSIBLE_PROPERTY_LABEL, purpose,
                                  -1);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (chip), action);
  gtk_widget_set_parent (chip, bar);
}

static void
add_range_chip (GtkWidget *bar, const BdProfile *profile, BdRange range)
{
  g_autofree char *text = bd_query_labels_dup_range (profile, range);

  add_chip (bar, text, "win.clear-range");
}

void
bd_chips_fill (GtkWidget *bar, const BdProfile *profile, const BdQuery *query)
{
  GtkWidget *old;

  while (gtk_widget_has_css_class (old = gtk_widget_get_last_child (bar), "chip"))
    gtk_widget_unparent (old);

  if (query->hide_idle)
    add_chip (bar, _ ("Idle hidden"), "win.hide-idle");
  if (bd_query_has_range (query))
    add_range_chip (bar, profile, query->range);

  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    {
      g_autofree char *text = bd_transform_describe (bd_query_get_transform (query, i), profile);
      g_autofree char *action = g_strdup_printf ("win.remove-transform(%u)", i);

      add_chip (bar, text, action);
    }
}
