#include "config.h"

#include "app/workspace/bd-minified-bar.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
#include "base/bd-tokens.h"
#include "symbols/bd-symbol-report.h"
#include "widgets/bd-plain-text.h"

struct _BdMinifiedBar
{
  GtkBox parent_instance;

  gboolean was_closed;

  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (BdMinifiedBar, bd_minified_bar, GTK_TYPE_BOX)

static void
document_changed_cb (BdMinifiedBar *self, BdChanges changes, BdDocument *document)
{
  if (!(changes & BD_CHANGED_PROFILE) || self->was_closed)
    return;

  const BdProfile *profile = bd_document_get_profile (document);
  const BdSymbolOutcome *script = profile->symbol_report != NULL
                                      ? bd_symbol_report_get_minified (profile->symbol_report)
                                      : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), script != NULL);
  if (script == NULL)
    return;

  const char *url = bd_profile_get_string (profile, script->name);
  g_autofree char *name =
      bd_slice_dup (bd_tokens_get_base_name ((BdSlice){ url, strcspn (url, "?#") }));
  g_autofree char *text = g_strdup_printf (
      /* Translators: %s is the name of a script. */
      script->problem == NULL
          ? _ ("The names in “%s” look minified, and no source map was found")
          : _ ("The names in “%s” look minified, and its source map was refused"),
      *name != '\0' ? name : url);

  bd_show_line (self->label, text);
}

static void
chosen_cb (gpointer self, const GSList *files, gpointer data)
{
  const char *path = bd_chooser_peek_path (files);

  if (path != NULL)
    gtk_widget_activate_action (self, "win.add-symbols", "^ay", path);
}

static void
add_folder_cb (BdMinifiedBar *self)
{
  bd_choose_files (self, self,
                   &(BdChooserRequest){ _ ("Choose the Folder with the Source Maps"),
                                        GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("_Add"),
                                        .chosen = chosen_cb });
}

static void
close_cb (BdMinifiedBar *self)
{
  self->was_closed = TRUE;
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
bd_minified_bar_class_init (BdMinifiedBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/workspace/bd-minified-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, BdMinifiedBar, label);
  gtk_widget_class_bind_template_callback (widget_class, add_folder_cb);
  gtk_widget_class_bind_template_callback (widget_class, close_cb);
}

static void
bd_minified_bar_init (BdMinifiedBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
bd_minified_bar_bind (BdMinifiedBar *self, BdDocument *document)
{
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  document_changed_cb (self, BD_CHANGED_PROFILE, document);
}
