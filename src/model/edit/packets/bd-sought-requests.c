#include "edit/packets/bd-sought-requests.h"

#include <arpa/inet.h>

#include "base/bd-bisect.h"
#include "base/bd-key-sort.h"
#include "base/bd-time-sort.h"

/* Offsets that lie further apart are not noise: the clock was set, or files were joined. */
#define CLOCK_STEP_NS 50000000

/* No request lasts a year. The limit keeps sums of times and dates from overflowing. */
#define MAX_LENGTH_NS (G_GINT64_CONSTANT (1000000000) * 86400 * 365)

static gboolean
read_address (const char *host, BdEndpoint *server)
{
  if (inet_pton (AF_INET6, host, server->address) == 1)
    return TRUE;

  server->address[10] = server->address[11] = 0xff;
  return inet_pton (AF_INET, host, server->address + 12) == 1;
}

static gboolean
read_url (BdSought *self, const char *url)
{
  g_autofree char *scheme = NULL;
  g_autofree char *host = NULL;
  g_autofree char *path = NULL;
  g_autofree char *query = NULL;
  int port;

  if (!g_uri_split (url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, &scheme, NULL, &host,
                    &port, &path, &query, NULL, NULL) ||
      scheme == NULL || host == NULL)
    return FALSE;

  g_autofree char *target =
      g_strconcat (*path != '\0' ? path : "/", query != NULL ? "?" : NULL, query, NULL);

  self->is_encrypted = g_str_equal (scheme, "https") || g_str_equal (scheme, "wss");
  self->server.port = port > 0 ? (guint16) port : self->is_encrypted ? 443 : 80;
  self->has_address = read_address (host, &self->server);
  self->host = bd_tcp_hash_text (bd_slice_from_string (host));
  self->target = bd_tcp_hash_text (bd_slice_from_string (target));
  return self->is_encrypted || g_str_equal (scheme, "http") || g_str_equal (scheme, "ws");
}

static gboolean
was_sent (const BdRequest *request)
{
  BdRange server = request->phases[BD_PHASE_SERVER];
  BdRange sending = request->sending;

  return request->sending_date_ns > 0 && request->sending_date_ns < BD_CAPTURE_LAST_DATE_NS &&
         request->transport != BD_TRANSPORT_LOCAL && server.start_ns < server.end_ns &&
         request->range.end_ns - request->range.start_ns < MAX_LENGTH_NS &&
         sending.start_ns <= sending.end_ns && sending.end_ns - sending.start_ns < MAX_LENGTH_NS &&
         ABS (sending.start_ns - server.start_ns) < MAX_LENGTH_NS;
}

/* Each request has read both clocks, but may have been interrupted between the two. So it gets the
 * median of all offsets that are like its own.
 */
static void
align_clocks (BdSoughtRequests *self, BdAllocator *allocator)
{
  guint32 n_rows = self->rows.len;
  g_autofree BdKeyed *offsets = bd_allocator_new0 (allocator, BdKeyed, n_rows);

  if (offsets == NULL)
    return;

  for (guint32 i = 0; i < n_rows; i++)
    offsets[i] = (BdKeyed){ self->rows.items[i].offset_ns, i };
  bd_key_sort (allocator, offsets, n_rows);

  for (guint32 first = 0, end = 1; first < n_rows; first = end++)
    {
      while (end < n_rows && offsets[end].key - CLOCK_STEP_NS < offsets[end - 1].key)
        end++;
      for (guint32 i = first; i < end; i++)
        self->rows.items[offsets[i].value].offset_ns = offsets[(first + end) / 2].key;
    }
}

