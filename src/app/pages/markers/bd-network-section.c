#include "config.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-packet-text.h"
#include "app/pages/markers/bd-section.h"
#include "paint/bd-packet-colors.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-packet-details.h"
#include "widgets/bd-style.h"

#define COLUMN_STALL 5
#define COLUMN_CONNECTION 6
#define COLUMN_WATERFALL 7

/* The parts of a bar are the phases, and then this one. */
#define PART_STALL BD_N_PHASES

static const char *
get_part_label (guint part)
{
  return part == PART_STALL ? bd_packet_part_get_label (BD_PACKET_STALL)
                            : bd_phase_get_label (part);
}

static gboolean
has_part (const BdSectionRows *rows, guint part)
{
  return part != PART_STALL || rows->events.packets != NULL;
}

static BdColor
get_part_color (guint part)
{
  static const struct
  {
    double lightness;
    double chroma;
    double hue;
  } colors[BD_N_PHASES] = {
    [BD_PHASE_QUEUEING] = { 0.72, 0, 0 },    [BD_PHASE_DNS] = { 0.56, 0.1, 195 },
    [BD_PHASE_CONNECT] = { 0.76, 0.15, 70 }, [BD_PHASE_TLS] = { 0.58, 0.17, 310 },
    [BD_PHASE_SERVER] = { 0.74, 0.14, 150 }, [BD_PHASE_DOWNLOAD] = { 0.58, 0.16, 255 },
    [BD_PHASE_DELIVERY] = { 0.7, 0.12, 15 },
  };

  if (part == PART_STALL)
    return bd_packet_part_get_fill (BD_PACKET_STALL, bd_style_get_palette ());

  return bd_color_from_oklch (colors[part].lightness, colors[part].chroma, colors[part].hue);
}

static void
paint_waterfall (gpointer data, BdItem item, GtkSnapshot *snapshot, const graphene_rect_t *area)
{
  const BdSectionRows *rows = data;
  const BdRequest *request = bd_event_rows_get_request (&rows->events, item);
  graphene_rect_t bar;

  /* A line remains where the file gives no phases. */
  graphene_rect_inset_r (area, 0, (float) (int) (area->size.height / 2 - 1), &bar);
  bd_section_paint_bar (snapshot, bar, rows->axis, request->range,
                        bd_style_get_palette ()->dim_text);

  for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
    {
      /* Waits within the browser are thinner, which tells them apart without colour. */
      gboolean is_wait = phase == BD_PHASE_QUEUEING || phase == BD_PHASE_DELIVERY;

      graphene_rect_inset_r (area, 0, is_wait ? 8 : 5, &bar);
      if (bd_request_get_phase_ns (request, phase) > 0)
        bd_section_paint_bar (snapshot, bar, rows->axis, request->phases[phase],
                              get_part_color (phase));
    }

  BdPieceCursor cursor = bd_piece_cursor (
      rows->events.packets, bd_event_rows_get_exchange (&rows->events, item), BD_RANGE_ALL);

  /* A stall is taller than the phases, which tells it apart without colour. */
  graphene_rect_inset_r (area, 0, 2, &bar);
  while (bd_piece_cursor_next (&cursor))
    if (cursor.piece->part == BD_PACKET_STALL)
      bd_section_paint_bar (snapshot, bar, rows->axis, cursor.range, get_part_color (PART_STALL));
}

static const BdShownColumn shown[] = {
  { "start", .width_chars = 12 },
  { "duration_ms", .width_chars = 8 },
  { "request" },
  { "status", .width_chars = 9 },
  { "bytes", .width_chars = 7 },
  { "stall", .is_hidden = TRUE, .width_chars = 7 },
  { "connection", .is_hidden = TRUE, .width_chars = 10, .is_optional = TRUE },
  { "waterfall" },
  { NULL },
};

static void
choose_columns (BdTable *table, const BdSectionRows *rows)
{
  bd_table_set_column_visible (table, COLUMN_STALL, rows->events.packets != NULL);
  bd_table_set_column_visible (table, COLUMN_CONNECTION, rows->events.packets != NULL);
}

static BdRange
fit_axis (const BdSectionRows *rows, BdRange limits)
{
  BdRange axis = { BD_TIME_LIMIT, -BD_TIME_LIMIT };

  for (BdItem item = 0; item < rows->events.n_rows; item++)
    {
      BdRange range = bd_event_rows_get_request (&rows->events, item)->range;

      axis = (BdRange){ MIN (axis.start_ns, range.start_ns), MAX (axis.end_ns, range.end_ns + 1) };
    }

  return (BdRange){ MAX (axis.start_ns, limits.start_ns), MIN (axis.end_ns, limits.end_ns) };
}

static void
measure (BdSectionRows *rows, const BdQuery *query)
{
  guint n_all = rows->events.requests->rows.len;

  rows->axis = fit_axis (rows, query->range);
  rows->count = g_strdup_printf (ngettext ("%'u of %'u request", "%'u of %'u requests", n_all),
                                 rows->events.n_rows, n_all);
}

static void
add_phases (GtkBox *details, const BdRequest *request)
{
  gint64 total_ns = request->range.end_ns - request->range.start_ns;
  gint64 rest_ns = total_ns;

  bd_details_add_heading (details, _ ("Phases"));
  for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
    {
      bd_section_add_part (details, bd_phase_get_label (phase),
                           bd_request_get_phase_ns (request, phase), total_ns);
      rest_ns -= bd_request_get_phase_ns (request, phase);
    }
  bd_section_add_part (details, _ ("Not recorded"), rest_ns, total_ns);
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  const BdRequest *request = bd_event_rows_get_request (&rows->events, item);
  g_auto (BdCell) name = bd_table_source_get_cell (&bd_request_table.source, rows, item, "request");

  bd_details_add_title (details, name.text);
  bd_section_add_cell (details, rows, item, "duration_ms");
  bd_section_add_place (details, rows, item);
  if (request->outcome == BD_REQUEST_UNFINISHED)
    bd_details_add_note (details, _ ("The recording does not have its end."));
  bd_section_add_range_button (details, _ ("Select This Range"));

  bd_details_add_packets (details, rows->events.packets,
                          bd_event_rows_get_exchange (&rows->events, item), BD_RANGE_ALL);
  add_phases (details, request);

  bd_details_add_heading (details, _ ("Request"));
  bd_details_add_field (details, _ ("URL"), request->url);
  bd_details_add_field (details, _ ("Method"), request->method);
  bd_section_add_cell (details, rows, item, "status");
  bd_details_add_field (details, _ ("Type"), request->mime_type);
  bd_section_add_cell (details, rows, item, "bytes");
}

const BdSection bd_network_section = {
  .name = "network",
  .title = N_ ("Network"),
  .tooltip = N_ ("Requests and their phases"),
  .empty_text = N_ ("No requests for these threads, this range and this search"),
  .table = &bd_request_table,
  .shown = shown,
  .measure = measure,
  .choose_columns = choose_columns,
  .add_details = add_details,
  .bar_column = COLUMN_WATERFALL,
  .paint_bar = paint_waterfall,
  .n_parts = PART_STALL + 1,
  .has_part = has_part,
  .get_part_label = get_part_label,
  .get_part_color = get_part_color,
};
