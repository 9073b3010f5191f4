#include "base/bd-time-sort.h"
#include "formats/chrome/bd-trace-finders.h"
#include "io/json/bd-json-path.h"

/* Offsets are milliseconds, and -1 for what did not happen. */
static gint64
read_time (const BdTraceTiming *self, const char *key)
{
  gint64 offset_ns = bd_json_path_get_scaled (self->json, key, 6, -1);

  return self->request_ns != BD_TIME_NEVER && offset_ns >= 0 &&
                 offset_ns < BD_TIME_LIMIT - self->request_ns
             ? self->request_ns + offset_ns
             : BD_TIME_NEVER;
}

BdTraceTiming
bd_trace_timing_read (BdSlice data)
{
  BdTraceTiming self = { .json = bd_json_path_find (data, "timing") };
  gint64 request_ns = bd_json_path_get_scaled (self.json, "requestTime", 9, 0);

  self.request_ns = request_ns > 0 && request_ns < BD_TIME_LIMIT ? request_ns : BD_TIME_NEVER;
  self.headers_ns = read_time (&self, "receiveHeadersEnd");
  return self;
}

void
bd_trace_timing_set_phases (const BdTraceTiming *self, BdRequest *request)
{
  gint64 tls_ns = read_time (self, "sslStart");
  gint64 first_byte_ns = read_time (self, "receiveHeadersStart");

  if (first_byte_ns == BD_TIME_NEVER)
    first_byte_ns = self->headers_ns;

  bd_request_set_phase (request, BD_PHASE_DNS, read_time (self, "dnsStart"),
                        read_time (self, "dnsEnd"));
  bd_request_set_phase (request, BD_PHASE_CONNECT, read_time (self, "connectStart"),
                        MIN (tls_ns, read_time (self, "connectEnd")));
  bd_request_set_phase (request, BD_PHASE_TLS, tls_ns, read_time (self, "sslEnd"));
  bd_request_set_phase (request, BD_PHASE_SERVER, read_time (self, "sendStart"), first_byte_ns);
  bd_request_set_phase (request, BD_PHASE_DOWNLOAD, first_byte_ns, first_byte_ns);
}

typedef enum
{
  STEP_WILL_SEND, /* of a document, in the browser's process */
  STEP_SEND,
  STEP_RESPONSE,
  STEP_DATA,
  STEP_FINISH,
  N_STEPS,
} Step;

static const char *const step_names[N_STEPS] = {
  "ResourceWillSendRequest", "ResourceSendRequest", "ResourceReceiveResponse",
  "ResourceReceivedData",    "ResourceFinish",
};

typedef struct
{
  gint64 time_ns;
  BdMarkerRef ref;
  Step step;
} Event;

typedef BD_COLUMN (Event) EventColumn;

static EventColumn
collect_events (const BdProfile *profile, BdAllocator *allocator)
{
  EventColumn events = { 0 };
  BdStringId names[N_STEPS];

  for (Step step = 0; step < N_STEPS; step++)
    names[step] = bd_profile_find_string (profile, step_names[step]);

  for (BdMarkerRef ref = { 0, 0 }; ref.track < profile->n_tracks; ref.track++)
    for (ref.index = 0; ref.index < profile->tracks[ref.track].n_markers; ref.index++)
      {
        const BdMarker *marker = &profile->tracks[ref.track].markers[ref.index];

        for (Step step = 0; step < N_STEPS; step++)
          if (marker->name == names[step])
            bd_column_append (allocator, &events, (Event){ marker->start_ns, ref, step });
      }

  bd_time_sort_rows (allocator, events.items, events.len, sizeof (Event));
  return events;
}

/* "responseTime" is the date of the response's first byte, and the trace's only exact date. */
static void
read_sending (BdRequest *request, BdSlice data, const BdTraceTiming *timing)
{
  BdRange server = request->phases[BD_PHASE_SERVER];
  gint64 date_ns = bd_json_path_get_scaled (data, "responseTime", 6, 0);
  gint64 sent_ns = read_time (timing, "sendEnd");

  if (bd_json_path_get_boolean (data, "fromCache") ||
      bd_json_path_get_boolean (data, "fromServiceWorker"))
    request->transport = BD_TRANSPORT_LOCAL;
  else
    request->transport = bd_transport_for_protocol (bd_json_path_get_text (data, "protocol"));

  if (server.start_ns == BD_TIME_NEVER || date_ns <= 0 || date_ns > BD_TIME_LIMIT)
    return;

  request->sending = (BdRange){ server.start_ns, CLAMP (sent_ns, server.start_ns, server.end_ns) };
  request->sending_date_ns = MAX (date_ns - (server.end_ns - server.start_ns), 0);
}

