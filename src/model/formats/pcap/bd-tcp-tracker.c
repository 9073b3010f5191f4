#include "formats/pcap/bd-tcp-tracker.h"

#include "base/bd-bisect.h"

#define NS_PER_MS 1000000

/* "-i any" shows a packet once for each interface that it passes, within this time. */
#define COPY_NS (NS_PER_MS / 2)

/* How far back an acknowledgement or a copy is looked for among the events. */
#define RECENT_EVENTS 64

/* From this round trip on, the sender's clock ticks between a segment and its retransmission. */
#define STAMPED_RTT_NS (2 * NS_PER_MS)

/* Linux waits at least this long, and two round trips, before it sends a lone segment again. */
#define TIMEOUT_NS (200 * NS_PER_MS)

/* Linux counts the ids of each connection apart. Windows does not, and starts with a longer life.
 */
#define LINUX_TIME_TO_LIVE 64
#define MAX_SKIPPED_IDS 4

/* A longer segment was put together from several, each of at least the second size. */
#define MAX_SEGMENT_BYTES 1460
#define MIN_FULL_SEGMENT_BYTES 1200

#define MAX_METHOD_BYTES 8
#define TLS_HANDSHAKE 0x16
#define NAME_EXTENSION_BYTES 9

guint32
bd_tcp_hash_text (BdSlice text)
{
  return (guint32) bd_hash_bytes (text) | 1;
}

guint32
bd_tcp_stream_count_until (const BdTcpStream *self, gint64 date_ns)
{
  guint32 count;

  BD_BISECT (count, 0, self->segments.len, self->segments.items[probe].date_ns <= date_ns);
  return count;
}

guint32
bd_tcp_connection_count_events_until (const BdTcpConnection *self, gint64 date_ns)
{
  guint32 count;

  BD_BISECT (count, 0, self->events.len, self->events.items[probe].range.end_ns <= date_ns);
  return count;
}

/* Finds the "/a?b" of "GET /a?b HTTP/1.1". */
static guint32
hash_target (BdSlice payload)
{
  gsize n_letters = 0;

  while (n_letters < MIN (payload.len, MAX_METHOD_BYTES) &&
         g_ascii_isupper (payload.data[n_letters]))
    n_letters++;

  BdSlice rest = bd_slice_between (payload.data + n_letters, bd_slice_end (payload));
  const char *end =
      n_letters > 0 && bd_slice_has_prefix (rest, " /") ? bd_slice_find (rest, " HTTP/1.") : NULL;

  return end != NULL ? bd_tcp_hash_text (bd_slice_between (rest.data + 1, end)) : 0;
}

/* A ClientHello may span segments, so the extension with the server's name is not reached from the
 * start. It is known by its three nested lengths: 0 0, n + 5, n + 3, 0, n, and then n bytes.
 */
static guint32
hash_server_name (BdSlice payload)
{
  for (gsize i = 0; i + NAME_EXTENSION_BYTES < payload.len; i++)
    {
      const guint8 *at = (const guint8 *) payload.data + i;
      guint8 n = at[NAME_EXTENSION_BYTES - 1];
      const guint8 expected[] = { 0, 0, 0, (guint8) (n + 5), 0, (guint8) (n + 3), 0, 0, n };

      if (n > 0 && i + sizeof expected + n <= payload.len &&
          memcmp (at, expected, sizeof expected) == 0)
        return bd_tcp_hash_text ((BdSlice){ payload.data + i + sizeof expected, n });
    }

  return 0;
}

static guint64
hash_end (const BdEndpoint *end)
{
  return bd_hash_mix (bd_hash_bytes ((BdSlice){ (const char *) end->address, sizeof end->address }),
                      end->port);
}

/* Returns NULL for a packet of no interest. Sets @side to that of its sender. */
static BdTcpConnection *
find_connection (BdTcpTracker *self, const BdTcpPacket *packet, BdTcpSide *side)
{
  gboolean goes_to_server = self->is_server_port (self->data, packet->to.port);

  if (!goes_to_server && !self->is_server_port (self->data, packet->from.port))
    return NULL;

  guint64 from = hash_end (&packet->from);
  guint64 to = hash_end (&packet->to);
  guint32 row = bd_id_map_get (&self->newest, MIN (from, to), MAX (from, to));
  gboolean opens = (packet->flags & (BD_TCP_SYN | BD_TCP_ACK)) == BD_TCP_SYN;

  /* A SYN with another sequence number uses the same ports for a new connection. */
  if (row == BD_NONE || (opens && packet->sequence != self->connections.items[row].first_sequence))
    {
      gboolean is_client = opens || goes_to_server;
      BdTcpConnection connection = {
        .ends = { is_client ? packet->from : packet->to, is_client ? packet->to : packet->from },
        .handshake_rtt_ns = -1,
        .rtt_ns = -1,
        .first_sequence = packet->sequence,
      };

      row = self->connections.len;
      bd_column_append (&self->allocator, &self->connections, connection);
      bd_id_map_set (&self->newest, &self->allocator, MIN (from, to), MAX (from, to), row);
    }

  if (bd_allocator_failed (&self->allocator))
    return NULL;

  *side = hash_end (&self->connections.items[row].ends[BD_CLIENT]) == from ? BD_CLIENT : BD_SERVER;
  return &self->connections.items[row];
}

