#include "config.h"

#include "app/pages/compare/bd-side-bar.h"

#include <glib/gi18n.h>

#include "app/bd-menus.h"
#include "app/document/bd-query-labels.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/workspace/bd-timeline-binding.h"
#include "profile/bd-excerpt.h"
#include "widgets/bd-plain-text.h"
#include "widgets/time/bd-thread-picker.h"

struct _BdSideBar
{
  GtkBox parent_instance;

  BdComparisonDocument *document;
  BdDocument *lead;
  BdSideIndex side;

  GtkMenuButton *chip;
  GtkLabel *caption;
  GtkLabel *title;
  GtkLabel *runs;
  BdThreadPicker *thread_picker;
  GtkWidget *range_button;
  GtkLabel *range_label;
  BdTimeline *timeline; /* NULL until it is first shown */
};

G_DEFINE_FINAL_TYPE (BdSideBar, bd_side_bar, GTK_TYPE_BOX)

static const char *
get_side_id (BdSideBar *self)
{
  return self->side == BD_BEFORE ? "a" : "b";
}

static void
add_run_menu (BdSideBar *self, GMenu *section, BdDocument *run_document, int run)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autofree char *label = bd_excerpt_menu_label (bd_base_document_get_title (run_document));
  g_autoptr (GVariant) target =
      g_variant_ref_sink (g_variant_new ("(si)", get_side_id (self), run));

  bd_menu_append_text (menu, _ ("Explore"), "win.explore-run", target);
  bd_menu_append_text (menu, self->side == BD_BEFORE ? _ ("Move to B") : _ ("Move to A"),
                       "win.move-run", target);
  bd_menu_append_text (menu, _ ("Remove"), "win.remove-run", target);
  g_menu_append_submenu (section, label, G_MENU_MODEL (menu));
}

static GMenuModel *
create_menu (BdSideBar *self)
{
  const GPtrArray *documents = bd_comparison_document_get_side (self->document, self->side);
  g_autoptr (GVariant) side = g_variant_ref_sink (g_variant_new_string (get_side_id (self)));
  g_autoptr (GMenu) runs = g_menu_new ();
  g_autoptr (GMenu) last = g_menu_new ();
  GMenu *menu = g_menu_new ();

  bd_menu_append_text (menu, _ ("Explore in the Other Views"), "win.explore-run",
                       g_variant_new ("(si)", get_side_id (self), 0));
  bd_menu_append_text (menu, _ ("Add Runs…"), "win.add-runs", side);
  bd_menu_append_text (menu, _ ("Replace…"), "win.replace-side", side);
  bd_menu_append_text (menu, _ ("Add Symbols or Source Maps…"), "win.choose-side-symbols", side);
  for (guint i = 0; i < documents->len && documents->len > 1; i++)
    add_run_menu (self, runs, documents->pdata[i], (int) i);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (runs));
  bd_menu_append_text (last, _ ("Close This Side"), "win.close-side", side);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (last));
  return G_MENU_MODEL (menu);
}

/* GTK 4.8 never frees a menu's sections, so the menu is made only for those who open it. */
static void
prepare_menu_cb (GtkMenuButton *chip, gpointer self)
{
  if (gtk_menu_button_get_menu_model (chip) != NULL)
    return;

  g_autoptr (GMenuModel) menu = create_menu (self);

  gtk_menu_button_set_menu_model (chip, menu);
}

static void
show_query (BdSideBar *self)
{
  const BdProfile *profile = bd_document_get_profile (self->lead);
  const BdQuery *query = bd_document_get_query (self->lead);

  bd_thread_picker_set_query (self->thread_picker, profile, query);
  gtk_widget_set_visible (GTK_WIDGET (self->thread_picker), profile->n_tracks > 1);
  gtk_widget_set_visible (self->range_button, bd_query_has_range (query));
  if (!bd_query_has_range (query))
    return;

  g_autofree char *text = bd_query_labels_dup_range (profile, query->range);

  bd_show_line (self->range_label, text);
}

