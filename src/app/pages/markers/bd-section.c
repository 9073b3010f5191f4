#include "config.h"

#include "app/pages/markers/bd-section.h"

#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-format.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-style.h"

#define SWATCH_SIZE 9

/* What is selected on either side of a row that has no length. */
#define INSTANT_MARGIN_NS 1000000

#define NO_KEY G_MAXUINT64

struct _BdSectionPage
{
  BdPage parent_instance;

  const BdSection *section;
  BdTable *table;
  BdSectionRows *rows;
  BdQuery *query; /* that the job was last started for */
  guint64 selected_key;
};

G_DEFINE_FINAL_TYPE (BdSectionPage, bd_section_page, BD_TYPE_PAGE)

static guint rows_changed_signal;

static void
rows_free (BdSectionRows *self)
{
  bd_event_rows_clear (&self->events);
  g_free (self->count);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSectionRows, rows_free)

typedef struct
{
  const BdSection *section;
  guint part;
} Swatch;

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Swatch *swatch = data;

  bd_color_fill (swatch->section->get_part_color (swatch->part), cr, 0, 0, width, height);
}

static GtkWidget *
new_swatch (const BdSection *section, guint part)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, "content-height",
                    SWATCH_SIZE, "valign", GTK_ALIGN_CENTER, "margin-start", 6, "accessible-role",
                    GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_swatch,
                                  g_memdup2 (&(Swatch){ section, part }, sizeof (Swatch)), g_free);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), area, G_CONNECT_SWAPPED);
  return area;
}

/* A key to the colours of the section's bars. */
static GtkWidget *
new_legend (const BdSection *self)
{
  GtkWidget *legend = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);

  for (guint part = 0; part < self->n_parts; part++)
    {
      GtkWidget *label = gtk_label_new (self->get_part_label (part));

      gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_END);
      gtk_widget_add_css_class (label, "caption");
      gtk_widget_add_css_class (label, "color-key");
      gtk_box_append (GTK_BOX (legend), new_swatch (self, part));
      gtk_box_append (GTK_BOX (legend), label);
    }

  return legend;
}

typedef struct
{
  BdJobInput *input;
  const BdSection *section;
  BdSortOrder order;
} Request;

static void
free_request (Request *request)
{
  bd_job_input_free (request->input);
  g_free (request);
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
  const Request *request = data;
  g_autoptr (BdSectionRows) rows = g_new0 (BdSectionRows, 1);

  rows->events.profile = bd_profile_ref (request->input->profile);
  if (!request->section->fill (rows, request->input->query, request->order, cancellable, error))
    return NULL;

  rows->n_janks = count_janks (rows->events.profile, request->input->query);
  return g_steal_pointer (&rows);
}

static void
show_details (BdSectionPage *self)
{
  BdItem item = bd_table_get_selected (self->table);

  /* The sections share one pane. */
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  GtkBox *details = item != BD_NONE ? bd_details_new () : NULL;

  if (details != NULL)
    self->section->add_details (self->rows, item, details);
  bd_page_set_details (BD_PAGE (self), GTK_WIDGET (details));
}

static void
clear_rows (BdSectionPage *self)
{
  bd_table_clear (self->table);
  g_clear_pointer (&self->rows, rows_free);
}

static void
restore_selection (BdSectionPage *self)
{
  for (BdItem item = 0; self->selected_key != NO_KEY && item < self->rows->events.n_rows; item++)
    if (self->section->get_key (self->rows, item) == self->selected_key)
      {
        bd_table_select (self->table, item);
        return;
      }
}

static void
rows_filled_cb (gpointer owner, gpointer result, const GError *error)
{
  BdSectionPage *self = owner;

  clear_rows (self);
  self->rows = result;
  if (self->rows != NULL)
    {
      bd_table_set_rows (self->table, self->rows, self->rows->events.n_rows);
      restore_selection (self);
    }
  else
    bd_table_show_error (self->table, error);

  show_details (self);
  g_signal_emit (self, rows_changed_signal, 0);
}

