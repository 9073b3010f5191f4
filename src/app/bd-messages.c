#include "config.h"

#include "app/bd-messages.h"

#include <glib/gi18n.h>

#include "profile/bd-excerpt.h"

void
bd_notify (gpointer widget, const char *message)
{
  g_autofree char *markup = bd_excerpt_markup (message);

  adw_toast_overlay_add_toast (
      ADW_TOAST_OVERLAY (gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY)),
      adw_toast_new (markup));
}

void
bd_tell (gpointer widget, const char *heading, const char *body)
{
  g_autofree char *line = bd_excerpt_line (heading);
  g_autofree char *lines = bd_excerpt_lines (body);
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), line, lines);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

void
bd_copy_and_notify (gpointer widget, const char *text, const char *message)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  bd_notify (widget, message);
}

GtkWidget *
bd_copy_button_new (const char *command)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "valign", GTK_ALIGN_CENTER,
                    "has-frame", FALSE, "tooltip-text", _ ("Copy Command"), NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", command);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.copy-text");
  return button;
}
