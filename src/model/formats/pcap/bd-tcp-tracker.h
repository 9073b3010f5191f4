#pragma once

#include "base/bd-id-map.h"
#include "formats/pcap/bd-capture-reader.h"
#include "profile/bd-tables.h"

/* Follows the TCP connections of a capture that was taken at their client. It keeps a few words for
 * each connection, and segments only while its owner watches that connection. Of a payload it keeps
 * no more than a hash of the server's name and of a request's target. All times are dates.
 *
 * A segment that is lost before the capture sees it leaves a hole, which a later one fills. One
 * that is dropped afterwards appears twice. Either way the loss costs only the silence before the
 * repair, since until then other data was still coming:
 *
 *   ms      10    11    12    13                  31
 *   bytes   0-99  lost  200-  300-399             100-199
 *                             |------ stall ------|
 *
 * The last segment of a response leaves no hole, and comes again only when a timer runs out. Its
 * loss shows if an empty packet of the server had a position beyond it, or if the server's ids skip
 * one. The timer's start is not in the capture, so its stall is estimated as Linux sets the timer.
 */

typedef enum
{
  BD_CLIENT,
  BD_SERVER,
} BdTcpSide;

/* Bytes that their sender had not sent before. Positions do not wrap, as sequence numbers do. */
typedef struct
{
  gint64 date_ns;
  gint64 start;
  gint64 end;
  guint32 n_missing; /* the size of the hole before it */
  guint32 stamp;
  guint32
      target; /* bd_tcp_hash_text() of the target of a plain HTTP request that starts here, or 0 */
  guint16 ip_id;
} BdTcpSegment;

typedef enum
{
  BD_TCP_REPAIR,      /* a retransmission that was needed */
  BD_TCP_TIMEOUT,     /* one of the last segment, whose first copy was not captured */
  BD_TCP_NEEDLESS,    /* one of what had arrived already */
  BD_TCP_REORDERING,  /* a segment that others overtook */
  BD_TCP_FULL_WINDOW, /* the client took no more data */
} BdTcpEventKind;

typedef struct
{
  BdRange range; /* for a segment, the silence that it ended */
  gint64 start;  /* the position of that segment */
  BdTcpEventKind kind;
  BdTcpSide side; /* that sent it */
  guint16 ip_id;
} BdTcpEvent;

/* What one side has sent. */
typedef struct
{
  BD_COLUMN (BdTcpSegment) segments; /* by date and by position */

  /* private */
  gboolean has_begun;
  gint64 next; /* the position after the last byte so far */
  gint64 acknowledged;
  gint64 active_ns; /* when it last sent data */
} BdTcpStream;

typedef struct
{
  BdEndpoint ends[2];
  BdTcpStream streams[2];
  BD_COLUMN (BdTcpEvent) events; /* by their ends */
  guint32 server_name;           /* bd_tcp_hash_text() of the name that TLS asked for, or 0 */

  BdRange opening;         /* from the first SYN until both may send; 0 if it was not captured */
  gint64 handshake_rtt_ns; /* -1 if unknown, like the next */
  gint64 rtt_ns;           /* the shortest time until anything of the client's was acknowledged */
  gboolean is_seen_from_server;

  /* private */
  guint32 first_sequence;
  gint64 syn_ns;
  gint64 last_ns;
  gint64 watched_until_ns;
  gint64 full_since_ns;
  gint64 timed_since_ns; /* when the client sent up to @timed_end; 0 if nothing is being timed */
  gint64 timed_end;
  gint64 asked_ns;      /* when the client last sent new data */
  gint64 claimed;       /* the furthest position of any of the server's packets */
  guint16 server_id;    /* of its latest packet */
  guint16 n_server_ids; /* that this packet may have used up; 0 if the ids tell nothing */
  gboolean awaits_last_ack;
  gboolean awaits_second_flight;
} BdTcpConnection;

typedef struct
{
  /* Set these first. */
  gboolean (*is_server_port) (gconstpointer data, guint16 port);

  /* Is asked whenever a client sends. It returns until when the connection is of interest, or 0. */
  gint64 (*watch) (gconstpointer data, const BdTcpConnection *connection, gint64 date_ns);
  gconstpointer data;

  BD_COLUMN (BdTcpConnection) connections;
  BdRange range; /* of all TCP packets, with both ends; 0 if there were none */
  BdAllocator allocator;

  /* private */
  BdIdMap newest; /* from a pair of ends to its connection */
} BdTcpTracker;

/* A BdTcpPacketFunc, whose @data is the tracker. */
void bd_tcp_tracker_add (const BdTcpPacket *packet, gpointer data);
void bd_tcp_tracker_clear (BdTcpTracker *self);

/* Never 0. */
guint32 bd_tcp_hash_text (BdSlice text);

/* Return how many segments, or events, came up to and at @date_ns. */
guint32 bd_tcp_stream_count_until (const BdTcpStream *self, gint64 date_ns);
guint32 bd_tcp_connection_count_events_until (const BdTcpConnection *self, gint64 date_ns);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdTcpTracker, bd_tcp_tracker_clear)
