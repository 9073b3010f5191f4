#include "formats/firefox/bd-firefox-finders.h"

#include "base/bd-id-map.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-handler-log.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"

/* "requestStart" is stamped once the request is written, and usually within this time. */
#define SENDING_NS 1000000

/* Some versions write 0 for what did not happen. */
static gint64
read_time (BdSlice payload, const char *key)
{
  gint64 time_ns = bd_json_path_get_scaled (payload, key, 6, 0);

  return time_ns != 0 ? time_ns : BD_TIME_NEVER;
}

static void
read_phases (BdRequest *request, BdSlice payload)
{
  static const struct
  {
    BdPhase phase;
    const char *start;
    const char *end;
  } keys[] = {
    { BD_PHASE_DNS, "domainLookupStart", "domainLookupEnd" },
    { BD_PHASE_CONNECT, "connectStart", "connectEnd" },
    /* Where these are there, they are the part before TLS. */
    { BD_PHASE_CONNECT, "connectStart", "secureConnectionStart" },
    { BD_PHASE_CONNECT, "connectStart", "tcpConnectEnd" },
    { BD_PHASE_TLS, "secureConnectionStart", "connectEnd" },
    { BD_PHASE_SERVER, "requestStart", "responseStart" },
    { BD_PHASE_DOWNLOAD, "responseStart", "responseEnd" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    bd_request_set_phase (request, keys[i].phase, read_time (payload, keys[i].start),
                          read_time (payload, keys[i].end));
}

/* The parent process comes first, and only its times are exactly on the clock of the date. */
static void
read_sending (BdRequest *request, BdSlice payload, gint64 date_ns)
{
  gint64 sent_ns = request->phases[BD_PHASE_SERVER].start_ns;

  if (bd_slice_is (bd_json_path_get_text (payload, "cache"), "Hit"))
    request->transport = BD_TRANSPORT_LOCAL;
  else if (request->transport == BD_TRANSPORT_UNKNOWN)
    request->transport = bd_transport_for_protocol (bd_json_path_get_text (payload, "httpVersion"));

  if (request->sending_date_ns != 0 || sent_ns == BD_TIME_NEVER || date_ns <= 0)
    return;

  request->sending = (BdRange){ bd_time_limit (sent_ns - SENDING_NS), sent_ns };
  request->sending_date_ns =
      CLAMP (bd_time_limit (date_ns) + request->sending.start_ns, 0, BD_TIME_LIMIT);
}

static BdRequestOutcome
read_outcome (BdSlice payload)
{
  BdSlice status = bd_json_path_get_text (payload, "status");

  if (bd_slice_is (status, "STATUS_REDIRECT"))
    return BD_REQUEST_REDIRECTED;
  if (bd_slice_is (status, "STATUS_CANCEL"))
    return BD_REQUEST_FAILED;
  if (!bd_slice_is (status, "STATUS_STOP"))
    return BD_REQUEST_UNFINISHED;

  BdSlice result = bd_json_path_get_text (payload, "requestStatus");

  return bd_slice_has_prefix (result, "NS_ERROR") || bd_slice_is (result, "NS_BINDING_ABORTED")
             ? BD_REQUEST_FAILED
             : BD_REQUEST_DONE;
}

static void
read_marker (BdRequestLog *log, BdRequest *request, BdSlice payload)
{
  BdRequestOutcome outcome = read_outcome (payload);
  gint64 status = bd_json_path_get_int (payload, "responseStatus", request->status);

  request->url = bd_side_tables_read_text (&log->side, payload, "URI", request->url);
  request->method =
      bd_side_tables_read_text (&log->side, payload, "requestMethod", request->method);
  request->mime_type =
      bd_side_tables_read_text (&log->side, payload, "contentType", request->mime_type);
  request->status = status > 0 && status < 1000 ? (guint) status : 0;
  request->size_bytes = MAX (request->size_bytes, bd_json_path_get_int (payload, "count", -1));
  request->outcome = MAX (request->outcome, outcome);
  read_phases (request, payload);
}

/* A request has a marker for its start and one for the rest, both in the process that asked and in
 * the parent process that fetched. All have one id.
 */
static void
find_requests (const BdProfile *profile, BdRequestLog *log)
{
  BdStringId network = bd_profile_find_string (profile, "Network");
  g_auto (BdIdMap) rows = { 0 };

  for (BdMarkerRef ref = { 0, 0 }; ref.track < profile->n_tracks; ref.track++)
    for (ref.index = 0; ref.index < profile->tracks[ref.track].n_markers; ref.index++)
      {
        const BdMarker *marker = &profile->tracks[ref.track].markers[ref.index];

        if (marker->type != network)
          continue;

        BdSlice payload = bd_profile_get_payload (profile, marker->payload);
        g_autofree char *url = bd_slice_dup (bd_json_path_get_text (payload, "URI"));
        guint64 id = (guint64) bd_json_path_get_int (payload, "id", 0);
        guint32 row = bd_id_map_get (&rows, g_str_hash (url), id);

        if (row == BD_NONE && (row = bd_request_log_add (log, profile, ref)) == BD_NONE)
          return;

        bd_id_map_set (&rows, &log->side.allocator, g_str_hash (url), id, row);
        bd_request_include (&log->rows.items[row], profile, ref);
        read_marker (log, &log->rows.items[row], payload);
        read_sending (&log->rows.items[row], payload, profile->provenance.date_ns);
      }
}

static void
find_jank (const BdProfile *profile, BdTrackIndex index, BdJankLog *log)
{
  const BdTrack *track = &profile->tracks[index];
  BdStringId long_task = bd_profile_find_string (profile, "MainThreadLongTask");
  BdStringId skipped = bd_profile_find_string (profile, "SkippedComposite");

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];
      BdRange range = { marker->start_ns, marker->end_ns };

      if (marker->type == long_task && bd_marker_has_duration (marker))
        bd_jank_log_add_task (log, index, range);
      else if (marker->name == skipped)
        bd_jank_log_add_dropped_frame (log, index, range);
    }
}

/* These markers have the stack of the script that set a timer, posted or began a request. */
static void
find_handlers (const BdProfile *profile, BdHandlerLog *log)
{
  BdStringId timer = bd_profile_find_string (profile, "setTimeout callback");
  BdStringId post = bd_profile_find_string (profile, "TaskController::AddTask");
  BdStringId notice = bd_profile_find_string (profile, "NotifyObservers");

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    for (guint32 i = 0; i < profile->tracks[track].n_markers; i++)
      {
        const BdMarker *marker = &profile->tracks[track].markers[i];

        if (marker->stack == BD_NONE ||
            (marker->name != timer && marker->name != post && marker->name != notice))
          continue;

        /* A post's stack is taken just after its time stamp, at which its link starts. */
        gint64 time_ns =
            marker->name != timer
                ? marker->start_ns
                : read_time (bd_profile_get_payload (profile, marker->payload), "cause.time");

        if (time_ns >= profile->range.start_ns && time_ns <= marker->start_ns)
          bd_column_append (&log->side.allocator, &log->rows,
                            (BdHandler){ { time_ns, time_ns }, track, marker->stack });
      }
}

void
bd_firefox_set_finders (BdBuilder *builder)
{
  bd_builder_set_gc_finder (builder, bd_firefox_find_gcs);
  bd_builder_set_request_finder (builder, find_requests);
  bd_builder_set_jank_finder (builder, find_jank);
  bd_builder_set_web_event_finder (builder, bd_firefox_find_web_events);
  bd_builder_set_handler_finder (builder, find_handlers);
  bd_builder_set_cause_finder (builder, bd_gecko_find_causes);
}
