#include "widgets/bd-plain-text.h"

#include "profile/bd-excerpt.h"

void
bd_show_line (GtkLabel *label, const char *text)
{
  g_autofree char *line = bd_excerpt_line (text);

  gtk_label_set_text (label, line);
}

void
bd_show_lines (GtkLabel *label, const char *text)
{
  g_autofree char *lines = bd_excerpt_lines (text);

  gtk_label_set_text (label, lines);
}

void
bd_show_tooltip (GtkWidget *widget, const char *text)
{
  g_autofree char *lines = text != NULL ? bd_excerpt_lines (text) : NULL;

  gtk_widget_set_tooltip_text (widget, lines);
}

static void
speak (GtkAccessible *accessible, GtkAccessibleProperty property, const char *text)
{
  g_autofree char *line = bd_excerpt_line (text != NULL ? text : "");

  gtk_accessible_update_property (accessible, property, line, -1);
}

void
bd_speak_name (gpointer accessible, const char *text)
{
  speak (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, text);
}

void
bd_speak_description (gpointer accessible, const char *text)
{
  speak (accessible, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text);
}