/* Returns the position nearest to the stream's end that has this @sequence number. */
static gint64
unwrap (const BdTcpStream *stream, guint32 sequence)
{
  return stream->next + (gint32) (sequence - (guint32) stream->next);
}

static gboolean
is_watched (const BdTcpConnection *connection)
{
  return connection->last_ns <= connection->watched_until_ns;
}

static void
add_event (BdTcpTracker *self, BdTcpConnection *connection, BdTcpEvent event)
{
  if (is_watched (connection))
    bd_column_append (&self->allocator, &connection->events, event);
}

/* Returns the latest event of a segment of @side's that starts from @start up to @end, or NULL. */
static BdTcpEvent *
find_recent_event (BdTcpConnection *connection, BdTcpSide side, gint64 start, gint64 end)
{
  for (guint32 age = 1; age <= MIN (connection->events.len, RECENT_EVENTS); age++)
    {
      BdTcpEvent *event = &connection->events.items[connection->events.len - age];

      if (event->kind != BD_TCP_FULL_WINDOW && event->side == side && event->start >= start &&
          event->start < end)
        return event;
    }

  return NULL;
}

static void
note_round_trip (BdTcpConnection *connection, gint64 rtt_ns)
{
  if (connection->rtt_ns < 0 || rtt_ns < connection->rtt_ns)
    connection->rtt_ns = rtt_ns;
}

static void
follow_handshake (BdTcpTracker *self, BdTcpConnection *connection, BdTcpSide side, BdTcpFlags flags)
{
  gint64 now_ns = connection->last_ns;
  gboolean is_unanswered = connection->handshake_rtt_ns < 0;

  if (flags & BD_TCP_SYN && side == BD_CLIENT && is_unanswered)
    {
      if (connection->syn_ns == 0)
        connection->opening = (BdRange){ now_ns, now_ns };
      else if (now_ns - connection->syn_ns > COPY_NS)
        add_event (self, connection,
                   (BdTcpEvent){ { connection->syn_ns, now_ns }, -1, BD_TCP_REPAIR, BD_CLIENT });
      connection->syn_ns = now_ns;
    }
  else if (flags & BD_TCP_SYN && is_unanswered && connection->syn_ns != 0)
    {
      connection->handshake_rtt_ns = now_ns - connection->syn_ns;
      connection->opening.end_ns = now_ns;
      connection->awaits_last_ack = TRUE;
      note_round_trip (connection, connection->handshake_rtt_ns);
    }
  else if (!(flags & BD_TCP_SYN) && side == BD_CLIENT && connection->awaits_last_ack)
    {
      /* The nearer end is the one that answers at once. */
      connection->is_seen_from_server =
          now_ns - connection->opening.end_ns > NS_PER_MS + 4 * connection->handshake_rtt_ns;
      connection->awaits_last_ack = FALSE;
    }
}

/* @packet acknowledges what @side has sent. */
static void
follow_acknowledgement (BdTcpConnection *connection, BdTcpSide side, const BdTcpPacket *packet)
{
  BdTcpStream *stream = &connection->streams[side];
  gint64 position = unwrap (stream, packet->acknowledged);
  BdTcpEvent *event = NULL;

  /* A block of what is acknowledged anyway reports that it came twice. */
  if (packet->has_sack && unwrap (stream, packet->sack[1]) <= position)
    event = find_recent_event (connection, side, unwrap (stream, packet->sack[0]),
                               unwrap (stream, packet->sack[1]));

  /* An answer that comes this soon after a retransmission is that to the first copy. */
  else if (side == BD_CLIENT && position > stream->acknowledged)
    {
      event = find_recent_event (connection, side, stream->acknowledged, position);
      if (event != NULL && connection->last_ns - event->range.end_ns >= connection->rtt_ns / 2)
        event = NULL;
    }

  if (event != NULL && (event->kind == BD_TCP_REPAIR || event->kind == BD_TCP_TIMEOUT))
    event->kind = BD_TCP_NEEDLESS;

  stream->acknowledged = MAX (stream->acknowledged, position);
  if (side == BD_CLIENT && connection->timed_since_ns != 0 && position >= connection->timed_end)
    {
      note_round_trip (connection, connection->last_ns - connection->timed_since_ns);
      connection->timed_since_ns = 0;
    }
}

