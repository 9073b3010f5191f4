#include "edit/packets/bd-request-matcher.h"

#include "base/bd-bisect.h"
#include "base/bd-key-sort.h"
#include "base/bd-time-sort.h"

/* What TLS may send between its handshake and the first response: session tickets. */
#define MAX_TICKET_BYTES 2048

/* A recorded size may lack the headers, and always lacks the framing of TLS. */
#define MAX_UNCOUNTED_BYTES 4096

/* HTTP/1 writes a request before its sending is stamped as done, and HTTP/2 may only queue it. */
#define LATE_SEGMENT_NS 2000000

/* A segment of a client. */
typedef struct
{
  gint64 date_ns;
  guint32 connection;
  guint32 index;
} Sent;

/* A segment that may be that of a request. */
typedef struct
{
  guint32 row; /* of the request */
  guint32 connection;
  BdRequestMatch match;
  gint64 distance_ns;
  gboolean is_doubted; /* one piece of evidence is against it; with two it would be no candidate */
} Candidate;

typedef struct
{
  const BdSoughtRequests *sought;
  const BdTcpTracker *tracker;
  BdAllocator *allocator;
  BD_COLUMN (Sent) sent; /* by date */
  BD_COLUMN (Candidate) candidates;
  guint32 *chosen; /* for each request its candidate, or BD_NONE */
  guint32 *hosts;  /* for each connection the host of the first request that took it, or 0 */
  BdIdMap takers;  /* from a connection and a response to the candidate that took it */
} Matcher;

static void
list_sent (Matcher *self)
{
  for (guint32 i = 0; i < self->tracker->connections.len; i++)
    {
      const BdTcpConnection *connection = &self->tracker->connections.items[i];
      const BdTcpStream *stream = &connection->streams[BD_CLIENT];

      for (guint32 j = 0; !connection->is_seen_from_server && j < stream->segments.len; j++)
        bd_column_append (self->allocator, &self->sent,
                          (Sent){ stream->segments.items[j].date_ns, i, j });
    }

  bd_time_sort_rows (self->allocator, self->sent.items, self->sent.len, sizeof (Sent));
}

/* Tickets come one round trip after the handshake, and look like an early answer. They are short,
 * and what follows them covers the whole response. Firefox takes them for the first byte, so only
 * without a size must what follows have begun before the browser saw the response.
 */
static void
skip_tickets (BdResponse *self, const BdSought *sought, const BdRequestMatch *match)
{
  const BdTcpConnection *connection = match->connection;
  const BdTcpSegment *segments = connection->streams[BD_SERVER].segments.items;
  gint64 latest_ns = MAX (connection->opening.end_ns, match->segment->date_ns) +
                     BD_SENDING_SLACK_NS + 4 * connection->rtt_ns;
  guint32 last = sought->request->size_bytes > 0 ? self->end - 1 : self->before_headers;
  gint64 n_skipped = 0;

  /* On an older connection the tickets have come already. */
  if (!sought->is_encrypted || connection->handshake_rtt_ns < 0 ||
      match->segment->date_ns - connection->opening.end_ns >
          BD_SENDING_SLACK_NS + 4 * connection->rtt_ns)
    return;

  for (; self->first < last; self->first++)
    {
      const BdTcpSegment *segment = &segments[self->first];
      gint64 n_bytes = segment->end - segment->start;

      if (segment->date_ns > latest_ns || n_skipped + n_bytes > MAX_TICKET_BYTES ||
          self->n_bytes - n_bytes < sought->request->size_bytes)
        return;

      n_skipped += n_bytes;
      self->n_bytes -= n_bytes;
    }
}

/* Returns FALSE if the server sent nothing between the segment and the browser's first byte. */
static gboolean
find_response (const BdSought *sought, BdRequestMatch *match)
{
  const BdTcpStream *client = &match->connection->streams[BD_CLIENT];
  const BdTcpStream *server = &match->connection->streams[BD_SERVER];
  guint32 next_request = bd_tcp_stream_count_until (client, sought->headers_ns);
  gint64 end_ns = sought->finished_ns;
  guint32 first = bd_tcp_stream_count_until (server, match->segment->date_ns);
  guint32 n_before_headers = bd_tcp_stream_count_until (server, sought->headers_ns);

  if (first >= n_before_headers)
    return FALSE;
  if (!sought->may_share && next_request < client->segments.len)
    end_ns = MIN (end_ns, client->segments.items[next_request].date_ns);

  guint32 end = MAX (bd_tcp_stream_count_until (server, end_ns), n_before_headers);
  const BdTcpSegment *segments = server->segments.items;
  gint64 start = segments[first].start - segments[first].n_missing;

  match->response = (BdResponse){ first, end, n_before_headers - 1, segments[end - 1].end - start };
  if (!sought->may_share)
    skip_tickets (&match->response, sought, match);
  return TRUE;
}

static gboolean
has_right_size (const BdSought *sought, gint64 n_bytes)
{
  gint64 size_bytes = sought->request->size_bytes;

  return size_bytes > 0 && n_bytes >= size_bytes &&
         (sought->may_share || n_bytes - size_bytes <= size_bytes / 4 + MAX_UNCOUNTED_BYTES);
}

