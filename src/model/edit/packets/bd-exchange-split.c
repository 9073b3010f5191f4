#include "edit/packets/bd-exchange-split.h"

/* On a shared connection, a repair held up the start of a response if that followed this soon. */
#define PROMPT_NS 20000000

/* A segment of this size carries a body, and is no mere control frame of HTTP/2. */
#define BULK_BYTES 1000

/* The moments of an exchange are dates, and only its pieces are on the profile's clock. */
typedef struct
{
  BdExchange *exchange;
  BdPacketLog *log;
  const BdSought *sought;
  const BdRequestMatch *match;
  gint64 reached_ns;

  gint64 sent_ns; /* the request's last segment, or the repair of one */
  gint64 first_byte_ns;
  gint64 last_byte_ns;
} Splitter;

typedef struct
{
  const BdTcpEvent *first;
  const BdTcpEvent *end;
} Events;

/* Those that end after @start_ns, and up to @end_ns. */
static Events
list_events (const Splitter *self, gint64 start_ns, gint64 end_ns)
{
  const BdTcpConnection *connection = self->match->connection;
  guint32 first = bd_tcp_connection_count_events_until (connection, start_ns);
  guint32 end = bd_tcp_connection_count_events_until (connection, end_ns);

  return first < end ? (Events){ &connection->events.items[first], &connection->events.items[end] }
                     : (Events){ 0 };
}

static gboolean
brings_data (const BdTcpEvent *event, BdTcpSide side)
{
  return event->side == side && (event->kind == BD_TCP_REPAIR || event->kind == BD_TCP_REORDERING);
}

static gboolean
is_bulk (const BdTcpSegment *segment)
{
  return segment->end - segment->start >= BULK_BYTES;
}

/* On a shared connection, only a request with a body can be told to have more than one segment. */
static const BdTcpSegment *
find_last_sent (const Splitter *self)
{
  const BdRequestMatch *match = self->match;
  const BdTcpStream *client = &match->connection->streams[BD_CLIENT];
  const BdTcpSegment *last =
      &client->segments.items[bd_tcp_stream_count_until (client, self->first_byte_ns) - 1];

  if (match->carrier == BD_CARRIER_OWN)
    return last;
  if (!g_strv_contains ((const char *const[]){ "POST", "PUT", "PATCH", NULL },
                        self->sought->request->method))
    return match->segment;

  while (last > match->segment && !is_bulk (last))
    last--;
  return last;
}

static void
find_moments (Splitter *self)
{
  const BdRequestMatch *match = self->match;
  const BdTcpSegment *received = match->connection->streams[BD_SERVER].segments.items;
  gboolean is_shared = match->carrier == BD_CARRIER_SHARED;

  self->first_byte_ns =
      received[is_shared ? match->response.before_headers : match->response.first].date_ns;
  self->last_byte_ns = received[match->response.end - 1].date_ns;

  const BdTcpSegment *last_sent = find_last_sent (self);
  Events events = list_events (self, match->segment->date_ns, self->sought->finished_ns);

  self->sent_ns = last_sent->date_ns;
  for (const BdTcpEvent *event = events.first; event != events.end; event++)
    if (brings_data (event, BD_SERVER) && event->start < received[match->response.end - 1].end)
      {
        self->last_byte_ns = MAX (self->last_byte_ns, event->range.end_ns);
        if (is_shared && event->range.end_ns <= self->sought->headers_ns)
          self->first_byte_ns = MAX (self->first_byte_ns, event->range.end_ns);
      }
    else if (brings_data (event, BD_CLIENT) && event->start < last_sent->end &&
             event->range.end_ns < self->first_byte_ns)
      self->sent_ns = MAX (self->sent_ns, event->range.end_ns);
}

