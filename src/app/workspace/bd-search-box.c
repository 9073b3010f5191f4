#include "config.h"

#include "app/workspace/bd-search-box.h"

#include <glib/gi18n.h>

struct _BdSearchBox
{
  GtkBox parent_instance;

  GObject *document;
  gboolean counts_functions;

  GtkWidget *entry;
  GtkWidget *result;
  GtkWidget *steps;
};

G_DEFINE_FINAL_TYPE (BdSearchBox, bd_search_box, GTK_TYPE_BOX)

static void
show_matches (BdSearchBox *self)
{
  g_autofree char *problem = NULL;
  g_autofree char *summary = NULL;

  g_object_get (self->document, "search-problem", &problem, NULL);
  if (self->counts_functions)
    g_object_get (self->document, "matches", &summary, NULL);
  else
    summary = g_strdup (problem[0] != '\0' ? _ ("Bad expression") : "");

  gtk_label_set_text (GTK_LABEL (self->result), summary);
  gtk_widget_set_tooltip_text (self->result, problem[0] != '\0' ? problem : NULL);
  gtk_widget_set_visible (self->result, summary[0] != '\0');
  gtk_widget_set_visible (self->steps, summary[0] != '\0');

  if (problem[0] != '\0')
    gtk_widget_add_css_class (self->entry, "error");
  else
    gtk_widget_remove_css_class (self->entry, "error");
}

static void
next_cb (BdSearchBox *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.next-match", NULL);
}

static void
stop_cb (BdSearchBox *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->entry), "");
  gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-view", NULL);
}

static void
bd_search_box_class_init (BdSearchBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/workspace/bd-search-box.ui");
  gtk_widget_class_bind_template_child (widget_class, BdSearchBox, entry);
  gtk_widget_class_bind_template_child (widget_class, BdSearchBox, result);
  gtk_widget_class_bind_template_child (widget_class, BdSearchBox, steps);
  gtk_widget_class_bind_template_callback (widget_class, next_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
}

static void
bd_search_box_init (BdSearchBox *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
bd_search_box_bind (BdSearchBox *self, gpointer document)
{
  self->document = document;
  g_object_bind_property (document, "search", self->entry, "text",
                          G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  bd_base_document_follow (document, G_CALLBACK (show_matches), self);
}

gboolean
bd_search_box_focus_within (GtkWidget *widget)
{
  if (GTK_IS_SEARCH_ENTRY (widget))
    {
      gtk_widget_grab_focus (widget);
      gtk_editable_select_region (GTK_EDITABLE (widget), 0, -1);
      return TRUE;
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_mapped (child) && bd_search_box_focus_within (child))
      return TRUE;

  return FALSE;
}

void
bd_search_box_set_counts_functions (BdSearchBox *self, gboolean counts_functions)
{
  self->counts_functions = counts_functions;
  show_matches (self);
}