static void
show_runs (BdSideBar *self)
{
  const BdCompareResult *result = bd_comparison_document_get_result (self->document);
  guint n_runs = result != NULL ? result->comparison->judge.facts.n_runs[self->side] : 0;
  g_autofree char *text = g_strdup_printf (ngettext ("%u run", "%u runs", n_runs), n_runs);

  gtk_label_set_text (self->runs, text);
  gtk_widget_set_visible (GTK_WIDGET (self->runs), n_runs > 1);
}

static void
show_timeline (BdSideBar *self)
{
  gboolean visible = bd_comparison_document_get_settings (self->document)->shows_timelines &&
                     bd_document_get_profile (self->lead)->has_time;

  if (visible && self->timeline == NULL)
    {
      self->timeline = g_object_new (BD_TYPE_TIMELINE, "vexpand", FALSE, NULL);
      bd_timeline_bind (self->timeline, self->lead);
      gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->timeline));
    }
  if (self->timeline != NULL)
    gtk_widget_set_visible (GTK_WIDGET (self->timeline), visible);
}

static void
document_changed_cb (BdSideBar *self, BdComparisonDocumentChanges changes)
{
  if (changes & BD_COMPARISON_DOCUMENT_REQUEST)
    show_query (self);
  if (changes & BD_COMPARISON_DOCUMENT_RESULT)
    show_runs (self);
  if (changes & BD_COMPARISON_DOCUMENT_LAYOUT)
    show_timeline (self);
}

static void
threads_changed_cb (BdSideBar *self)
{
  g_autoptr (BdQuery) query = bd_document_dup_query (self->lead);

  bd_thread_picker_apply (self->thread_picker, query);
  bd_document_set_query (self->lead, query);
}

static void
clear_range_cb (BdSideBar *self)
{
  bd_document_set_range (self->lead, BD_RANGE_ALL);
}

static void
bd_side_bar_dispose (GObject *object)
{
  g_clear_object (&BD_SIDE_BAR (object)->lead);

  G_OBJECT_CLASS (bd_side_bar_parent_class)->dispose (object);
}

static void
bd_side_bar_class_init (BdSideBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_side_bar_dispose;

  g_type_ensure (BD_TYPE_THREAD_PICKER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/pages/compare/bd-side-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, BdSideBar, chip);
  gtk_widget_class_bind_template_child (widget_class, BdSideBar, caption);
  gtk_widget_class_bind_template_child (widget_class, BdSideBar, title);
  gtk_widget_class_bind_template_child (widget_class, BdSideBar, runs);
  gtk_widget_class_bind_template_child (widget_class, BdSideBar, thread_picker);
  gtk_widget_class_bind_template_child (widget_class, BdSideBar, range_button);
  gtk_widget_class_bind_template_child (widget_class, BdSideBar, range_label);
  gtk_widget_class_bind_template_callback (widget_class, threads_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, clear_range_cb);
}

static void
bd_side_bar_init (BdSideBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
bd_side_bar_new (BdComparisonDocument *document, BdSideIndex side)
{
  BdSideBar *self = g_object_new (BD_TYPE_SIDE_BAR, NULL);

  self->document = document;
  self->lead = g_object_ref (bd_comparison_document_get_side (document, side)->pdata[0]);
  self->side = side;

  g_autofree char *title = bd_comparison_document_dup_title (document, side);
  g_autofree char *name = g_strdup_printf ("%s: %s", bd_side_get_caption (side), title);
  g_autofree char *path = g_filename_display_name (bd_document_get_path (self->lead));

  gtk_menu_button_set_create_popup_func (self->chip, prepare_menu_cb, self, NULL);
  gtk_label_set_text (self->caption, bd_side_get_caption (side));
  gtk_label_set_text (self->title, title);
  bd_show_tooltip (GTK_WIDGET (self->chip), path);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->chip), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  -1);

  bd_base_document_follow (document, G_CALLBACK (document_changed_cb), self);
  return GTK_WIDGET (self);
}

gboolean
bd_side_bar_is_busy (BdSideBar *self)
{
  return bd_base_document_is_busy (self->lead) ||
         (self->timeline != NULL && bd_timeline_is_busy (self->timeline));
}