static void
append (Splitter *self, BdPacketPart part, gint64 until_ns, guint32 n_retransmissions)
{
  BdPacketLog *log = self->log;
  BdPacketPiece *last = log->pieces.len > self->exchange->first_piece
                            ? &log->pieces.items[log->pieces.len - 1]
                            : NULL;
  gint64 end_ns = MIN (until_ns - self->sought->offset_ns, self->exchange->range.end_ns);
  gboolean has_length = end_ns + self->sought->offset_ns > self->reached_ns;

  if (has_length && (last == NULL || last->part != part))
    bd_column_append (&log->side.allocator, &log->pieces,
                      (BdPacketPiece){ end_ns, part, n_retransmissions });
  else if (last != NULL && last->part == part)
    *last = (BdPacketPiece){ MAX (end_ns, last->end_ns), part,
                             last->n_retransmissions + n_retransmissions };

  self->reached_ns = MAX (self->reached_ns, end_ns + self->sought->offset_ns);
}

/* While the server is still working, the repair of something else costs nothing. */
static gboolean
holds_up (const Splitter *self, const BdTcpEvent *event, BdPacketPart part)
{
  if (event->kind == BD_TCP_TIMEOUT && self->match->carrier == BD_CARRIER_OWN)
    return part != BD_PACKET_BROWSER &&
           (part == BD_PACKET_CONNECTING || event->range.end_ns >= self->first_byte_ns);
  if (part == BD_PACKET_ROUND_TRIP || part == BD_PACKET_SERVER || part == BD_PACKET_SHARED)
    return self->match->carrier == BD_CARRIER_SHARED && event->side == BD_SERVER &&
           event->range.end_ns >= self->sought->headers_ns - PROMPT_NS;
  if (part == BD_PACKET_TRANSFER)
    return event->side == (event->range.end_ns <= self->sent_ns ? BD_CLIENT : BD_SERVER);

  return part == BD_PACKET_CONNECTING;
}

/* Gives the time up to @until_ns to @part, but for the stalls in it. */
static void
advance (Splitter *self, BdPacketPart part, gint64 until_ns)
{
  Events events = list_events (self, self->reached_ns, until_ns);

  for (const BdTcpEvent *event = events.first; event != events.end; event++)
    {
      gboolean is_stall = (event->kind == BD_TCP_REPAIR || event->kind == BD_TCP_TIMEOUT) &&
                          holds_up (self, event, part);

      if (is_stall || (event->kind == BD_TCP_FULL_WINDOW && part == BD_PACKET_TRANSFER))
        {
          append (self, part, event->range.start_ns, 0);
          append (self, is_stall ? BD_PACKET_STALL : BD_PACKET_BROWSER, event->range.end_ns,
                  is_stall ? 1 : 0);
        }
    }

  append (self, part, until_ns, 0);
}

static void
add_connecting (Splitter *self, BdRange range)
{
  gint64 limit_ns = self->match->segment->date_ns;

  if (range.start_ns >= range.end_ns)
    return;

  advance (self, BD_PACKET_BROWSER, MIN (range.start_ns, limit_ns));
  advance (self, BD_PACKET_CONNECTING, MIN (range.end_ns, limit_ns));
}

/* While a shared connection carries bodies, the response may be unready or may wait behind them. A
 * sender that has more pauses for at most about a round trip.
 */
static void
add_shared_wait (Splitter *self)
{
  const BdTcpStream *server = &self->match->connection->streams[BD_SERVER];
  gint64 pause_ns = 2 * MAX (self->match->connection->rtt_ns, 0);

  for (guint32 i = self->match->response.first; i <= self->match->response.before_headers; i++)
    {
      const BdTcpSegment *segment = &server->segments.items[i];
      gboolean is_busy =
          i > 0 && is_bulk (segment - 1) && segment->date_ns - segment[-1].date_ns <= pause_ns;

      advance (self, is_busy ? BD_PACKET_SHARED : BD_PACKET_SERVER, segment->date_ns);
    }
}

/* A request that waited for another one to be done with the connection did not wait for its
 * opening. In TLS, one more segment of the handshake comes before the first request.
 */
