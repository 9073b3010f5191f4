#pragma once

#include "profile/bd-request-log.h"

/* The side tables of what a packet capture says about each network request. They hold only times,
 * counts and a port: no address, and nothing of any payload. edit/packets/ makes them.
 */

/* What a request's time went to. */
typedef enum
{
  BD_PACKET_CONNECTING, /* DNS, and the handshakes of TCP and TLS */
  BD_PACKET_ROUND_TRIP,
  BD_PACKET_SERVER,   /* the rest of the wait for the first byte */
  BD_PACKET_SHARED,   /* the part of that wait in which a shared connection carried data */
  BD_PACKET_TRANSFER, /* with any pauses of the sender */
  BD_PACKET_STALL,    /* nothing new came, and a lost segment was still to be sent again */
  BD_PACKET_BROWSER,  /* before it sent, after all had come, or while it took no more data */
} BdPacketPart;

#define BD_N_PACKET_PARTS (BD_PACKET_BROWSER + 1)

/* Which connection carried a request. */
typedef enum
{
  BD_CARRIER_NONE,    /* no connection of the capture fits */
  BD_CARRIER_SEVERAL, /* the evidence does not choose among them */
  BD_CARRIER_UDP,     /* HTTP/3, of which nothing can be read */
  BD_CARRIER_SHARED,  /* HTTP/2, whose packets may be those of other requests */
  BD_CARRIER_OWN,     /* the request had the connection to itself */
} BdCarrier;

/* The packets of one request. Unless it is matched, only the first five members have a meaning. */
typedef struct
{
  BdRange range;  /* that of the request */
  BdRange server; /* the request's BD_PHASE_SERVER, by which the row is found */
  BdMarkerRef first;
  BdMarkerRef last;
  BdCarrier carrier;

  guint32 client_port;
  guint32 n_retransmissions; /* by the server, whether they were needed or not */
  guint32 n_client_retransmissions;

  /* These are -1 where the capture cannot tell. */
  gint64 handshake_rtt_ns; /* from SYN to SYN-ACK */
  gint64 rtt_ns;           /* the shortest round trip to that server */
  gint64 server_wait_ns;   /* from the request's last segment to the response's first */
  gint64 bytes_down;       /* of TCP payload, each counted once */

  guint32 first_piece;
  guint32 n_pieces;
} BdExchange;

/* The pieces of an exchange tile its range: each starts where the one before it ends. */
typedef struct
{
  gint64 end_ns;
  BdPacketPart part;
  guint32 n_retransmissions; /* that a stall waited for */
} BdPacketPiece;

typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdPacketPiece) pieces;
  BD_COLUMN (BdExchange) exchanges; /* by the start of the server's phase */
} BdPacketLog;

extern const BdSideTablesType bd_packet_log_type;

/* Borrowed from @profile. Returns NULL unless a capture was joined to its requests. */
const BdPacketLog *bd_packet_log_get (const BdProfile *profile);

/* Returns the exchange of the request that has these @phases, in the request log or in the causal
 * graph. Returns NULL if @self is NULL, or if the request did not go to the network.
 */
const BdExchange *bd_packet_log_find (const BdPacketLog *self, const BdRange *phases);

static inline gboolean
bd_exchange_is_matched (const BdExchange *self)
{
  return self != NULL && self->carrier >= BD_CARRIER_SHARED;
}

/* "own", for machines. */
const char *bd_carrier_get_id (BdCarrier carrier);
const char *bd_packet_part_get_id (BdPacketPart part);

/* Steps through the pieces of an exchange that lie within a range, and cuts them to it. */
typedef struct
{
  BdRange range;
  const BdPacketPiece *piece;

  /* private */
  gint64 end_ns;
  const BdPacketPiece *next;
  guint32 n_left;
} BdPieceCursor;

/* @exchange may be NULL. */
BdPieceCursor bd_piece_cursor (const BdPacketLog *log, const BdExchange *exchange, BdRange within);
gboolean bd_piece_cursor_next (BdPieceCursor *self);

/* Time by part. */
typedef struct
{
  gint64 parts_ns[BD_N_PACKET_PARTS];
  guint64 n_retransmissions; /* that the stalls waited for */
} BdPacketSplit;

/* Adds the pieces of @exchange, which may be NULL, as far as they lie @within a range. */
void bd_packet_split_add (BdPacketSplit *self,
                          const BdPacketLog *log,
                          const BdExchange *exchange,
                          BdRange within);
