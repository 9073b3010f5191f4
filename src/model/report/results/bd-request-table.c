#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/events/bd-packet-text.h"
#include "report/results/bd-event-tables.h"
#include "report/results/bd-packet-figures.h"

enum
{
  REQUEST_FILE = BD_N_MOMENT_FIELDS,
  REQUEST_OUTCOME,
  REQUEST_STATUS,
  REQUEST_BYTES,
  REQUEST_PHASES,
  REQUEST_PHASE, /* and one more for each BdPhase */
  REQUEST_CARRIER = REQUEST_PHASE + BD_N_PHASES,
  REQUEST_PACKETS,
  REQUEST_RETRANSMISSIONS,
  REQUEST_PART, /* and one more for each BdPacketPart */
  N_FIELDS = REQUEST_PART + BD_N_PACKET_PARTS,
};

/* Programs find these figures in "packets". */
#define PACKET_FIGURE (BD_FOR_PEOPLE | BD_DASH_IF_EMPTY)

static const BdTableColumn request_columns[] = {
  { "url", BD_TEXT_OF (BdRequest, url), BD_TABLE_TEXT, N_ ("URL") },
  { "request", REQUEST_FILE, BD_TABLE_TEXT, N_ ("Request"), BD_FOR_PEOPLE },
  { "method", BD_TEXT_OF (BdRequest, method) },
  { "mime_type", BD_TEXT_OF (BdRequest, mime_type) },
  { "outcome", REQUEST_OUTCOME },
  { "status", REQUEST_STATUS, BD_TABLE_TEXT, N_ ("Status") },
  { "bytes", REQUEST_BYTES, BD_TABLE_NUMBER, N_ ("Size") },
  BD_MOMENT_COLUMNS,
  { "duration_ms", BD_MOMENT_DURATION, BD_TABLE_NUMBER, N_ ("Duration"), BD_DASH_IF_EMPTY },
  { "phases_ms.queueing", REQUEST_PHASE + BD_PHASE_QUEUEING, BD_TABLE_NUMBER, N_ ("Queueing"),
    BD_DASH_IF_EMPTY },
  { "phases_ms.dns", REQUEST_PHASE + BD_PHASE_DNS, BD_TABLE_NUMBER, N_ ("DNS"), BD_DASH_IF_EMPTY },
  { "phases_ms.connect", REQUEST_PHASE + BD_PHASE_CONNECT, BD_TABLE_NUMBER, N_ ("Connect"),
    BD_DASH_IF_EMPTY },
  { "phases_ms.tls", REQUEST_PHASE + BD_PHASE_TLS, BD_TABLE_NUMBER, N_ ("TLS"), BD_DASH_IF_EMPTY },
  { "phases_ms.server", REQUEST_PHASE + BD_PHASE_SERVER, BD_TABLE_NUMBER, N_ ("Server"),
    BD_DASH_IF_EMPTY },
  { "phases_ms.download", REQUEST_PHASE + BD_PHASE_DOWNLOAD, BD_TABLE_NUMBER, N_ ("Download"),
    BD_DASH_IF_EMPTY },
  { "phases_ms.delivery", REQUEST_PHASE + BD_PHASE_DELIVERY, BD_TABLE_NUMBER, N_ ("Delivery"),
    BD_DASH_IF_EMPTY },
  { "connection", REQUEST_CARRIER, BD_TABLE_TEXT, N_ ("Connection"), BD_DASH_IF_EMPTY,
    N_ ("Whether a connection of the capture matches, and whether other requests share it") },
  { "packets", REQUEST_PACKETS, BD_TABLE_NESTED },
  { "retransmissions", REQUEST_RETRANSMISSIONS, BD_TABLE_NUMBER, N_ ("Resent"), PACKET_FIGURE,
    N_ ("How many segments were sent again, by either side") },
  { "connecting", REQUEST_PART + BD_PACKET_CONNECTING, BD_TABLE_NUMBER, N_ ("Connecting"),
    PACKET_FIGURE },
  { "round_trip", REQUEST_PART + BD_PACKET_ROUND_TRIP, BD_TABLE_NUMBER, N_ ("Round Trip"),
    PACKET_FIGURE },
  { "server", REQUEST_PART + BD_PACKET_SERVER, BD_TABLE_NUMBER, N_ ("Server"), PACKET_FIGURE,
    N_ ("The wait for the first byte, without the round trip") },
  { "shared", REQUEST_PART + BD_PACKET_SHARED, BD_TABLE_NUMBER, N_ ("Busy"), PACKET_FIGURE },
  { "transfer", REQUEST_PART + BD_PACKET_TRANSFER, BD_TABLE_NUMBER, N_ ("Transfer"),
    PACKET_FIGURE },
  { "stall", REQUEST_PART + BD_PACKET_STALL, BD_TABLE_NUMBER, N_ ("Stalled"), PACKET_FIGURE,
    N_ ("How long nothing came, because a lost segment had to be sent again") },
  { "browser", REQUEST_PART + BD_PACKET_BROWSER, BD_TABLE_NUMBER, N_ ("Browser"), PACKET_FIGURE },
  { "waterfall", REQUEST_PHASES, BD_TABLE_TEXT, N_ ("Waterfall"), BD_FOR_PEOPLE | BD_UNSORTABLE,
    N_ ("From the first of these requests to the last, within the selected range") },
  { NULL },
};

