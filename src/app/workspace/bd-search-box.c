#include "config.h"

#include "app/workspace/bd-search-box.h"

#include "app/document/bd-summary.h"

struct _BdSearchBox
{
  GtkBox parent_instance;

  BdDocument *document;
  gboolean is_setting_text;
  gboolean counts_functions;

  GtkWidget *entry;
  GtkWidget *result;
  GtkWidget *steps;
};

G_DEFINE_FINAL_TYPE (BdSearchBox, bd_search_box, GTK_TYPE_BOX)

static void
show_text (BdSearchBox *self, const char *text)
{
  if (g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (self->entry))))
    return;

  self->is_setting_text = TRUE;
  gtk_editable_set_text (GTK_EDITABLE (self->entry), text);
  self->is_setting_text = FALSE;
}

static void
show_matches (BdSearchBox *self, const BdQueryResult *answer)
{
  const GError *error = answer->search_error;
  g_autofree char *summary =
      self->counts_functions || error != NULL ? bd_summarize_matches (answer) : g_strdup ("");

  gtk_label_set_text (GTK_LABEL (self->result), summary);
  gtk_widget_set_tooltip_text (self->result, error != NULL ? error->message : NULL);
  gtk_widget_set_visible (self->result, summary[0] != '\0');
  gtk_widget_set_visible (self->steps, summary[0] != '\0');

  if (error != NULL)
    gtk_widget_add_css_class (self->entry, "error");
  else
    gtk_widget_remove_css_class (self->entry, "error");
}

static void
document_changed_cb (BdSearchBox *self, BdChanges changes)
{
  const char *search = bd_document_get_query (self->document)->search;
  const BdQueryResult *answer = bd_document_get_result (self->document);

  if (changes & BD_CHANGED_QUERY)
    show_text (self, search != NULL ? search : "");
  if ((changes & BD_CHANGED_MATCHES) && answer != NULL)
    show_matches (self, answer);
}

static void
text_changed_cb (BdSearchBox *self)
{
  if (!self->is_setting_text)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.search", "s",
                                gtk_editable_get_text (GTK_EDITABLE (self->entry)));
}

static void
next_cb (BdSearchBox *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.next-match", NULL);
}

static void
stop_cb (BdSearchBox *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.search", "s", "");
  gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-view", NULL);
}

static void
bd_search_box_dispose (GObject *object)
{
  g_clear_object (&BD_SEARCH_BOX (object)->document);

  G_OBJECT_CLASS (bd_search_box_parent_class)->dispose (object);
}

static void
bd_search_box_class_init (BdSearchBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_search_box_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/workspace/bd-search-box.ui");
  gtk_widget_class_bind_template_child (widget_class, BdSearchBox, entry);
  gtk_widget_class_bind_template_child (widget_class, BdSearchBox, result);
  gtk_widget_class_bind_template_child (widget_class, BdSearchBox, steps);
  gtk_widget_class_bind_template_callback (widget_class, text_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, next_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
}

static void
bd_search_box_init (BdSearchBox *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
bd_search_box_bind (BdSearchBox *self, BdDocument *document)
{
  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  document_changed_cb (self, BD_CHANGED_ALL);
}

void
bd_search_box_focus (BdSearchBox *self)
{
  gtk_widget_grab_focus (self->entry);
  gtk_editable_select_region (GTK_EDITABLE (self->entry), 0, -1);
}

void
bd_search_box_set_counts_functions (BdSearchBox *self, gboolean counts_functions)
{
  self->counts_functions = counts_functions;
  document_changed_cb (self, BD_CHANGED_MATCHES);
}
