#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/results/bd-event-tables.h"

enum
{
  REQUEST_FILE = BD_N_MOMENT_FIELDS,
  REQUEST_OUTCOME,
  REQUEST_STATUS,
  REQUEST_BYTES,
  REQUEST_PHASES,
  REQUEST_PHASE, /* and one more for each BdPhase */
};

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
  { "waterfall", REQUEST_PHASES, BD_TABLE_TEXT, N_ ("Waterfall"), BD_FOR_PEOPLE | BD_UNSORTABLE,
    N_ ("From the first of these requests to the last, within the selected range") },
  { NULL },
};

static gboolean
list (BdEventRows *self, GError **error)
{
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

static BdCell
get_request_cell (gpointer data, BdItem item, guint field)
{
  static const char *const outcomes[] = { "unfinished", "done", "redirected", "failed" };
  const BdEventRows *self = data;
  const BdRequest *request = bd_event_rows_get_request (self, item);

  if (field < BD_N_MOMENT_FIELDS)
    return bd_moment_get_cell (self->profile, locate (self, item), field);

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
                                        { get_request_cell, .columns = request_columns },
                                        list,
                                        locate };
