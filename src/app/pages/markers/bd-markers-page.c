#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-actions.h"
#include "app/bd-menus.h"
#include "app/pages/bd-page.h"
#include "app/pages/markers/bd-section.h"
#include "widgets/bd-details-parts.h"

/* What is selected on either side of a row that has no length. */
#define INSTANT_MARGIN_NS 1000000

#define NO_KEY G_MAXUINT64

static const BdSection *const sections[] = {
  &bd_list_section, &bd_summary_section, &bd_network_section, &bd_jank_section, &bd_shift_section,
};

/* A section as it was last on show. */
typedef struct
{
  const BdSection *section;
  BdTable *table; /* NULL until then */
  BdSectionRows *rows;
  BdQuery *query; /* that @rows are for, or will be */
  guint64 selected_key;
} Tab;

G_DECLARE_FINAL_TYPE (BdMarkersPage, bd_markers_page, BD, MARKERS_PAGE, BdPage)

struct _BdMarkersPage
{
  BdPage parent_instance;

  Tab tabs[G_N_ELEMENTS (sections)];
  Tab *shown; /* the job works for this one */
  GtkStack *pages;
  GtkLabel *count;
  GtkButton *jank_button;
};

G_DEFINE_FINAL_TYPE (BdMarkersPage, bd_markers_page, BD_TYPE_PAGE)

static void
show_details (BdMarkersPage *self)
{
  BdItem item = bd_table_get_selected (self->shown->table);
  GtkBox *details = item != BD_NONE ? bd_details_new () : NULL;

  if (details != NULL)
    self->shown->section->add_details (self->shown->rows, item, details);
  bd_page_set_details (BD_PAGE (self), GTK_WIDGET (details));
}

static void
show_rows (BdMarkersPage *self)
{
  const BdSectionRows *rows = self->shown->rows;

  gtk_label_set_text (self->count, rows != NULL ? rows->count : "");
  bd_page_set_action_text (BD_PAGE (self), "markers-shown", rows != NULL ? rows->count : "");
  show_details (self);
}

static void
clear_rows (Tab *tab)
{
  if (tab->table != NULL)
    bd_table_clear (tab->table);
  g_clear_pointer (&tab->rows, bd_section_rows_free);
}

static void
forget_rows (BdMarkersPage *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      clear_rows (&self->tabs[i]);
      g_clear_pointer (&self->tabs[i].query, bd_query_free);
    }
}

static void
take_rows (BdMarkersPage *self, Tab *tab, BdSectionRows *rows)
{
  /* Translators: a section's title, with its number of rows. */
  g_autofree char *label = g_strdup_printf (_ ("Jank (%'u)"), rows->n_janks);

  gtk_button_set_label (self->jank_button, rows->n_janks > 0 ? label : _ (bd_jank_section.title));
  tab->rows = rows;
  bd_section_show_rows (tab->section, tab->table, rows);

  for (BdItem item = 0; tab->selected_key != NO_KEY && item < rows->events.n_rows; item++)
    if (bd_section_rows_locate (rows, item).key == tab->selected_key)
      {
        bd_table_select (tab->table, item);
        return;
      }
}

static void
rows_listed_cb (gpointer owner, gpointer result, const GError *error)
{
  BdMarkersPage *self = owner;

  clear_rows (self->shown);
  if (result != NULL)
    take_rows (self, self->shown, result);
  else
    bd_table_show_error (self->shown->table, error);
  show_rows (self);
}

static const BdJobKind list_job = {
  bd_section_request_run,
  rows_listed_cb,
  (GDestroyNotify) bd_section_request_free,
  (GDestroyNotify) bd_section_rows_free,
};

/* Only what the rows depend on, so that other changes leave them alone. */
static BdQuery *
reduce_query (BdDocument *document, const BdSection *section)
{
  const BdQuery *full = bd_document_get_query (document);
  BdQuery *query = bd_query_new (bd_document_get_profile (document));

  query->tracks = full->tracks != NULL ? g_array_copy (full->tracks) : NULL;
  for (guint i = 0; section->follows_transforms && i < bd_query_get_n_transforms (full); i++)
    bd_query_add_transform (query, bd_query_get_transform (full, i));
  if (!section->picks_ranges)
    {
      query->range = full->range;
      bd_query_set_search (query, full->search);
    }

  return query;
}

static void
bd_markers_page_update (BdPage *page, BdChanges changes)
{
  BdMarkersPage *self = BD_MARKERS_PAGE (page);
  Tab *tab = self->shown;
  BdDocument *document = bd_page_get_document (page);
  g_autoptr (BdQuery) query = reduce_query (document, tab->section);

  if (changes & BD_CHANGED_PROFILE)
    {
      forget_rows (self);
      show_details (self);
    }
  if (tab->query != NULL && bd_query_equal (query, tab->query))
    return;

  BdSectionRequest request = { bd_job_input_new (bd_document_get_profile (document), query),
                               tab->section, bd_table_get_sort (tab->table) };

  g_clear_pointer (&tab->query, bd_query_free);
  tab->query = g_steal_pointer (&query);
  bd_job_start (bd_page_get_job (self, &list_job), g_memdup2 (&request, sizeof request));
}

