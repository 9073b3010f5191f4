#include "profile/bd-packet-log.h"

#include "base/bd-bisect.h"

enum
{
  PIECES,
  EXCHANGES,
};

static const char *const parts[] = {
  [BD_PACKET_CONNECTING] = "connecting", [BD_PACKET_ROUND_TRIP] = "round_trip",
  [BD_PACKET_SERVER] = "server",         [BD_PACKET_SHARED] = "shared",
  [BD_PACKET_TRANSFER] = "transfer",     [BD_PACKET_STALL] = "stall",
  [BD_PACKET_BROWSER] = "browser",       NULL,
};

static const char *const carriers[] = {
  [BD_CARRIER_NONE] = "none",     [BD_CARRIER_SEVERAL] = "several", [BD_CARRIER_UDP] = "udp",
  [BD_CARRIER_SHARED] = "shared", [BD_CARRIER_OWN] = "own",         NULL,
};

static const BdSchemaField piece_fields[] = {
  { "end", offsetof (BdPacketPiece, end_ns), BD_SCHEMA_TIME },
  { "part", offsetof (BdPacketPiece, part), BD_SCHEMA_WORD, .words = parts },
  { "retransmissions", offsetof (BdPacketPiece, n_retransmissions), BD_SCHEMA_UINT },
};

static const BdSchemaField exchange_fields[] = {
  { "start", offsetof (BdExchange, range.start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START },
  { "end", offsetof (BdExchange, range.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  { "serverStart", offsetof (BdExchange, server.start_ns), BD_SCHEMA_TIME, .sort_key = 1 },
  { "serverEnd", offsetof (BdExchange, server.end_ns), BD_SCHEMA_TIME, .sort_key = 2 },
  { "firstThread", offsetof (BdExchange, first.track), BD_SCHEMA_MARKER_TRACK },
  { "firstMarker", offsetof (BdExchange, first.index), BD_SCHEMA_MARKER },
  { "lastThread", offsetof (BdExchange, last.track), BD_SCHEMA_MARKER_TRACK },
  { "lastMarker", offsetof (BdExchange, last.index), BD_SCHEMA_MARKER },
  { "carrier", offsetof (BdExchange, carrier), BD_SCHEMA_WORD, .words = carriers },
  { "clientPort", offsetof (BdExchange, client_port), BD_SCHEMA_UINT },
  { "retransmissions", offsetof (BdExchange, n_retransmissions), BD_SCHEMA_UINT },
  { "clientRetransmissions", offsetof (BdExchange, n_client_retransmissions), BD_SCHEMA_UINT },
  { "handshakeRtt", offsetof (BdExchange, handshake_rtt_ns), BD_SCHEMA_INT64 },
  { "rtt", offsetof (BdExchange, rtt_ns), BD_SCHEMA_INT64 },
  { "serverWait", offsetof (BdExchange, server_wait_ns), BD_SCHEMA_INT64 },
  { "bytesDown", offsetof (BdExchange, bytes_down), BD_SCHEMA_INT64 },
  { "firstPiece", offsetof (BdExchange, first_piece), BD_SCHEMA_FIRST_ROW, .target = PIECES },
  { "pieces", offsetof (BdExchange, n_pieces), BD_SCHEMA_UINT },
};

static const BdSchema schemas[] = {
  [PIECES] = { BD_SCHEMA_OF_STRUCTS ("packetPieces", BdPacketPiece, piece_fields),
               .offset = offsetof (BdPacketLog, pieces), .cut = BD_CUT_KEEPS_REFERENCED },
  [EXCHANGES] = { BD_SCHEMA_OF_STRUCTS ("exchanges", BdExchange, exchange_fields),
                  .offset = offsetof (BdPacketLog, exchanges), .cut = BD_CUT_KEEPS_WHOLE },
};

/* No importer has packets to find. */
static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
}

static void
finish (gpointer set, guint32 n_tracks)
{
  bd_side_tables_sort (set, &schemas[EXCHANGES]);
}

const BdSideTablesType bd_packet_log_type = {
  sizeof (BdPacketLog), schemas, G_N_ELEMENTS (schemas), find, finish,
};

const BdPacketLog *
bd_packet_log_get (const BdProfile *profile)
{
  const BdPacketLog *self = bd_profile_get_side_tables (profile, &bd_packet_log_type, NULL);

  return self != NULL && self->exchanges.len > 0 ? self : NULL;
}

static int
compare_ranges (BdRange a, BdRange b)
{
  if (a.start_ns != b.start_ns)
    return a.start_ns < b.start_ns ? -1 : 1;

  return (a.end_ns > b.end_ns) - (a.end_ns < b.end_ns);
}

const BdExchange *
bd_packet_log_find (const BdPacketLog *self, const BdRange *phases)
{
  if (self == NULL)
    return NULL;

  const BdExchange *rows = self->exchanges.items;
  BdRange server = phases[BD_PHASE_SERVER];
  guint32 row;

  BD_BISECT (row, 0, self->exchanges.len, compare_ranges (rows[probe].server, server) < 0);
  return row < self->exchanges.len && compare_ranges (rows[row].server, server) == 0 ? &rows[row]
                                                                                     : NULL;
}

const char *
bd_carrier_get_id (BdCarrier carrier)
{
  return carriers[carrier];
}

const char *
bd_packet_part_get_id (BdPacketPart part)
{
  return parts[part];
}

BdPieceCursor
bd_piece_cursor (const BdPacketLog *log, const BdExchange *exchange, BdRange within)
{
  if (!bd_exchange_is_matched (exchange) || exchange->n_pieces == 0)
    return (BdPieceCursor){ 0 };

  gint64 start_ns = MAX (within.start_ns, exchange->range.start_ns);

  return (BdPieceCursor){ .range = { start_ns, start_ns },
                          .end_ns = MIN (within.end_ns, exchange->range.end_ns),
                          .next = &log->pieces.items[exchange->first_piece],
                          .n_left = exchange->n_pieces };
}

gboolean
bd_piece_cursor_next (BdPieceCursor *self)
{
  while (self->n_left > 0)
    {
      BdRange range = { self->range.end_ns, MIN (self->next->end_ns, self->end_ns) };

      self->n_left--;
      self->piece = self->next++;
      if (range.start_ns < range.end_ns)
        {
          self->range = range;
          return TRUE;
        }
    }

  return FALSE;
}

void
bd_packet_split_add (BdPacketSplit *self,
                     const BdPacketLog *log,
                     const BdExchange *exchange,
                     BdRange within)
{
  BdPieceCursor cursor = bd_piece_cursor (log, exchange, within);

  while (bd_piece_cursor_next (&cursor))
    {
      self->parts_ns[cursor.piece->part] += cursor.range.end_ns - cursor.range.start_ns;
      self->n_retransmissions += cursor.piece->n_retransmissions;
    }
}