static const BdJobKind fill_job = {
  fill_rows,
  rows_filled_cb,
  (GDestroyNotify) free_request,
  (GDestroyNotify) rows_free,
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
bd_section_page_update (BdPage *page, BdChanges changes)
{
  BdSectionPage *self = BD_SECTION_PAGE (page);
  BdDocument *document = bd_page_get_document (page);
  g_autoptr (BdQuery) query = reduce_query (document, self->section);

  if (changes & BD_CHANGED_PROFILE)
    {
      clear_rows (self);
      show_details (self);
    }
  else if (self->query != NULL && bd_query_equal (query, self->query))
    return;

  Request request = { bd_job_input_new (bd_document_get_profile (document), query), self->section,
                      bd_table_get_sort (self->table) };

  g_clear_pointer (&self->query, bd_query_free);
  self->query = g_steal_pointer (&query);
  bd_job_start (bd_page_get_job (self, &fill_job), g_memdup2 (&request, sizeof request));
}

static void
sort_changed_cb (BdSectionPage *self)
{
  /* People sort to see what comes first, and the selection would scroll them away from it. */
  self->selected_key = NO_KEY;
  g_clear_pointer (&self->query, bd_query_free);
  bd_section_page_update (BD_PAGE (self), 0);
}

static void
selection_changed_cb (BdSectionPage *self, BdItem item)
{
  self->selected_key = item != BD_NONE ? self->section->get_key (self->rows, item) : NO_KEY;
  show_details (self);
}

void
bd_section_page_select_range (BdSectionPage *self)
{
  BdItem item = bd_table_get_selected (self->table);
  if (item == BD_NONE)
    return;

  BdRange range = self->section->get_range (self->rows, item);
  BdRange limits = self->rows->events.profile->range;
  gint64 margin_ns = range.start_ns == range.end_ns ? INSTANT_MARGIN_NS : 0;

  bd_document_set_range (bd_page_get_document (BD_PAGE (self)),
                         (BdRange){ MAX (range.start_ns - margin_ns, limits.start_ns),
                                    MIN (range.end_ns + margin_ns, limits.end_ns) });
}

static BdTable *
new_table (BdSectionPage *self, const BdSection *section)
{
  BdTable *table = bd_table_new (_ (section->tooltip), section->source, section->shown);

  section->prepare (table);
  bd_table_set_empty_text (table, _ (section->empty_text));
  bd_table_set_single_click (table, section->picks_ranges);

  g_signal_connect_swapped (table, "sort-changed", G_CALLBACK (sort_changed_cb), self);
  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (selection_changed_cb), self);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (bd_section_page_select_range), self);
  bd_page_give_table_menu (table, "marker-menu");
  return table;
}

static void
bd_section_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_section_page_parent_class)->map (widget);

  show_details (BD_SECTION_PAGE (widget));
}

static void
bd_section_page_constructed (GObject *object)
{
  BdSectionPage *self = BD_SECTION_PAGE (object);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  G_OBJECT_CLASS (bd_section_page_parent_class)->constructed (object);

  self->section = (const BdSection *) bd_page_get_info (BD_PAGE (self));
  self->table = new_table (self, self->section);
  gtk_widget_set_vexpand (GTK_WIDGET (self->table), TRUE);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->table));
  gtk_box_append (GTK_BOX (box), new_legend (self->section));
  adw_bin_set_child (ADW_BIN (self), box);
}

static void
bd_section_page_dispose (GObject *object)
{
  BdSectionPage *self = BD_SECTION_PAGE (object);

  if (self->rows != NULL)
    clear_rows (self);
  g_clear_pointer (&self->query, bd_query_free);

  G_OBJECT_CLASS (bd_section_page_parent_class)->dispose (object);
}

static void
bd_section_page_class_init (BdSectionPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = bd_section_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = bd_section_page_dispose;
  GTK_WIDGET_CLASS (klass)->map = bd_section_page_map;
  BD_PAGE_CLASS (klass)->update = bd_section_page_update;

  rows_changed_signal = g_signal_new ("rows-changed", BD_TYPE_SECTION_PAGE, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
bd_section_page_init (BdSectionPage *self)
{
  self->selected_key = NO_KEY;
}

const BdSectionRows *
bd_section_page_get_rows (BdSectionPage *self)
{
  return self->rows;
}

void
bd_section_paint_bar (GtkSnapshot *snapshot,
                      graphene_rect_t area,
                      BdRange axis,
                      BdRange stretch,
                      BdColor color)
{
  if (!bd_stretch_touches (stretch, axis))
    return;

  double scale = (area.size.width - 1) / (double) (axis.end_ns - axis.start_ns);
  double left = round ((double) (MAX (stretch.start_ns, axis.start_ns) - axis.start_ns) * scale);
  double right = round ((double) (MIN (stretch.end_ns, axis.end_ns) - axis.start_ns) * scale);
  GdkRGBA rgba = bd_style_get_rgba (color, 1);

  area.origin.x += (float) left;
  area.size.width = (float) fmax (right - left, 1);
  gtk_snapshot_append_color (snapshot, &rgba, &area);
}

void
bd_section_add_place (GtkBox *details,
                      const BdProfile *profile,
                      BdTrackIndex track,
                      gint64 start_ns)
{
  g_auto (BdCell) start = bd_cell_start (profile, start_ns);

  bd_details_add_field (details, _ ("Start"), start.text);
  bd_details_add_thread (details, profile, track);
}

void
bd_section_add_part (GtkBox *details, const char *name, gint64 part_ns, gint64 total_ns)
{
  g_autofree char *duration = bd_format_duration ((double) part_ns);
  g_autofree char *share = bd_format_share ((double) part_ns, (double) MAX (total_ns, 1));
  g_autofree char *text = g_strdup_printf ("%s (%s)", duration, share);

  if (part_ns != 0)
    bd_details_add_field (details, name, text);
}

void
bd_section_add_range_button (GtkBox *details, const char *label)
{
  gtk_box_append (details, g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name",
                                         "win.select-marker-range", "halign", GTK_ALIGN_START,
                                         "margin-top", 8, NULL));
}
