#include "config.h"

#include "app/workspace/bd-status-line.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "app/document/bd-query-labels.h"
#include "paint/bd-color-keys.h"
#include "profile/bd-excerpt.h"
#include "widgets/bd-plain-text.h"
#include "widgets/bd-style.h"

struct _BdStatusLine
{
  GtkBox parent_instance;

  BdDocument *document;

  gboolean has_legend;

  GtkStack *texts;
  GtkLabel *legend;
  GtkInscription *hint;
  GtkWidget *warnings_button;
  GtkLabel *warnings_label;
  GtkLabel *shown;
};

G_DEFINE_FINAL_TYPE (BdStatusLine, bd_status_line, GTK_TYPE_BOX)

/* Names the most prominent colours. */
static void
show_legend (BdStatusLine *self)
{
  const BdQueryResult *result = bd_document_get_result (self->document);

  if (result == NULL)
    return;

  g_autoptr (GArray) keys =
      bd_color_keys_list (result->breakdown, result->functions,
                          bd_document_get_color_by (self->document), bd_style_get_palette ());
  g_autoptr (GString) markup = g_string_new (NULL);

  for (guint i = 0; keys->len > 1 && i < keys->len; i++)
    {
      const BdColorKey *key = &g_array_index (keys, BdColorKey, i);
      g_autofree char *line = bd_excerpt_line (key->name);
      g_autofree char *name = g_markup_escape_text (line, -1);

      g_string_append_printf (markup, "<span color='#%06x'>■</span> %s\u2003", key->fill, name);
    }

  gtk_label_set_markup (self->legend, markup->str);
}

static void
show_warnings (BdStatusLine *self, const BdProfile *profile)
{
  guint n_warnings = 0;

  while (profile->warnings[n_warnings] != NULL)
    n_warnings++;

  g_autofree char *text =
      g_strdup_printf (ngettext ("%u warning", "%u warnings", n_warnings), n_warnings);

  gtk_label_set_text (self->warnings_label, text);
  gtk_widget_set_visible (self->warnings_button, n_warnings > 0);
}

static void
document_changed_cb (BdStatusLine *self, BdChanges changes)
{
  const BdQueryResult *result = bd_document_get_result (self->document);

  if (changes & BD_CHANGED_PROFILE)
    show_warnings (self, bd_document_get_profile (self->document));
  if (changes & (BD_CHANGED_COSTS | BD_CHANGED_COLORS))
    show_legend (self);

  if ((changes & BD_CHANGED_COSTS) && result != NULL)
    {
      g_autofree char *summary = bd_summarize_costs (result);

      bd_show_line (self->shown, summary);
      bd_status_line_set_hint (self, NULL);
    }
}

static void
bd_status_line_class_init (BdStatusLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/workspace/bd-status-line.ui");
  gtk_widget_class_bind_template_child (widget_class, BdStatusLine, texts);
  gtk_widget_class_bind_template_child (widget_class, BdStatusLine, legend);
  gtk_widget_class_bind_template_child (widget_class, BdStatusLine, hint);
  gtk_widget_class_bind_template_child (widget_class, BdStatusLine, warnings_button);
  gtk_widget_class_bind_template_child (widget_class, BdStatusLine, warnings_label);
  gtk_widget_class_bind_template_child (widget_class, BdStatusLine, shown);
}

static void
bd_status_line_init (BdStatusLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
bd_status_line_bind (BdStatusLine *self, BdDocument *document)
{
  self->document = document;
  gtk_widget_set_visible (GTK_WIDGET (self->shown), TRUE);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (show_legend),
                           self, G_CONNECT_SWAPPED);
  bd_base_document_follow (document, G_CALLBACK (document_changed_cb), self);
}

void
bd_status_line_set_hint (BdStatusLine *self, const char *text)
{
  gboolean shows_legend = self->has_legend && text == NULL;

  g_autofree char *line = bd_excerpt_line (text != NULL ? text : "");

  gtk_inscription_set_text (self->hint, line);
  gtk_stack_set_visible_child (self->texts,
                               shows_legend ? GTK_WIDGET (self->legend) : GTK_WIDGET (self->hint));
}

void
bd_status_line_set_has_legend (BdStatusLine *self, gboolean has_legend)
{
  self->has_legend = has_legend;
  bd_status_line_set_hint (self, NULL);
}
