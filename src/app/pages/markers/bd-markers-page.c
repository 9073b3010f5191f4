#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-actions.h"
#include "app/pages/bd-page.h"
#include "app/pages/markers/bd-section.h"
#include "session/bd-job.h"
#include "widgets/bd-details-parts.h"

/* What is selected on either side of a row that has no length. */
#define INSTANT_MARGIN_NS 1000000

#define NO_KEY G_MAXUINT64

static const BdSection *const sections[] = {
  &bd_list_section,
  &bd_summary_section,
  &bd_network_section,
  &bd_jank_section,
};

typedef struct
{
  const BdSection *section;
  BdTable *table;
  GtkWidget *legend;
  BdSectionRows *rows;
  BdQuery *query; /* that @rows answer; NULL if they are out of date */
  guint64 selected_key;
} Tab;

G_DECLARE_FINAL_TYPE (BdMarkersPage, bd_markers_page, BD, MARKERS_PAGE, BdPage)

struct _BdMarkersPage
{
  BdPage parent_instance;

  Tab tabs[G_N_ELEMENTS (sections)];
  Tab *tab;
  GtkStack *tables;
  GtkLabel *count;
  GtkButton *jank_button;

  BdJob *job; /* always for @tab */
  BdQuery *asked;
};

G_DEFINE_FINAL_TYPE (BdMarkersPage, bd_markers_page, BD_TYPE_PAGE)

typedef struct
{
  BdJobInput *input;
  const BdSection *section;
  BdSortOrder order;
} Question;

static void
free_question (Question *question)
{
  bd_job_input_free (question->input);
  g_free (question);
}

static guint32
count_janks (const BdProfile *profile, const BdQuery *query)
{
  const BdJanks *janks = bd_janks_get (profile, NULL);
  guint32 count = 0;

  for (guint32 i = 0; janks != NULL && i < janks->rows.len; i++)
    count += bd_query_has_track (query, janks->rows.items[i].track) ? 1 : 0;

  return count;
}

static gpointer
fill_rows (gpointer data, GCancellable *cancellable, GError **error)
{
  const Question *question = data;
  g_autoptr (BdSectionRows) rows = g_new0 (BdSectionRows, 1);

  rows->events.profile = bd_profile_ref (question->input->profile);
  if (!question->section->fill (rows, question->input->query, question->order, cancellable, error))
    return NULL;

  rows->n_janks = count_janks (rows->events.profile, question->input->query);
  return g_steal_pointer (&rows);
}

static void
show_count (BdMarkersPage *self)
{
  const char *count = self->tab->rows != NULL ? self->tab->rows->count : "";

  gtk_label_set_text (self->count, count);
  bd_page_set_action_text (BD_PAGE (self), "markers-shown", count);
}

static void
announce_janks (BdMarkersPage *self, guint n_janks)
{
  /* Translators: a section's title, with its number of rows. */
  g_autofree char *label = g_strdup_printf (_ ("Jank (%'u)"), n_janks);

  gtk_button_set_label (self->jank_button, n_janks > 0 ? label : _ (bd_jank_section.title));
}

static void
show_details (BdMarkersPage *self)
{
  const Tab *tab = self->tab;
  BdItem item = bd_table_get_selected (tab->table);
  GtkBox *details = item != BD_NONE ? bd_details_new () : NULL;

  if (details != NULL)
    tab->section->add_details (tab->rows, item, details);
  bd_page_set_details (BD_PAGE (self), GTK_WIDGET (details));
}

static void
clear_tab (Tab *tab)
{
  bd_table_clear (tab->table);
  g_clear_pointer (&tab->rows, bd_section_rows_free);
  g_clear_pointer (&tab->query, bd_query_free);
}

static void
restore_selection (Tab *tab)
{
  for (BdItem item = 0; tab->selected_key != NO_KEY && item < tab->rows->events.n_rows; item++)
    if (tab->section->get_key (tab->rows, item) == tab->selected_key)
      {
        bd_table_select (tab->table, item);
        return;
      }
}

