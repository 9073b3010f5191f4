#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-actions.h"
#include "app/bd-menus.h"
#include "app/pages/markers/bd-section.h"

static const BdSection *const sections[] = {
  &bd_list_section,
  &bd_summary_section,
  &bd_network_section,
  &bd_jank_section,
};

G_DECLARE_FINAL_TYPE (BdMarkersPage, bd_markers_page, BD, MARKERS_PAGE, BdPage)

struct _BdMarkersPage
{
  BdPage parent_instance;

  GtkStack *pages;
  GtkLabel *count;
  GtkButton *jank_button;
};

G_DEFINE_FINAL_TYPE (BdMarkersPage, bd_markers_page, BD_TYPE_PAGE)

static BdSectionPage *
get_shown (BdMarkersPage *self)
{
  return BD_SECTION_PAGE (gtk_stack_get_visible_child (self->pages));
}

static void
announce_janks (BdMarkersPage *self, guint n_janks)
{
  /* Translators: a section's title, with its number of rows. */
  g_autofree char *label = g_strdup_printf (_ ("Jank (%'u)"), n_janks);

  gtk_button_set_label (self->jank_button, n_janks > 0 ? label : _ (bd_jank_section.page.title));
}

static void
show_counts (BdMarkersPage *self)
{
  const BdSectionRows *rows = bd_section_page_get_rows (get_shown (self));

  gtk_label_set_text (self->count, rows != NULL ? rows->count : "");
  bd_page_set_action_text (BD_PAGE (self), "markers-shown", rows != NULL ? rows->count : "");
}

static void
rows_changed_cb (BdMarkersPage *self, BdSectionPage *page)
{
  if (bd_section_page_get_rows (page) != NULL)
    announce_janks (self, bd_section_page_get_rows (page)->n_janks);
  show_counts (self);
}

static void
show_section (BdMarkersPage *self, const BdSection *section)
{
  gboolean is_new = gtk_stack_get_child_by_name (self->pages, section->page.name) == NULL;
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->pages)) != NULL;
  BdPage *page = bd_page_show (self->pages, &section->page, bd_page_get_document (BD_PAGE (self)));

  if (is_new)
    g_signal_connect_swapped (page, "rows-changed", G_CALLBACK (rows_changed_cb), self);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (page));
  show_counts (self);
}

static void
section_cb (GSimpleAction *action, GVariant *name, gpointer data)
{
  BdMarkersPage *self = data;

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    if (g_str_equal (sections[i]->page.name, g_variant_get_string (name, NULL)))
      {
        g_simple_action_set_state (action, name);
        show_section (self, sections[i]);
      }
}

static void
select_range_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  bd_section_page_select_range (get_shown (data));
}

static void
bd_markers_page_constructed (GObject *object)
{
  G_OBJECT_CLASS (bd_markers_page_parent_class)->constructed (object);

  show_section (BD_MARKERS_PAGE (object), sections[0]);
}

static void
bd_markers_page_class_init (BdMarkersPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = bd_markers_page_constructed;
}

static void
bd_markers_page_init (BdMarkersPage *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *bar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4));

  self->pages = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  self->count = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "margin-start", 8,
                              "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->count), "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (bar), "query-row");

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GtkWidget *button = bd_add_choice (bar, "win.markers-section", sections[i]->page.name,
                                         _ (sections[i]->page.title), _ (sections[i]->tooltip));

      if (sections[i] == &bd_jank_section)
        self->jank_button = GTK_BUTTON (button);
    }
  gtk_box_append (bar, GTK_WIDGET (self->count));
  gtk_box_append (box, GTK_WIDGET (bar));
  gtk_box_append (box, GTK_WIDGET (self->pages));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
}

static gboolean
is_available (const BdProfile *profile)
{
  for (guint32 i = 0; i < profile->n_counters; i++)
    if (profile->counters[i].kind == BD_COUNTER_INPUT_DELAY)
      return TRUE;

  return bd_profile_has_markers (profile);
}

static const GActionEntry actions[] = {
  { "markers-section", NULL, "s", "'list'", section_cb },
  BD_STATE_ACTION ("markers-shown", "''"),
  { "select-marker-range", select_range_cb },
};

const BdPageInfo bd_markers_page_info = {
  .name = "markers",
  /* Translators: the view with a recording's events. Keep it short. */
  .title = N_ ("Markers"),
  .get_type = bd_markers_page_get_type,
  .has_own_matches = TRUE,
  .is_available = is_available,
  .actions = actions,
  .n_actions = G_N_ELEMENTS (actions),
};