static gboolean
list (BdEventRows *self, GError **error)
{
  self->packets = bd_packet_log_get (self->profile);
  self->requests = bd_request_log_get (self->profile, error);
  if (self->requests == NULL ||
      !bd_request_log_select (self->requests, self->query, &self->chosen, error))
    return FALSE;

  self->n_rows = self->chosen.len;
  return TRUE;
}

const BdRequest *
bd_event_rows_get_request (const BdEventRows *self, BdItem item)
{
  return &self->requests->rows.items[self->chosen.items[item]];
}

const BdExchange *
bd_event_rows_get_exchange (const BdEventRows *self, BdItem item)
{
  return bd_packet_log_find (self->packets, bd_event_rows_get_request (self, item)->phases);
}

static BdMoment
locate (const BdEventRows *self, BdItem item)
{
  const BdRequest *request = bd_event_rows_get_request (self, item);

  return (BdMoment){ request->last.track, request->range, self->chosen.items[item] };
}

/* The file's name comes first, since many URLs begin alike. */
static BdCell
get_file_cell (const char *url)
{
  g_autofree char *path = g_strndup (url, strcspn (url, "?#"));
  const char *slash = strrchr (path, '/');

  if (*url == '\0')
    return bd_cell_text (_ ("Sent before the recording"));
  if (slash == NULL || slash[1] == '\0' || strstr (path, "://") == NULL)
    return bd_cell_text (url);

  gsize n_before = (gsize) (slash + 1 - path);

  return bd_cell_take_text (g_strdup (url + n_before), g_strndup (url, n_before));
}

static char *
describe_phases (const BdRequest *request)
{
  GString *text = g_string_new (NULL);

  for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
    bd_parts_append (text, bd_phase_get_label (phase), bd_request_get_phase_ns (request, phase));

  return g_string_free (text, FALSE);
}

static gboolean
is_of_packets (guint field)
{
  return field >= REQUEST_CARRIER && field < N_FIELDS;
}

static BdCell
get_packet_cell (const BdEventRows *self, BdItem item, guint field)
{
  const BdExchange *exchange = bd_event_rows_get_exchange (self, item);
  BdPacketSplit split = { 0 };

  if (exchange != NULL && field == REQUEST_CARRIER)
    return bd_cell_word (bd_carrier_get_id (exchange->carrier),
                         bd_carrier_get_label (exchange->carrier));
  if (!bd_exchange_is_matched (exchange))
    return BD_CELL_NOTHING;
  if (field == REQUEST_RETRANSMISSIONS)
    return bd_cell_nonzero (exchange->n_retransmissions + exchange->n_client_retransmissions);

  bd_packet_split_add (&split, self->packets, exchange, BD_RANGE_ALL);
  return bd_cell_part (split.parts_ns[field - REQUEST_PART]);
}

static void
add_packets (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  const BdEventRows *self = data;
  const BdExchange *exchange = bd_event_rows_get_exchange (self, item);
  BdPacketSplit split = { 0 };

  bd_packet_split_add (&split, self->packets, exchange, BD_RANGE_ALL);
  bd_report_add_packets (json, key, exchange, &split);
}

static gboolean
has_field (gpointer data, guint field)
{
  const BdEventRows *self = data;

  return self->packets != NULL || !is_of_packets (field);
}

static BdCell
get_request_cell (gpointer data, BdItem item, guint field)
{
  static const char *const outcomes[] = { "unfinished", "done", "redirected", "failed" };
  const BdEventRows *self = data;
  const BdRequest *request = bd_event_rows_get_request (self, item);

  if (field < BD_N_MOMENT_FIELDS)
    return bd_moment_get_cell (self->profile, locate (self, item), field);
  if (is_of_packets (field))
    return get_packet_cell (self, item, field);

  switch (field)
    {
    case REQUEST_FILE:
      return get_file_cell (request->url);
    case REQUEST_OUTCOME:
      return bd_cell_word (outcomes[request->outcome], NULL);
    case REQUEST_STATUS:
      return bd_cell_with_datum (
          bd_cell_take_text (bd_request_format_status (request), NULL),
          bd_datum_number (request->status != 0 ? (double) request->status : (double) NAN));
    case REQUEST_BYTES:
      return request->size_bytes >= 0 ? bd_cell_value ((double) request->size_bytes, BD_UNIT_BYTES)
                                      : BD_CELL_NOTHING;
    case REQUEST_PHASES:
      return bd_cell_take_text (describe_phases (request), NULL);
    default:
      return field < REQUEST_PHASE + BD_N_PHASES
                 ? bd_cell_part (bd_request_get_phase_ns (request, field - REQUEST_PHASE))
                 : bd_cell_of_member (request, field);
    }
}

const BdEventTable bd_request_table = { "requests",
                                        { get_request_cell, .columns = request_columns,
                                          .has_field = has_field, .add_nested = add_packets },
                                        list,
                                        locate };