static void
follow_window (BdTcpTracker *self, BdTcpConnection *connection, guint16 window)
{
  if (window == 0 && connection->full_since_ns == 0)
    connection->full_since_ns = connection->last_ns;
  else if (window != 0 && connection->full_since_ns != 0)
    {
      add_event (self, connection,
                 (BdTcpEvent){ { connection->full_since_ns, connection->last_ns },
                               .kind = BD_TCP_FULL_WINDOW });
      connection->full_since_ns = 0;
    }
}

/* Whether @packet, which fills a hole, was sent before the segment that showed the hole. */
static gboolean
was_overtaken (const BdTcpConnection *connection,
               const BdTcpPacket *packet,
               const BdTcpSegment *after_hole)
{
  gint64 delay_ns = connection->last_ns - after_hole->date_ns;

  if (packet->has_stamp && connection->rtt_ns >= STAMPED_RTT_NS)
    return (gint32) (packet->stamp - after_hole->stamp) <= 0 && delay_ns < connection->rtt_ns / 2;

  return delay_ns < (connection->rtt_ns >= 0 ? connection->rtt_ns / 4 : NS_PER_MS);
}

/* @packet starts before the end of what its side has sent. */
static void
add_old_data (BdTcpTracker *self,
              BdTcpConnection *connection,
              BdTcpSide side,
              const BdTcpPacket *packet)
{
  BdTcpStream *stream = &connection->streams[side];
  gint64 now_ns = connection->last_ns;
  gint64 start = unwrap (stream, packet->sequence);
  const BdTcpEvent *earlier = find_recent_event (connection, side, start, start + 1);
  guint32 index;

  BD_BISECT (index, 0, stream->segments.len, stream->segments.items[probe].end <= start);

  const BdTcpSegment *next = index < stream->segments.len ? &stream->segments.items[index] : NULL;
  gboolean was_seen = next != NULL && next->start <= start;
  BdTcpEvent event = {
    { MIN (stream->active_ns, now_ns), now_ns }, start, BD_TCP_REPAIR, side, packet->ip_id
  };

  /* A copy has the same id, unless a segment was cut into parts between the two interfaces. */
  if ((was_seen && now_ns - next->date_ns < COPY_NS &&
       (next->ip_id == packet->ip_id || next->end - next->start > packet->length)) ||
      (earlier != NULL && now_ns - earlier->range.end_ns < COPY_NS &&
       earlier->ip_id == packet->ip_id))
    return;

  /* One old byte only asks whether the peer is still there. */
  if (packet->length == 1 && start < stream->acknowledged)
    return;

  if (start + packet->length <= stream->acknowledged || stream->active_ns == 0)
    event.kind = BD_TCP_NEEDLESS;
  else if (!was_seen && earlier == NULL && next != NULL && was_overtaken (connection, packet, next))
    event.kind = BD_TCP_REORDERING;

  if (event.kind != BD_TCP_NEEDLESS)
    stream->active_ns = now_ns;
  if (side == BD_CLIENT)
    connection->timed_since_ns = 0;
  add_event (self, connection, event);
}

/* Looks at each packet of the server before its data is added. */
static void
follow_timeouts (BdTcpTracker *self, BdTcpConnection *connection, const BdTcpPacket *packet)
{
  const BdTcpStream *stream = &connection->streams[BD_SERVER];
  gint64 now_ns = connection->last_ns;
  gint64 rtt_ns = MAX (connection->rtt_ns, 0);
  gint64 start = unwrap (stream, packet->sequence);
  gint64 silence_ns = now_ns - MAX (stream->active_ns, connection->asked_ns + rtt_ns);
  int n_skipped = (guint16) (packet->ip_id - connection->server_id) - connection->n_server_ids;
  gboolean skips_ids =
      connection->n_server_ids > 0 && n_skipped > 0 && n_skipped <= MAX_SKIPPED_IDS;

  /* A FIN takes one position. */
  if (packet->length > 0 && start == stream->next &&
      (connection->claimed > start + 1 ? silence_ns > rtt_ns
                                       : skips_ids && silence_ns >= TIMEOUT_NS))
    add_event (self, connection,
               (BdTcpEvent){ { now_ns - MIN (silence_ns, TIMEOUT_NS + 2 * rtt_ns), now_ns },
                             start,
                             BD_TCP_TIMEOUT,
                             BD_SERVER,
                             packet->ip_id });

  connection->claimed = MAX (connection->claimed, start);
  connection->server_id = packet->ip_id;
  if (packet->time_to_live == 0 || packet->time_to_live > LINUX_TIME_TO_LIVE)
    connection->n_server_ids = 0;
  else
    connection->n_server_ids = packet->length <= MAX_SEGMENT_BYTES
                                   ? 1
                                   : (guint16) (packet->length / MIN_FULL_SEGMENT_BYTES + 1);
}