static void
rows_filled_cb (gpointer owner, gpointer result, const GError *error)
{
  BdMarkersPage *self = owner;
  Tab *tab = self->tab;

  clear_tab (tab);
  tab->rows = result;
  tab->query = g_steal_pointer (&self->asked);

  if (tab->rows != NULL)
    {
      bd_table_set_rows (tab->table, tab->rows, tab->rows->events.n_rows);
      restore_selection (tab);
      announce_janks (self, tab->rows->n_janks);
    }
  else
    bd_table_show_error (tab->table, error);

  show_count (self);
  show_details (self);
}

static const BdJobKind fill_job = {
  fill_rows,
  rows_filled_cb,
  (GDestroyNotify) free_question,
  (GDestroyNotify) bd_section_rows_free,
};

/* Only what the rows depend on, so that other changes leave them alone. */
static BdQuery *
reduce_query (BdDocument *document, const BdSection *section)
{
  const BdQuery *full = bd_document_get_query (document);
  BdQuery *query = bd_query_new (bd_document_get_profile (document));

  query->tracks = full->tracks != NULL ? g_array_copy (full->tracks) : NULL;
  for (guint i = 0; section == &bd_jank_section && i < bd_query_get_n_transforms (full); i++)
    bd_query_add_transform (query, bd_query_get_transform (full, i));
  if (!section->picks_ranges)
    {
      query->range = full->range;
      bd_query_set_search (query, full->search);
    }

  return query;
}

static void
stop_asking (BdMarkersPage *self)
{
  bd_job_cancel (self->job);
  g_clear_pointer (&self->asked, bd_query_free);
}

static void
refresh (BdMarkersPage *self)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  const Tab *tab = self->tab;
  g_autoptr (BdQuery) query = reduce_query (document, tab->section);

  if (self->asked != NULL && bd_query_equal (query, self->asked))
    return;

  stop_asking (self);
  if (tab->query != NULL && bd_query_equal (query, tab->query))
    return;

  Question question = { bd_job_input_new (bd_document_get_profile (document), query), tab->section,
                        bd_table_get_sort (tab->table) };

  self->asked = g_steal_pointer (&query);
  bd_job_start (self->job, g_memdup2 (&question, sizeof question));
}

static void
bd_markers_page_update (BdPage *page, BdChanges changes)
{
  BdMarkersPage *self = BD_MARKERS_PAGE (page);

  if (changes & BD_CHANGED_PROFILE)
    {
      stop_asking (self);
      for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
        clear_tab (&self->tabs[i]);
      show_details (self);
    }

  refresh (self);
}

static void
sort_changed_cb (BdMarkersPage *self)
{
  /* People sort to see what comes first, and the selection would scroll them away from it. */
  self->tab->selected_key = NO_KEY;
  g_clear_pointer (&self->tab->query, bd_query_free);
  stop_asking (self);
  refresh (self);
}

static void
selection_changed_cb (BdMarkersPage *self, BdItem item)
{
  Tab *tab = self->tab;

  tab->selected_key = item != BD_NONE ? tab->section->get_key (tab->rows, item) : NO_KEY;
  show_details (self);
}

static void
select_range (BdMarkersPage *self)
{
  BdItem item = bd_table_get_selected (self->tab->table);
  if (item == BD_NONE)
    return;

  BdRange range = self->tab->section->get_range (self->tab->rows, item);
  BdRange limits = self->tab->rows->events.profile->range;
  gint64 margin_ns = range.start_ns == range.end_ns ? INSTANT_MARGIN_NS : 0;

  bd_document_set_range (bd_page_get_document (BD_PAGE (self)),
                         (BdRange){ MAX (range.start_ns - margin_ns, limits.start_ns),
                                    MIN (range.end_ns + margin_ns, limits.end_ns) });
}

static void
context_menu_cb (BdMarkersPage *self, BdItem item, double x, double y)
{
  bd_page_popup_table_menu (BD_PAGE (self), "marker-menu", self->tab->table, x, y);
}