static void
consider (Matcher *self, guint32 row, const Sent *sent)
{
  const BdSought *sought = &self->sought->rows.items[row];
  const BdTcpConnection *connection = &self->tracker->connections.items[sent->connection];
  const BdTcpSegment *segment = &connection->streams[BD_CLIENT].segments.items[sent->index];
  BdRequestMatch match = { sought->may_share ? BD_CARRIER_SHARED : BD_CARRIER_OWN, connection,
                           segment };

  if (!bd_sought_may_use (sought, connection) ||
      (segment->target != 0 && segment->target != sought->target) ||
      !find_response (sought, &match))
    return;

  /* A capture that ends within the response would make the rest of it the browser's delay. */
  if (self->tracker->range.end_ns < sought->finished_ns &&
      (sought->request->size_bytes <= 0 || match.response.n_bytes < sought->request->size_bytes))
    return;

  gboolean has_right_host = sought->has_address || connection->server_name == sought->host;
  guint n_doubts = 0;

  n_doubts += sent->date_ns < sought->sending.start_ns || sent->date_ns > sought->sending.end_ns;

  /* One certificate can serve several names, and a hidden name has a public one in its place. */
  n_doubts += connection->server_name != 0 && !has_right_host;
  if (segment->target == 0 && !has_right_size (sought, match.response.n_bytes))
    n_doubts += has_right_host ? 1 : 2;

  if (n_doubts < 2)
    bd_column_append (self->allocator, &self->candidates,
                      (Candidate){ row, sent->connection, match,
                                   ABS (sent->date_ns - sought->sent_ns), n_doubts > 0 });
}

static void
list_candidates (Matcher *self)
{
  for (guint32 row = 0; row < self->sought->rows.len; row++)
    {
      const BdSought *sought = &self->sought->rows.items[row];
      gint64 start_ns = sought->sending.start_ns - BD_SENDING_SLACK_NS;
      gint64 end_ns =
          sought->sending.end_ns + (sought->may_share ? BD_SENDING_SLACK_NS : LATE_SEGMENT_NS);
      guint32 i;

      BD_BISECT (i, 0, self->sent.len, self->sent.items[probe].date_ns < start_ns);
      for (; i < self->sent.len && self->sent.items[i].date_ns <= end_ns; i++)
        consider (self, row, &self->sent.items[i]);
    }
}

/* Returns the candidate that has taken the same response, or NULL. */
static const Candidate *
find_taker (const Matcher *self, const Candidate *candidate)
{
  guint32 taker = bd_id_map_get (&self->takers, candidate->connection,
                                 candidate->match.response.before_headers);

  return taker != BD_NONE ? &self->candidates.items[taker] : NULL;
}

static void
choose_nearest (Matcher *self)
{
  guint32 n_candidates = self->candidates.len;
  g_autofree BdKeyed *order = bd_allocator_new0 (self->allocator, BdKeyed, n_candidates);

  if (order == NULL)
    return;

  for (guint32 i = 0; i < n_candidates; i++)
    {
      const Candidate *candidate = &self->candidates.items[i];

      order[i] =
          (BdKeyed){ candidate->distance_ns + (candidate->is_doubted ? BD_TIME_LIMIT : 0), i };
    }
  bd_key_sort (self->allocator, order, n_candidates);

  for (guint32 i = 0; i < n_candidates; i++)
    {
      guint32 index = (guint32) order[i].value;
      const Candidate *candidate = &self->candidates.items[index];

      if (self->chosen[candidate->row] != BD_NONE || find_taker (self, candidate) != NULL)
        continue;

      self->chosen[candidate->row] = index;
      if (self->hosts[candidate->connection] == 0)
        self->hosts[candidate->connection] = self->sought->rows.items[candidate->row].host;
      if (candidate->match.carrier == BD_CARRIER_OWN)
        bd_id_map_set (&self->takers, self->allocator, candidate->connection,
                       candidate->match.response.before_headers, index);
    }
}

/* Whether @other fits its request as well as the candidate that was chosen for it. */
static gboolean
is_rival (const Matcher *self, const Candidate *other)
{
  const Candidate *chosen = &self->candidates.items[self->chosen[other->row]];
  const Candidate *taker = find_taker (self, other);
  guint32 host = self->hosts[other->connection];

  if (other->connection == chosen->connection || other->is_doubted > chosen->is_doubted)
    return FALSE;
  if (taker != NULL)
    return taker->is_doubted && chosen->is_doubted;

  return host == 0 || host == self->sought->rows.items[other->row].host;
}

static void
judge (const Matcher *self, BdRequestMatch *matches)
{
  for (guint32 row = 0; row < self->sought->rows.len; row++)
    if (self->chosen[row] != BD_NONE)
      matches[row] = self->candidates.items[self->chosen[row]].match;
    else if (self->sought->rows.items[row].request->transport == BD_TRANSPORT_HTTP3)
      matches[row].carrier = BD_CARRIER_UDP;

  for (guint32 i = 0; i < self->candidates.len; i++)
    {
      const Candidate *other = &self->candidates.items[i];

      if (self->chosen[other->row] != BD_NONE && is_rival (self, other))
        matches[other->row] = (BdRequestMatch){ BD_CARRIER_SEVERAL };
    }
}

BdRequestMatch *
bd_match_requests (const BdSoughtRequests *sought,
                   const BdTcpTracker *tracker,
                   BdAllocator *allocator)
{
  g_autofree BdRequestMatch *matches =
      bd_allocator_new0 (allocator, BdRequestMatch, sought->rows.len);
  g_autofree guint32 *chosen = bd_allocator_new0 (allocator, guint32, sought->rows.len);
  g_autofree guint32 *hosts = bd_allocator_new0 (allocator, guint32, tracker->connections.len);
  Matcher self = { sought, tracker, allocator, .chosen = chosen, .hosts = hosts };

  if (bd_allocator_failed (allocator))
    return NULL;

  for (guint32 row = 0; row < sought->rows.len; row++)
    chosen[row] = BD_NONE;

  list_sent (&self);
  list_candidates (&self);
  choose_nearest (&self);
  judge (&self, matches);

  bd_column_clear (&self.sent);
  bd_column_clear (&self.candidates);
  bd_id_map_clear (&self.takers);
  return bd_allocator_failed (allocator) ? NULL : g_steal_pointer (&matches);
}