/* The client's first flight of TLS names the server, and its second ends the handshake. */
static void
follow_client_data (BdTcpConnection *connection, BdSlice payload, gint64 end)
{
  gboolean has_answer = connection->streams[BD_SERVER].active_ns != 0;

  if (connection->streams[BD_CLIENT].active_ns == 0 && connection->syn_ns != 0)
    connection->awaits_second_flight = payload.len > 0 && payload.data[0] == TLS_HANDSHAKE;

  if (connection->awaits_second_flight && has_answer)
    {
      connection->opening.end_ns = connection->streams[BD_SERVER].active_ns;
      connection->awaits_second_flight = FALSE;
    }
  else if (connection->awaits_second_flight && connection->server_name == 0)
    connection->server_name = hash_server_name (payload);

  connection->asked_ns = connection->last_ns;
  if (connection->timed_since_ns == 0)
    {
      connection->timed_since_ns = connection->last_ns;
      connection->timed_end = end;
    }
}

static void
add_data (BdTcpTracker *self,
          BdTcpConnection *connection,
          BdTcpSide side,
          const BdTcpPacket *packet)
{
  BdTcpStream *stream = &connection->streams[side];
  gint64 start = unwrap (stream, packet->sequence) + (packet->flags & BD_TCP_SYN ? 1 : 0);
  gint64 end = start + packet->length;

  if (start < stream->next)
    add_old_data (self, connection, side, packet);
  if (end <= stream->next)
    return;

  if (side == BD_CLIENT)
    follow_client_data (connection, packet->payload, end);
  if (is_watched (connection))
    bd_column_append (&self->allocator, &stream->segments,
                      (BdTcpSegment){ connection->last_ns, MAX (start, stream->next), end,
                                      (guint32) MAX (start - stream->next, 0), packet->stamp,
                                      side == BD_CLIENT ? hash_target (packet->payload) : 0,
                                      packet->ip_id });

  stream->next = end;
  stream->active_ns = connection->last_ns;
}

void
bd_tcp_tracker_add (const BdTcpPacket *packet, gpointer data)
{
  BdTcpTracker *self = data;
  BdTcpSide side;
  BdTcpConnection *connection = find_connection (self, packet, &side);

  if (self->range.start_ns == 0 || packet->date_ns < self->range.start_ns)
    self->range.start_ns = packet->date_ns;
  self->range.end_ns = MAX (self->range.end_ns, packet->date_ns);
  if (connection == NULL || packet->flags & BD_TCP_RESET)
    return;

  BdTcpStream *stream = &connection->streams[side];

  /* The queues of a card can put packets a little out of order. */
  connection->last_ns = MAX (connection->last_ns, packet->date_ns);
  if (side == BD_CLIENT && (packet->length > 0 || packet->flags & BD_TCP_SYN))
    {
      gint64 until_ns = self->watch (self->data, connection, connection->last_ns);

      connection->watched_until_ns = MAX (connection->watched_until_ns, until_ns);
    }

  if (!stream->has_begun)
    {
      stream->has_begun = TRUE;
      stream->next = stream->acknowledged =
          (gint64) packet->sequence + (packet->flags & BD_TCP_SYN ? 1 : 0);
    }

  follow_handshake (self, connection, side, packet->flags);
  if (packet->flags & BD_TCP_ACK && connection->streams[!side].has_begun)
    follow_acknowledgement (connection, !side, packet);
  if (side == BD_CLIENT && !(packet->flags & BD_TCP_SYN))
    follow_window (self, connection, packet->window);
  if (side == BD_SERVER && !(packet->flags & BD_TCP_SYN))
    follow_timeouts (self, connection, packet);
  if (packet->length > 0)
    add_data (self, connection, side, packet);
}

void
bd_tcp_tracker_clear (BdTcpTracker *self)
{
  for (guint32 i = 0; i < self->connections.len; i++)
    {
      BdTcpConnection *connection = &self->connections.items[i];

      bd_column_clear (&connection->streams[BD_CLIENT].segments);
      bd_column_clear (&connection->streams[BD_SERVER].segments);
      bd_column_clear (&connection->events);
    }

  bd_column_clear (&self->connections);
  bd_id_map_clear (&self->newest);
  bd_allocator_clear (&self->allocator);
}