static void
set_dates (BdSought *self)
{
  const BdRequest *request = self->request;
  const BdRange *phases = request->phases;
  gint64 offset_ns = self->offset_ns;
  gboolean has_last_byte = request->outcome == BD_REQUEST_DONE ||
                           phases[BD_PHASE_DOWNLOAD].end_ns > phases[BD_PHASE_DOWNLOAD].start_ns;

  self->sending =
      (BdRange){ request->sending.start_ns + offset_ns, request->sending.end_ns + offset_ns };
  self->sent_ns = CLAMP (phases[BD_PHASE_SERVER].start_ns + offset_ns, self->sending.start_ns,
                         self->sending.end_ns);
  self->headers_ns = phases[BD_PHASE_SERVER].end_ns + offset_ns + BD_CLOCK_SLACK_NS;
  self->finished_ns = (has_last_byte ? phases[BD_PHASE_DOWNLOAD].end_ns : request->range.end_ns) +
                      offset_ns + BD_CLOCK_SLACK_NS;

  self->watched = (BdRange){ self->sending.start_ns - BD_SENDING_SLACK_NS,
                             self->sending.end_ns + BD_SENDING_SLACK_NS };
  if (bd_request_get_phase_ns (request, BD_PHASE_CONNECT) > 0)
    self->watched.start_ns = MIN (self->watched.start_ns, phases[BD_PHASE_CONNECT].start_ns +
                                                              offset_ns - BD_SENDING_SLACK_NS);
}

BdSoughtRequests *
bd_sought_requests_new (const BdRequestLog *log, BdAllocator *allocator)
{
  BdSoughtRequests *self = g_new0 (BdSoughtRequests, 1);

  for (guint32 i = 0; i < log->rows.len; i++)
    {
      const BdRequest *request = &log->rows.items[i];
      BdSought row = { .request = request };

      if (!was_sent (request) || !read_url (&row, request->url))
        continue;

      row.offset_ns = request->sending_date_ns - request->sending.start_ns;
      row.may_share = request->transport == BD_TRANSPORT_HTTP2 ||
                      (request->transport == BD_TRANSPORT_UNKNOWN && row.is_encrypted);
      self->ports[row.server.port / 8] |= (guint8) (1 << row.server.port % 8);
      bd_column_append (allocator, &self->rows, row);
    }

  align_clocks (self, allocator);
  for (guint32 i = 0; i < self->rows.len; i++)
    set_dates (&self->rows.items[i]);
  bd_time_sort_rows (allocator, self->rows.items, self->rows.len, sizeof (BdSought));

  gint64 max_ns = 0;

  for (guint32 i = 0; i < self->rows.len; i++)
    self->rows.items[i].watched_max_ns = max_ns = MAX (max_ns, self->rows.items[i].watched.end_ns);

  return self;
}

void
bd_sought_requests_free (BdSoughtRequests *self)
{
  bd_column_clear (&self->rows);
  g_free (self);
}

gboolean
bd_sought_may_use (const BdSought *self, const BdTcpConnection *connection)
{
  const BdEndpoint *server = &connection->ends[BD_SERVER];

  return self->request->transport != BD_TRANSPORT_HTTP3 && server->port == self->server.port &&
         (!self->has_address ||
          memcmp (server->address, self->server.address, sizeof server->address) == 0);
}

static gboolean
is_server_port (gconstpointer data, guint16 port)
{
  const BdSoughtRequests *self = data;

  return self->ports[port / 8] >> port % 8 & 1;
}

static gint64
watch (gconstpointer data, const BdTcpConnection *connection, gint64 date_ns)
{
  const BdSoughtRequests *self = data;
  const BdSought *rows = self->rows.items;
  gint64 until_ns = 0;
  guint32 row;

  BD_BISECT (row, 0, self->rows.len, rows[probe].watched.start_ns <= date_ns);
  while (row-- > 0 && rows[row].watched_max_ns >= date_ns)
    if (rows[row].watched.end_ns >= date_ns && bd_sought_may_use (&rows[row], connection))
      until_ns = MAX (until_ns, rows[row].finished_ns);

  return until_ns;
}

BdTcpTracker
bd_sought_requests_make_tracker (const BdSoughtRequests *self)
{
  return (BdTcpTracker){ is_server_port, watch, self };
}