static void
show_tab (BdMarkersPage *self, Tab *tab)
{
  gtk_widget_set_visible (self->tab->legend, FALSE);
  gtk_widget_set_visible (tab->legend, TRUE);
  gtk_stack_set_visible_child (self->tables, GTK_WIDGET (tab->table));

  stop_asking (self);
  self->tab = tab;
  show_count (self);
  show_details (self);
  refresh (self);
}

static void
section_cb (GSimpleAction *action, GVariant *name, gpointer data)
{
  BdMarkersPage *self = data;

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    if (g_str_equal (sections[i]->name, g_variant_get_string (name, NULL)))
      {
        g_simple_action_set_state (action, name);
        show_tab (self, &self->tabs[i]);
      }
}

static void
select_range_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  select_range (data);
}

static void
bd_markers_page_constructed (GObject *object)
{
  BdMarkersPage *self = BD_MARKERS_PAGE (object);

  G_OBJECT_CLASS (bd_markers_page_parent_class)->constructed (object);
  self->job = bd_job_new (&fill_job,
                          bd_base_document_get_jobs (bd_page_get_document (BD_PAGE (self))), self);
}

static void
bd_markers_page_dispose (GObject *object)
{
  BdMarkersPage *self = BD_MARKERS_PAGE (object);

  for (gsize i = 0; self->job != NULL && i < G_N_ELEMENTS (sections); i++)
    clear_tab (&self->tabs[i]);
  g_clear_pointer (&self->job, bd_job_free);
  g_clear_pointer (&self->asked, bd_query_free);

  G_OBJECT_CLASS (bd_markers_page_parent_class)->dispose (object);
}

static gboolean
bd_markers_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (BD_MARKERS_PAGE (widget)->tab->table));
}

static void
bd_markers_page_class_init (BdMarkersPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = bd_markers_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = bd_markers_page_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = bd_markers_page_grab_focus;
  BD_PAGE_CLASS (klass)->update = bd_markers_page_update;
}

static GtkWidget *
new_section_button (const BdSection *section)
{
  GtkWidget *button = gtk_toggle_button_new_with_label (_ (section->title));

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_widget_set_tooltip_text (button, _ (section->tooltip));
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", section->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.markers-section");
  return button;
}

static BdTable *
new_table (BdMarkersPage *self, const BdSection *section)
{
  BdTable *table = bd_table_new (_ (section->tooltip), section->source, section->shown);

  section->prepare (table);
  bd_table_set_empty_text (table, _ (section->empty_text));
  bd_table_set_single_click (table, section->picks_ranges);

  g_signal_connect_swapped (table, "sort-changed", G_CALLBACK (sort_changed_cb), self);
  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (selection_changed_cb), self);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (select_range), self);
  g_signal_connect_swapped (table, "context-menu", G_CALLBACK (context_menu_cb), self);
  return table;
}

static void
bd_markers_page_init (BdMarkersPage *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *bar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4));

  self->tables = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  self->count = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "margin-start", 8,
                              "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->count), "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (bar), "query-row");

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GtkWidget *button = new_section_button (sections[i]);

      gtk_box_append (bar, button);
      if (sections[i] == &bd_jank_section)
        self->jank_button = GTK_BUTTON (button);
    }
  gtk_box_append (bar, GTK_WIDGET (self->count));
  gtk_box_append (box, GTK_WIDGET (bar));
  gtk_box_append (box, GTK_WIDGET (self->tables));

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      Tab *tab = &self->tabs[i];

      *tab = (Tab){ sections[i], new_table (self, sections[i]), bd_section_new_legend (sections[i]),
                    .selected_key = NO_KEY };
      gtk_widget_set_visible (tab->legend, i == 0);
      gtk_box_append (box, tab->legend);
      gtk_stack_add_child (self->tables, GTK_WIDGET (tab->table));
    }

  self->tab = &self->tabs[0];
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
