#include "config.h"

#include "app/window/bd-drop-zones.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *window;
  GtkWidget *hint;
  BdOpenDocuments *documents;
  BdOpener *opener;
} Zones;

/* The zones of a drop, from left to right. Those that make no sense at the moment are hidden. */
static const char *const zone_titles[] = {
  [BD_OPEN_ALONE] = N_ ("Open"),
  [BD_OPEN_COMPARED] = N_ ("Compare with This"),
  [BD_OPEN_ADD_BEFORE] = N_ ("Add Runs to A"),
  [BD_OPEN_ADD_AFTER] = N_ ("Add Runs to B"),
};

#define N_ZONES G_N_ELEMENTS (zone_titles)

static guint
count_zones (Zones *self)
{
  BdBaseDocument *shown = bd_open_documents_get_shown (self->documents);

  if (shown == NULL)
    return BD_OPEN_ALONE + 1;

  return BD_IS_COMPARISON_DOCUMENT (shown) ? N_ZONES : BD_OPEN_COMPARED + 1;
}

static BdOpenPurpose
find_zone (Zones *self, double x)
{
  double share = CLAMP (x / gtk_widget_get_width (self->window), 0, 0.999);

  if (gtk_widget_get_direction (self->window) == GTK_TEXT_DIR_RTL)
    share = 0.999 - share;

  return (BdOpenPurpose) (share * count_zones (self));
}

static GdkDragAction
motion_cb (Zones *self, double x)
{
  GtkWidget *label = gtk_widget_get_first_child (self->hint);

  for (BdOpenPurpose zone = 0; zone < N_ZONES; zone++, label = gtk_widget_get_next_sibling (label))
    {
      gtk_widget_set_visible (label, zone < count_zones (self));
      if (zone == find_zone (self, x))
        gtk_widget_add_css_class (label, "aimed-at");
      else
        gtk_widget_remove_css_class (label, "aimed-at");
    }

  return GDK_ACTION_COPY;
}

static gboolean
drop_cb (Zones *self, const GValue *value, double x)
{
  const GSList *files = g_value_get_boxed (value);

  bd_opener_open_files (self->opener, files, find_zone (self, x), TRUE);
  return files != NULL;
}

static void
current_drop_changed_cb (Zones *self, GParamSpec *spec, GtkDropTarget *target)
{
  gtk_widget_set_visible (self->hint, gtk_drop_target_get_current_drop (target) != NULL);
}

void
bd_drop_zones_install (GtkWidget *hint, BdOpenDocuments *documents, BdOpener *opener)
{
  Zones *self = g_new (Zones, 1);

  *self = (Zones){ GTK_WIDGET (gtk_widget_get_root (hint)), hint, documents, opener };
  for (BdOpenPurpose zone = 0; zone < N_ZONES; zone++)
    {
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", _ (zone_titles[zone]), "wrap", TRUE,
                                       "justify", GTK_JUSTIFY_CENTER, NULL);

      gtk_widget_add_css_class (label, "title-1");
      gtk_box_append (GTK_BOX (self->hint), label);
    }

  /* Only copying: to accept a move would invite the source to delete the file. */
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  /* Otherwise an entry under the pointer would take the drop as text. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (target, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (target, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  g_signal_connect_swapped (target, "notify::current-drop", G_CALLBACK (current_drop_changed_cb),
                            self);
  g_object_set_data_full (G_OBJECT (target), "zones", self, g_free);
  gtk_widget_add_controller (self->window, GTK_EVENT_CONTROLLER (target));
}
