#include "config.h"

#include "app/workspace/bd-query-bar.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-transform-choice.h"
#include "app/bd-menus.h"
#include "app/document/bd-query-labels.h"
#include "app/workspace/bd-wrap-layout.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-wording.h"
#include "widgets/bd-plain-text.h"
#include "widgets/time/bd-thread-picker.h"

struct _BdQueryBar
{
  GtkBox parent_instance;

  BdDocument *document;

  BdThreadPicker *thread_picker;
  GtkMenuButton *metric_button;
  GtkLabel *metric_label;
  GtkMenuButton *frames_button;
};

G_DEFINE_FINAL_TYPE (BdQueryBar, bd_query_bar, GTK_TYPE_BOX)

static void
show_profile (BdQueryBar *self, const BdProfile *profile)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    {
      g_autofree char *name = bd_wording_metric (profile, metric);
      const char *id = bd_profile_get_string (profile, profile->metrics[metric].id);

      bd_menu_append_text (menu, name, "win.metric", g_variant_new_string (id));
    }

  gtk_menu_button_set_menu_model (self->metric_button, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->metric_button), profile->n_metrics > 1);
  gtk_widget_set_visible (GTK_WIDGET (self->thread_picker), profile->n_tracks > 1);
  gtk_widget_set_visible (GTK_WIDGET (self->frames_button), bd_query_labels_offer_frames (profile));
}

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
  bd_speak_name (chip, purpose);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (chip), action);
  gtk_widget_set_parent (chip, bar);
}

/* There is a chip for each thing that @query leaves out, and pressing it takes that back. */
static void
show_chips (GtkWidget *bar, const BdProfile *profile, const BdQuery *query)
{
  g_autofree char *range =
      bd_query_has_range (query) ? bd_query_labels_dup_range (profile, query->range) : NULL;
  GtkWidget *old;

  while (gtk_widget_has_css_class (old = gtk_widget_get_last_child (bar), "chip"))
    gtk_widget_unparent (old);

  if (query->hide_idle)
    add_chip (bar, _ ("Idle hidden"), "win.hide-idle");
  if (range != NULL)
    add_chip (bar, range, "win.clear-range");

  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    {
      g_autofree char *text = bd_transform_describe (bd_query_get_transform (query, i), profile);
      g_autofree char *action = g_strdup_printf ("win.remove-transform(%u)", i);

      add_chip (bar, text, action);
    }
}

static void
show_query (BdQueryBar *self, const BdProfile *profile, const BdQuery *query)
{
  g_autofree char *metric = bd_wording_metric (profile, query->metric);

  bd_thread_picker_set_query (self->thread_picker, profile, query);
  bd_show_line (self->metric_label, metric);
  gtk_menu_button_set_label (self->frames_button, bd_query_labels_get_frames (query->frames));
  show_chips (GTK_WIDGET (self), profile, query);
}

static void
document_changed_cb (BdQueryBar *self, BdChanges changes)
{
  const BdProfile *profile = bd_document_get_profile (self->document);

  if (changes & BD_CHANGED_PROFILE)
    show_profile (self, profile);
  if (changes & BD_CHANGED_QUERY)
    show_query (self, profile, bd_document_get_query (self->document));
}

static void
threads_changed_cb (BdQueryBar *self)
{
  g_autoptr (BdQuery) query = bd_document_dup_query (self->document);

  bd_thread_picker_apply (self->thread_picker, query);
  bd_document_set_query (self->document, query);
}

static void
bd_query_bar_class_init (BdQueryBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (BD_TYPE_THREAD_PICKER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/workspace/bd-query-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, BdQueryBar, thread_picker);
  gtk_widget_class_bind_template_child (widget_class, BdQueryBar, metric_button);
  gtk_widget_class_bind_template_child (widget_class, BdQueryBar, metric_label);
  gtk_widget_class_bind_template_child (widget_class, BdQueryBar, frames_button);
  gtk_widget_class_bind_template_callback (widget_class, threads_changed_cb);
}

static void
bd_query_bar_init (BdQueryBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* A chip that was out of sight would leave its filter unexplained. */
  bd_wrap_children (self);
}

void
bd_query_bar_bind (BdQueryBar *self, BdDocument *document)
{
  self->document = document;
  bd_base_document_follow (document, G_CALLBACK (document_changed_cb), self);
}

void
bd_query_bar_choose_threads (BdQueryBar *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self->thread_picker)))
    bd_thread_picker_popup (self->thread_picker);
}
