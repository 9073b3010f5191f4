#include "config.h"

#include "app/pages/compare/bd-compare-tools.h"

#include <glib/gi18n.h>

#include "analysis/compare/bd-common-metric.h"
#include "app/bd-menus.h"
#include "app/document/bd-query-labels.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "profile/bd-wording.h"

#define MARKER_PREFIX "marker:"

struct _BdCompareTools
{
  GtkBox parent_instance;

  BdComparisonDocument *document;
  gboolean is_showing;   /* the controls are being set, and the user has chosen nothing */
  double threshold_step; /* the metric's units in one of those that the user types */

  GtkMenuButton *metric_button;
  GtkMenuButton *frames_button;
  GtkSpinButton *threshold;
  GtkLabel *threshold_unit;
  GtkSpinButton *min_effect;
  GtkSpinButton *false_alarms;
  GtkCheckButton *split_none;
  GtkCheckButton *split_process;
  GtkCheckButton *split_marker;
  GtkEditable *marker;
};

G_DEFINE_FINAL_TYPE (BdCompareTools, bd_compare_tools, GTK_TYPE_BOX)

static void
show_profiles (BdCompareTools *self)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      const GPtrArray *documents = bd_comparison_document_get_side (self->document, side);

      for (guint i = 0; i < documents->len; i++)
        g_ptr_array_add (profiles, bd_unconst (bd_document_get_profile (documents->pdata[i])));
    }

  const BdProfile *first = profiles->pdata[0];
  g_auto (GStrv) ids = bd_common_metric_list ((gconstpointer) profiles->pdata, profiles->len);
  g_autoptr (GMenu) menu = g_menu_new ();

  for (GStrv id = ids; *id != NULL; id++)
    {
      g_autofree char *label = bd_wording_metric (first, bd_profile_find_metric (first, *id));

      bd_menu_append_text (menu, label, "win.compare-metric", g_variant_new_string (*id));
    }

  gtk_menu_button_set_menu_model (self->metric_button, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->metric_button), ids[0] != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->frames_button),
                          bd_query_labels_offer_frames (first) ||
                              bd_comparison_document_get_settings (self->document)->frames !=
                                  BD_FRAMES_ALL);
}

static void
show_metric (BdCompareTools *self)
{
  const BdCompareResult *result = bd_comparison_document_get_result (self->document);

  if (result == NULL)
    {
      gtk_menu_button_set_label (self->metric_button, _ ("Metric"));
      return;
    }

  const BdProfile *catalog = result->comparison->catalog;
  BdUnit unit = bd_comparison_get_unit (result->comparison);
  g_autofree char *label = bd_wording_metric (catalog, 0);

  self->threshold_step = unit == BD_UNIT_NS ? 1e6 : unit == BD_UNIT_BYTES ? 1e3 : 1;
  gtk_menu_button_set_label (self->metric_button, label);
  gtk_label_set_text (self->threshold_unit, unit == BD_UNIT_NS      ? _ ("ms")
                                            : unit == BD_UNIT_BYTES ? _ ("kB")
                                                                    : label);
}

static void
show_settings (BdCompareTools *self)
{
  const BdCompareSettings *settings = bd_comparison_document_get_settings (self->document);
  gboolean is_by_marker = g_str_has_prefix (settings->split, MARKER_PREFIX);

  self->is_showing = TRUE;
  gtk_menu_button_set_label (self->frames_button, bd_query_labels_get_frames (settings->frames));
  gtk_spin_button_set_value (self->threshold, settings->threshold / self->threshold_step);
  gtk_check_button_set_active (is_by_marker                 ? self->split_marker
                               : settings->split[0] != '\0' ? self->split_process
                                                            : self->split_none,
                               TRUE);
  if (is_by_marker)
    gtk_editable_set_text (self->marker, settings->split + strlen (MARKER_PREFIX));
  self->is_showing = FALSE;
}

static void
document_changed_cb (BdCompareTools *self, BdComparisonDocumentChanges changes)
{
  if (bd_comparison_document_is_empty (self->document))
    return;

  if (changes & BD_COMPARISON_DOCUMENT_SIDES)
    show_profiles (self);
  if (changes & BD_COMPARISON_DOCUMENT_RESULT)
    show_metric (self);
  if (changes & (BD_COMPARISON_DOCUMENT_REQUEST | BD_COMPARISON_DOCUMENT_RESULT))
    show_settings (self);
}

static void
threshold_changed_cb (BdCompareTools *self)
{
  if (!self->is_showing)
    g_object_set (self->document, "compare-threshold",
                  gtk_spin_button_get_value (self->threshold) * self->threshold_step, NULL);
}

static void
marker_entered_cb (BdCompareTools *self)
{
  const char *name = gtk_editable_get_text (self->marker);
  g_autofree char *split = g_strconcat (MARKER_PREFIX, name, NULL);

  if (name[0] != '\0' && !self->is_showing)
    g_object_set (self->document, "compare-split", split, NULL);
}

static void
split_toggled_cb (BdCompareTools *self, GtkCheckButton *button)
{
  if (self->is_showing || !gtk_check_button_get_active (button))
    return;

  if (button != self->split_marker)
    g_object_set (self->document, "compare-split", button == self->split_process ? "process" : "",
                  NULL);
  else
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->marker));
      marker_entered_cb (self);
    }
}

static void
bd_compare_tools_class_init (BdCompareToolsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/pages/compare/bd-compare-tools.ui");
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, metric_button);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, frames_button);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, threshold);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, threshold_unit);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, min_effect);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, false_alarms);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, split_none);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, split_process);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, split_marker);
  gtk_widget_class_bind_template_child (widget_class, BdCompareTools, marker);
  gtk_widget_class_bind_template_callback (widget_class, threshold_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, marker_entered_cb);
  gtk_widget_class_bind_template_callback (widget_class, split_toggled_cb);
}

static void
bd_compare_tools_init (BdCompareTools *self)
{
  self->threshold_step = 1;
  self->is_showing = TRUE; /* until there is a document to choose for */
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
bd_compare_tools_bind (BdCompareTools *self, BdComparisonDocument *document)
{
  self->document = document;
  g_object_bind_property (document, "compare-min-effect", self->min_effect, "value",
                          G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
  g_object_bind_property (document, "compare-false-alarms", self->false_alarms, "value",
                          G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
  bd_base_document_follow (document, G_CALLBACK (document_changed_cb), self);
}