static gboolean
has_waited_for_opening (const Splitter *self)
{
  const BdTcpConnection *connection = self->match->connection;
  const BdTcpStream *client = &connection->streams[BD_CLIENT];
  gint64 n_between = self->match->segment - client->segments.items -
                     bd_tcp_stream_count_until (client, connection->opening.end_ns);

  return connection->opening.end_ns > self->exchange->range.start_ns + self->sought->offset_ns &&
         (self->match->carrier == BD_CARRIER_SHARED ||
          n_between <= (self->sought->is_encrypted ? 1 : 0));
}

static void
count_retransmissions (const Splitter *self)
{
  const BdTcpConnection *connection = self->match->connection;
  gint64 start_ns = self->exchange->range.start_ns + self->sought->offset_ns;
  gboolean has_opened = has_waited_for_opening (self);
  Events ranges[] = {
    has_opened ? list_events (self, start_ns,
                              MIN (connection->opening.end_ns, self->match->segment->date_ns))
               : (Events){ 0 },
    list_events (self, self->match->segment->date_ns, self->sought->finished_ns),
  };

  for (const Events *events = ranges; events < ranges + G_N_ELEMENTS (ranges); events++)
    for (const BdTcpEvent *event = events->first; event != events->end; event++)
      if (event->kind != BD_TCP_REORDERING && event->kind != BD_TCP_FULL_WINDOW)
        {
          self->exchange->n_retransmissions += event->side == BD_SERVER;
          self->exchange->n_client_retransmissions += event->side == BD_CLIENT;
        }
}

void
bd_exchange_split (BdExchange *exchange,
                   BdPacketLog *log,
                   const BdSought *sought,
                   const BdRequestMatch *match,
                   gint64 rtt_ns)
{
  gint64 offset_ns = sought->offset_ns;
  const BdRange *phases = sought->request->phases;
  gboolean is_own = match->carrier == BD_CARRIER_OWN;
  Splitter self = { exchange, log, sought, match, exchange->range.start_ns + offset_ns };

  find_moments (&self);
  count_retransmissions (&self);
  exchange->client_port = match->connection->ends[BD_CLIENT].port;
  exchange->handshake_rtt_ns = match->connection->handshake_rtt_ns;
  exchange->rtt_ns = rtt_ns;
  exchange->server_wait_ns = is_own ? self.first_byte_ns - self.sent_ns : -1;
  exchange->bytes_down = is_own ? match->response.n_bytes : -1;
  exchange->first_piece = log->pieces.len;

  add_connecting (&self, (BdRange){ phases[BD_PHASE_DNS].start_ns + offset_ns,
                                    phases[BD_PHASE_DNS].end_ns + offset_ns });

  /* Where the capture lacks the handshake, the browser's own times stand in for it. */
  if (match->connection->handshake_rtt_ns < 0)
    add_connecting (&self, (BdRange){ phases[BD_PHASE_CONNECT].start_ns + offset_ns,
                                      phases[BD_PHASE_TLS].end_ns + offset_ns });
  else if (has_waited_for_opening (&self) ||
           bd_request_get_phase_ns (sought->request, BD_PHASE_CONNECT) > 0)
    add_connecting (&self, match->connection->opening);

  advance (&self, BD_PACKET_BROWSER, match->segment->date_ns);
  advance (&self, BD_PACKET_TRANSFER, self.sent_ns);
  advance (&self, BD_PACKET_ROUND_TRIP, MIN (self.sent_ns + MAX (rtt_ns, 0), self.first_byte_ns));
  if (!is_own)
    add_shared_wait (&self);
  advance (&self, BD_PACKET_SERVER, self.first_byte_ns);
  advance (&self, BD_PACKET_TRANSFER, self.last_byte_ns);

  /* A request that did not come to its end was still waiting for the rest. */
  advance (&self,
           sought->request->outcome == BD_REQUEST_UNFINISHED ||
                   sought->request->outcome == BD_REQUEST_FAILED
               ? BD_PACKET_TRANSFER
               : BD_PACKET_BROWSER,
           exchange->range.end_ns + offset_ns);
  exchange->n_pieces = log->pieces.len - exchange->first_piece;
}
