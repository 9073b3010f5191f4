#include "report/results/bd-packet-figures.h"

#include <math.h>

#include "report/bd-report.h"

static void
add_known_duration (BdJsonWriter *json, const char *key, gint64 duration_ns)
{
  if (duration_ns >= 0)
    bd_report_add_duration (json, key, duration_ns);
  else
    bd_json_writer_add_null (json, key);
}

void
bd_report_add_packets (BdJsonWriter *json,
                       const char *key,
                       const BdExchange *exchange,
                       const BdPacketSplit *split)
{
  if (!bd_exchange_is_matched (exchange))
    {
      bd_json_writer_add_null (json, key);
      return;
    }

  bd_json_writer_begin_object (json, key);
  bd_json_writer_add_boolean (json, "shared", exchange->carrier == BD_CARRIER_SHARED);
  add_known_duration (json, "server_wait_ms", exchange->server_wait_ns);
  bd_json_writer_add_double (
      json, "bytes_down", exchange->bytes_down >= 0 ? (double) exchange->bytes_down : (double) NAN);
  bd_json_writer_add_uint (json, "retransmissions", exchange->n_retransmissions);
  bd_json_writer_add_uint (json, "client_retransmissions", exchange->n_client_retransmissions);
  add_known_duration (json, "handshake_rtt_ms", exchange->handshake_rtt_ns);
  add_known_duration (json, "rtt_ms", exchange->rtt_ns);
  bd_json_writer_add_uint (json, "client_port", exchange->client_port);

  bd_json_writer_begin_object (json, "parts_ms");
  for (BdPacketPart part = 0; part < BD_N_PACKET_PARTS; part++)
    bd_report_add_duration (json, bd_packet_part_get_id (part), split->parts_ns[part]);
  bd_json_writer_end_object (json);
  bd_json_writer_end_object (json);
}