static void
read_timing (BdRequest *request, BdSlice data, const BdProfile *profile)
{
  BdTraceTiming timing = bd_trace_timing_read (data);

  if (timing.request_ns > request->range.end_ns)
    return;

  /* A document's own events are written when it commits, after the response has come. */
  request->range.start_ns =
      MIN (request->range.start_ns, MAX (timing.request_ns, profile->range.start_ns));
  bd_trace_timing_set_phases (&timing, request);
  read_sending (request, data, &timing);
}

static void
read_finish (BdRequest *request, BdSlice data)
{
  gint64 arrived_ns = bd_json_path_get_scaled (data, "finishTime", 9, 0);
  gint64 first_byte_ns = request->phases[BD_PHASE_DOWNLOAD].start_ns;

  request->outcome =
      bd_json_path_get_boolean (data, "didFail") ? BD_REQUEST_FAILED : BD_REQUEST_DONE;
  request->size_bytes = MAX (bd_json_path_get_int (data, "encodedDataLength", -1), -1);
  bd_request_set_phase (request, BD_PHASE_DOWNLOAD, first_byte_ns,
                        arrived_ns > 0 ? arrived_ns : request->range.end_ns);
}

static void
read_step (BdRequestLog *log, BdRequest *request, Step step, BdSlice data, const BdProfile *profile)
{
  if (step == STEP_SEND)
    {
      request->url = bd_side_tables_read_text (&log->side, data, "url", request->url);
      request->method =
          bd_side_tables_read_text (&log->side, data, "requestMethod", request->method);
    }
  else if (step == STEP_RESPONSE)
    {
      gint64 status = bd_json_path_get_int (data, "statusCode", 0);

      request->status = status > 0 && status < 1000 ? (guint) status : 0;
      request->mime_type =
          bd_side_tables_read_text (&log->side, data, "mimeType", request->mime_type);
      read_timing (request, data, profile);
    }
  else if (step == STEP_FINISH)
    read_finish (request, data);
}

/* @rows maps an id to its newest request, plus one. */
static void
add_event (BdRequestLog *log, GHashTable *rows, const Event *event, const BdProfile *profile)
{
  BdPayloadId payload = bd_marker_ref_get (event->ref, profile).payload;
  BdSlice data = bd_json_path_find (bd_profile_get_payload (profile, payload), "data");
  g_autofree char *id = bd_json_path_dup_string (data, "requestId");

  if (id == NULL)
    return;

  guint32 row = GPOINTER_TO_UINT (g_hash_table_lookup (rows, id)) - 1;

  /* Each hop of a redirect is sent under the same id. */
  if (row != BD_NONE && event->step == STEP_SEND && *log->rows.items[row].url != '\0')
    {
      BdRequest *hop = &log->rows.items[row];

      if (hop->outcome == BD_REQUEST_UNFINISHED)
        {
          hop->outcome = BD_REQUEST_REDIRECTED;
          bd_request_include (hop, profile, event->ref);
        }
      row = BD_NONE;
    }

  if (row == BD_NONE && (row = bd_request_log_add (log, profile, event->ref)) == BD_NONE)
    return;

  g_hash_table_insert (rows, g_steal_pointer (&id), GUINT_TO_POINTER (row + 1));
  bd_request_include (&log->rows.items[row], profile, event->ref);
  read_step (log, &log->rows.items[row], event->step, data, profile);
}

void
bd_trace_find_requests (const BdProfile *profile, BdRequestLog *log)
{
  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  EventColumn events = collect_events (profile, &log->side.allocator);

  for (guint32 i = 0; i < events.len; i++)
    add_event (log, rows, &events.items[i], profile);

  bd_column_clear (&events);
}
