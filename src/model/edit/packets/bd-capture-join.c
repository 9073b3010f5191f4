#include "edit/packets/bd-capture-join.h"

#include "edit/packets/bd-exchange-split.h"
#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-stack-rewrite.h"

static guint64
hash_server (const BdTcpConnection *connection)
{
  const BdEndpoint *server = &connection->ends[BD_SERVER];

  return bd_hash_bytes ((BdSlice){ (const char *) server->address, sizeof server->address });
}

/* Maps each server to its connection with the shortest round trip. Only those with a handshake
 * count, since a server may hold back any other acknowledgement until it has an answer.
 */
static BdIdMap
find_quickest (const BdTcpTracker *tracker, BdAllocator *allocator)
{
  const BdTcpConnection *connections = tracker->connections.items;
  BdIdMap quickest = { 0 };

  for (guint32 i = 0; i < tracker->connections.len; i++)
    {
      guint64 server = hash_server (&connections[i]);
      guint16 port = connections[i].ends[BD_SERVER].port;
      guint32 best = bd_id_map_get (&quickest, server, port);

      if (connections[i].handshake_rtt_ns >= 0 && !connections[i].is_seen_from_server &&
          (best == BD_NONE || connections[i].rtt_ns < connections[best].rtt_ns))
        bd_id_map_set (&quickest, allocator, server, port, i);
    }

  return quickest;
}

static void
copy_exchange (BdPacketLog *log, const BdPacketLog *from, BdExchange exchange)
{
  guint32 first_piece = log->pieces.len;

  bd_column_extend (&log->side.allocator, &log->pieces, from->pieces.items + exchange.first_piece,
                    exchange.n_pieces);
  exchange.first_piece = first_piece;
  bd_column_append (&log->side.allocator, &log->exchanges, exchange);
}

static void
fill_log (BdPacketLog *log,
          const BdPacketLog *earlier,
          const BdSoughtRequests *sought,
          const BdTcpTracker *tracker)
{
  BdAllocator *allocator = &log->side.allocator;
  g_autofree BdRequestMatch *matches = bd_match_requests (sought, tracker, allocator);
  g_auto (BdIdMap) quickest = find_quickest (tracker, allocator);

  for (guint32 i = 0; matches != NULL && i < sought->rows.len; i++)
    {
      const BdRequest *request = sought->rows.items[i].request;
      const BdTcpConnection *connection = matches[i].connection;
      const BdExchange *old = bd_packet_log_find (earlier, request->phases);
      BdExchange exchange = { request->range, request->phases[BD_PHASE_SERVER], request->first,
                              request->last, matches[i].carrier };

      if (connection == NULL && old != NULL && old->carrier > exchange.carrier)
        {
          copy_exchange (log, earlier, *old);
          continue;
        }

      if (connection != NULL)
        {
          guint32 best =
              bd_id_map_get (&quickest, hash_server (connection), connection->ends[BD_SERVER].port);

          bd_exchange_split (&exchange, log, &sought->rows.items[i], &matches[i],
                             best != BD_NONE ? tracker->connections.items[best].rtt_ns : -1);
        }
      bd_column_append (allocator, &log->exchanges, exchange);
    }
}

/* Says why nothing matched, if the capture shows it. Returns FALSE if it does not. */
static gboolean
explain_no_match (GPtrArray *warnings, const BdSoughtRequests *sought, const BdTcpTracker *tracker)
{
  gint64 first_ns = sought->rows.items[0].watched.start_ns;
  gint64 last_ns = sought->rows.items[sought->rows.len - 1].watched_max_ns;
  gboolean is_seen_from_server = FALSE;

  for (guint32 i = 0; i < tracker->connections.len; i++)
    is_seen_from_server |= tracker->connections.items[i].is_seen_from_server;

  if (tracker->range.end_ns != 0 && tracker->range.end_ns < first_ns)
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_TOO_EARLY,
                            (double) (first_ns - tracker->range.end_ns));
  else if (tracker->range.start_ns > last_ns)
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_TOO_LATE,
                            (double) (tracker->range.start_ns - last_ns));
  else if (is_seen_from_server)
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_AT_SERVER);
  else
    return FALSE;

  return TRUE;
}

static void
add_warnings (GPtrArray *warnings,
              const BdPacketLog *log,
              const BdSoughtRequests *sought,
              const BdTcpTracker *tracker)
{
  unsigned long counts[BD_CARRIER_OWN + 1] = { 0 };

  for (guint32 i = 0; i < log->exchanges.len; i++)
    counts[log->exchanges.items[i].carrier]++;

  if (sought->rows.len == 0)
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_WITHOUT_REQUESTS);
  else if (counts[BD_CARRIER_NONE] > 0 && (counts[BD_CARRIER_SHARED] + counts[BD_CARRIER_OWN] > 0 ||
                                           !explain_no_match (warnings, sought, tracker)))
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_UNMATCHED, counts[BD_CARRIER_NONE]);

  if (counts[BD_CARRIER_SEVERAL] > 0)
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_AMBIGUOUS, counts[BD_CARRIER_SEVERAL]);
  if (counts[BD_CARRIER_UDP] > 0)
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_UDP, counts[BD_CARRIER_UDP]);
}

/* What an earlier capture lacked, this one may have, so add_warnings() judges it anew. */
static gboolean
is_about_matches (const BdDiagnostic *warning)
{
  static const char *const signatures[] = {
    BD_WARN_CAPTURE_TOO_EARLY, BD_WARN_CAPTURE_TOO_LATE,  BD_WARN_CAPTURE_AT_SERVER,
    BD_WARN_CAPTURE_UNMATCHED, BD_WARN_CAPTURE_AMBIGUOUS, BD_WARN_CAPTURE_UDP,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (bd_diagnostic_is (warning, signatures[i]))
      return TRUE;

  return FALSE;
}

BdProfile *
bd_capture_join (const BdProfile *profile,
                 BdByteSource *capture,
                 const BdInputOptions *options,
                 GError **error)
{
  g_autoptr (BdInput) input = bd_input_new (capture, options);
  const BdRequestLog *requests = bd_request_log_get (profile, error);

  if (requests == NULL)
    return NULL;

  g_autoptr (BdSideTables) tables = bd_side_tables_new (&bd_packet_log_type);
  BdPacketLog *log = (BdPacketLog *) tables;
  g_autoptr (BdSoughtRequests) sought = bd_sought_requests_new (requests, &tables->allocator);
  g_auto (BdTcpTracker) tracker = bd_sought_requests_make_tracker (sought);
  g_autoptr (GPtrArray) warnings = bd_diagnostics_new ();

  for (const BdDiagnostic *const *warning = profile->warnings; *warning != NULL; warning++)
    if (!is_about_matches (*warning))
      bd_diagnostics_add (warnings, *warning);

  bd_input_swap_sink_error (input, &tracker.allocator.error);
  bd_capture_read (input, bd_tcp_tracker_add, &tracker);
  if (!bd_allocator_check (&tracker.allocator, error))
    return NULL;

  if (g_error_matches (input->error, BD_ERROR, BD_ERROR_CUT_SHORT))
    bd_diagnostics_add_new (warnings, BD_WARN_CAPTURE_CUT_SHORT);
  else if (bd_input_failed (input))
    {
      g_propagate_error (error, g_steal_pointer (&input->error));
      return NULL;
    }

  fill_log (log, bd_packet_log_get (profile), sought, &tracker);
  add_warnings (warnings, log, sought, &tracker);
  return bd_stack_rewrite_replace_side_tables (profile, g_steal_pointer (&tables),
                                               bd_diagnostics_get (warnings), error);
}
