#include "config.h"

#include "app/pages/markers/bd-section.h"

#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-format.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-style.h"

#define SWATCH_SIZE 9

void
bd_section_rows_free (BdSectionRows *self)
{
  bd_event_rows_clear (&self->events);
  g_free (self->count);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSectionRows, bd_section_rows_free)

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

GtkWidget *
bd_section_new_view (const BdSection *self, BdTable **table)
{
  GtkWidget *view = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *legend = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);

  *table = bd_table_new (_ (self->tooltip), &self->table->source, self->shown);
  if (self->orders != NULL)
    bd_table_set_presorted (*table);
  bd_table_set_sort (*table, self->first_order);
  bd_table_set_column_painter (*table, self->bar_column, self->paint_bar);
  bd_table_set_empty_text (*table, _ (self->empty_text));
  bd_table_set_single_click (*table, self->picks_ranges);

  for (guint part = 0; part < self->n_parts; part++)
    {
      GtkWidget *label = gtk_label_new (self->get_part_label (part));

      gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_END);
      gtk_widget_add_css_class (label, "caption");
      gtk_widget_add_css_class (label, "color-key");
      gtk_box_append (GTK_BOX (legend), new_swatch (self, part));
      gtk_box_append (GTK_BOX (legend), label);
    }

  gtk_box_append (GTK_BOX (view), GTK_WIDGET (*table));
  gtk_box_append (GTK_BOX (view), legend);
  return view;
}

void
bd_section_request_free (BdSectionRequest *self)
{
  bd_job_input_free (self->input);
  g_free (self);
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

gpointer
bd_section_request_run (gpointer self, GCancellable *cancellable, GError **error)
{
  const BdSectionRequest *request = self;
  g_autoptr (BdSectionRows) rows = g_new0 (BdSectionRows, 1);
  const BdSection *section = request->section;
  BdEventChoice choice = { section->table, .descending = request->order.descending };

  if (section->orders != NULL)
    choice.order = section->orders[request->order.column];
  if (!bd_event_rows_init (&rows->events, request->input->profile, request->input->query, choice,
                           cancellable, error))
    return NULL;

  section->measure (rows, request->input->query);
  rows->n_janks = count_janks (rows->events.profile, request->input->query);
  return g_steal_pointer (&rows);
}

void
bd_section_show_rows (const BdSection *self, BdTable *table, BdSectionRows *rows)
{
  GtkWidget *key = gtk_widget_get_first_child (gtk_widget_get_next_sibling (GTK_WIDGET (table)));

  /* Each part has a swatch and a label. */
  for (guint i = 0; self->has_part != NULL && key != NULL;
       i++, key = gtk_widget_get_next_sibling (key))
    gtk_widget_set_visible (key, self->has_part (rows, i / 2));

  if (self->choose_columns != NULL)
    self->choose_columns (table, rows);
  bd_table_set_rows (table, rows, rows->events.n_rows);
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
bd_section_add_place (GtkBox *details, const BdSectionRows *rows, BdItem item)
{
  BdMoment moment = bd_section_rows_locate (rows, item);
  g_auto (BdCell) start = bd_moment_get_cell (rows->events.profile, moment, BD_MOMENT_START);

  bd_details_add_field (details, _ ("Start"), start.text);
  bd_details_add_thread (details, rows->events.profile, moment.track);
}

void
bd_section_add_cell (GtkBox *details, const BdSectionRows *rows, BdItem item, const char *id)
{
  const BdTableSource *source = &rows->events.table->source;
  g_auto (BdCell) cell = bd_table_source_get_cell (source, rows, item, id);

  bd_details_take_field (details, _ (bd_table_source_find (source, id)->title),
                         bd_cell_format_text (&cell));
}

void
bd_section_add_part (GtkBox *details, const char *name, gint64 part_ns, gint64 total_ns)
{
  g_autofree char *duration = bd_format_duration ((double) part_ns);
  g_autofree char *share = bd_format_share ((double) part_ns, (double) MAX (total_ns, 1));

  if (part_ns != 0)
    bd_details_take_field (details, name, g_strdup_printf ("%s (%s)", duration, share));
}

void
bd_section_add_range_button (GtkBox *details, const char *label)
{
  gtk_box_append (details, g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name",
                                         "win.select-marker-range", "halign", GTK_ALIGN_START,
                                         "margin-top", 8, NULL));
}