static void
sort_changed_cb (BdMarkersPage *self)
{
  /* People sort to see what comes first, and the selection would scroll them away from it. */
  self->shown->selected_key = NO_KEY;
  g_clear_pointer (&self->shown->query, bd_query_free);
  bd_markers_page_update (BD_PAGE (self), 0);
}

static void
selection_changed_cb (BdMarkersPage *self, BdItem item)
{
  self->shown->selected_key =
      item != BD_NONE ? bd_section_rows_locate (self->shown->rows, item).key : NO_KEY;
  show_details (self);
}

static void
activated_cb (BdMarkersPage *self, BdItem item)
{
  BdRange range = bd_section_rows_locate (self->shown->rows, item).range;
  BdRange limits = self->shown->rows->events.profile->range;
  gint64 margin_ns = range.start_ns == range.end_ns ? INSTANT_MARGIN_NS : 0;

  bd_document_set_range (bd_page_get_document (BD_PAGE (self)),
                         (BdRange){ MAX (range.start_ns - margin_ns, limits.start_ns),
                                    MIN (range.end_ns + margin_ns, limits.end_ns) });
}

static void
show_tab (BdMarkersPage *self, gsize position)
{
  Tab *tab = self->shown = &self->tabs[position];

  if (tab->table == NULL)
    {
      *tab = (Tab){ sections[position], .selected_key = NO_KEY };
      gtk_stack_add_named (self->pages, bd_section_new_view (tab->section, &tab->table),
                           tab->section->name);
      g_signal_connect_swapped (tab->table, "sort-changed", G_CALLBACK (sort_changed_cb), self);
      g_signal_connect_swapped (tab->table, "selection-changed", G_CALLBACK (selection_changed_cb),
                                self);
      g_signal_connect_swapped (tab->table, "activated", G_CALLBACK (activated_cb), self);
      bd_page_give_table_menu (tab->table, "marker-menu");
    }

  gtk_stack_set_visible_child_name (self->pages, tab->section->name);
}

static void
choose_section (gpointer data, GVariant *name)
{
  BdMarkersPage *self = data;
  BdJob *job = bd_page_get_job (self, &list_job);
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->pages)) != NULL;

  if (bd_job_is_running (job))
    g_clear_pointer (&self->shown->query, bd_query_free);
  bd_job_cancel (job);

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    if (g_str_equal (sections[i]->name, g_variant_get_string (name, NULL)))
      show_tab (self, i);

  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  show_rows (self);
  bd_markers_page_update (BD_PAGE (self), 0);
}

static GVariant *
get_section (gpointer self)
{
  return g_variant_new_string (BD_MARKERS_PAGE (self)->shown->section->name);
}

static void
select_range (gpointer data, GVariant *parameter)
{
  BdMarkersPage *self = data;
  BdItem item = bd_table_get_selected (self->shown->table);

  if (item != BD_NONE)
    activated_cb (self, item);
}

static gboolean
bd_markers_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (BD_MARKERS_PAGE (widget)->shown->table));
}

static void
bd_markers_page_dispose (GObject *object)
{
  if (adw_bin_get_child (ADW_BIN (object)) != NULL)
    forget_rows (BD_MARKERS_PAGE (object));

  G_OBJECT_CLASS (bd_markers_page_parent_class)->dispose (object);
}

static void
bd_markers_page_class_init (BdMarkersPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_markers_page_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = bd_markers_page_grab_focus;
  BD_PAGE_CLASS (klass)->update = bd_markers_page_update;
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
      GtkWidget *button = bd_add_choice (bar, "win.markers-section", sections[i]->name,
                                         _ (sections[i]->title), _ (sections[i]->tooltip));

      if (sections[i] == &bd_jank_section)
        self->jank_button = GTK_BUTTON (button);
    }
  gtk_box_append (bar, GTK_WIDGET (self->count));
  gtk_box_append (box, GTK_WIDGET (bar));
  gtk_box_append (box, GTK_WIDGET (self->pages));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
  show_tab (self, 0);
}

static gboolean
is_available (const BdProfile *profile)
{
  for (guint32 i = 0; i < profile->n_counters; i++)
    if (profile->counters[i].kind == BD_COUNTER_INPUT_DELAY)
      return TRUE;

  return bd_profile_has_markers (profile);
}

static const BdCommand commands[] = {
  { "markers-section", choose_section, "s", .get_state = get_section },
  { "markers-shown" },
  { "select-marker-range", select_range },
  { NULL },
};

const BdPageInfo bd_markers_page_info = {
  .name = "markers",
  /* Translators: the view with a recording's events. Keep it short. */
  .title = N_ ("Markers"),
  .get_type = bd_markers_page_get_type,
  .has_own_matches = TRUE,
  .is_available = is_available,
  .commands = commands,
};
