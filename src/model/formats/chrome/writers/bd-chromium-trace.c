#include "formats/chrome/writers/bd-trace-writer.h"

#include "base/bd-time-sort.h"
#include "formats/chrome/bd-trace-reader.h"

/* DevTools starts a recording at this event. Before it, Chromium writes events that it dates back,
 * such as the stages of an old frame, and some that are left over from an earlier recording.
 */
#define START_EVENT "TracingStartedInBrowser"

/* Older versions write this one instead. */
#define OLD_START_EVENT "TracingStartedInPage"

/* Real work precedes the event too, since each process starts to trace on its own. So spans are
 * strays only if a silence follows them that is this long, and this many times as long as they are.
 */
#define MIN_SILENCE_NS ((gint64) 100 * 1000 * 1000)
#define MIN_SILENCE_PER_WORK 10

/* A browser that is starting to trace is not silent for this long, whatever work came before. */
#define SURE_SILENCE_NS ((gint64) 5 * 1000 * 1000 * 1000)

gboolean
bd_chromium_trace_is_task (const char *name)
{
  static const char *const names[] = {
    "RunTask",
    "ThreadControllerImpl::RunTask",
    "ThreadControllerImpl::DoWork",
    "TaskQueueManager::ProcessTaskFromWorkQueue",
    "MessageLoop::RunTask",
    NULL,
  };

  return g_strv_contains (names, name);
}

static gboolean
is_sign (BdSlice category, BdSlice name)
{
  return bd_slice_is (name, START_EVENT) || bd_slice_is (name, OLD_START_EVENT) ||
         bd_slice_is (category, "devtools.timeline") || bd_chromium_trace_is_task (name.data);
}

/* Returns the time of @start_event, or of a sample that precedes it, since no sample is a stray. */
static gint64
find_latest_start (const BdTraceReader *reader, const char *start_event)
{
  BdStringId name = bd_builder_add_string (reader->builder, start_event);
  gint64 event_ns = BD_TIME_NEVER;
  gint64 sample_ns = BD_TIME_NEVER;

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (reader->builder); t++)
    {
      const BdTrackBuilder *track = bd_builder_get_track (reader->builder, t);

      for (guint32 i = 0; i < track->markers.len; i++)
        if (track->markers.items[i].name == name)
          event_ns = MIN (event_ns, track->markers.items[i].start_ns);
      sample_ns = MIN (sample_ns, bd_track_builder_find_row_times (track).start_ns);
    }

  return event_ns != BD_TIME_NEVER ? MIN (event_ns, sample_ns) : BD_TIME_NEVER;
}

static gint64
skip_strays (const BdRange *spans, guint32 n_spans)
{
  gint64 start_ns = spans->start_ns;
  gint64 covered_ns = start_ns;
  gint64 work_ns = 0;

  for (const BdRange *span = spans; span < spans + n_spans; span++)
    {
      gint64 silence_ns = span->start_ns - covered_ns;

      if (silence_ns >= SURE_SILENCE_NS ||
          (silence_ns >= MIN_SILENCE_NS && silence_ns / MIN_SILENCE_PER_WORK >= work_ns))
        {
          start_ns = span->start_ns;
          work_ns = 0;
        }

      work_ns += MAX (span->end_ns - MAX (span->start_ns, covered_ns), 0);
      covered_ns = MAX (covered_ns, span->end_ns);
    }

  return start_ns;
}

/* A span without an end shows no work but that of the spans inside it. */
static BdRange
get_work_before (const BdRawSpan *span, gint64 latest_ns)
{
  gint64 end_ns = span->end_ns != BD_TIME_NEVER ? span->end_ns : span->start_ns;

  return (BdRange){ span->start_ns, MIN (end_ns, latest_ns) };
}

static gint64
find_start (const BdTraceReader *reader, gint64 latest_ns)
{
  BD_COLUMN (BdRange) early = { 0 };

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (reader->builder); t++)
    {
      const BdRawSpans *spans = &bd_builder_get_track (reader->builder, t)->spans;

      for (const BdRawSpan *span = spans->items; span < spans->items + spans->len; span++)
        if (span->start_ns < latest_ns)
          bd_column_append (reader->allocator, &early, get_work_before (span, latest_ns));
    }

  bd_column_append (reader->allocator, &early, (BdRange){ latest_ns, latest_ns });
  bd_time_sort_rows (reader->allocator, early.items, early.len, sizeof *early.items);

  gint64 start_ns =
      bd_allocator_failed (reader->allocator) ? latest_ns : skip_strays (early.items, early.len);

  bd_column_clear (&early);
  return start_ns;
}

/* Returns how many were dropped. */
static guint32
drop_early_spans (BdRawSpans *spans, gint64 start_ns)
{
  guint32 n_before = spans->len;

  spans->len = 0;
  for (guint32 i = 0; i < n_before; i++)
    if (spans->items[i].start_ns >= start_ns)
      spans->items[spans->len++] = spans->items[i];

  return n_before - spans->len;
}

/* A marker that reaches into the recording stays, without its start. */
static void
drop_early_markers (BdTrackBuilder *track, gint64 start_ns)
{
  guint32 n_kept = 0;

  for (guint32 i = 0; i < track->markers.len; i++)
    {
      BdMarker marker = track->markers.items[i];

      if (marker.start_ns < start_ns)
        marker.flags |= BD_MARKER_NO_START;
      if (marker.end_ns >= start_ns || marker.flags & BD_MARKER_NO_END)
        track->markers.items[n_kept++] = marker;
    }

  track->markers.len = n_kept;
}

static void
drop_early_flows (BdTrackBuilder *track, gint64 start_ns)
{
  guint32 n_kept = 0;

  for (guint32 i = 0; i < track->flow_events.len; i++)
    if (track->flow_events.items[i].time_ns >= start_ns)
      track->flow_events.items[n_kept++] = track->flow_events.items[i];

  track->flow_events.len = n_kept;
}

/* Moves the last value before @start_ns to that time, since it still holds, and drops the earlier.
 */
static void
start_counter_at (BdCounterBuilder *counter, gint64 start_ns)
{
  gint64 *times_ns = counter->times_ns.items;
  guint32 n_points = MIN (counter->times_ns.len, counter->values.len);
  gint64 holding_ns = G_MININT64;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < n_points; i++)
    if (times_ns[i] <= start_ns)
      holding_ns = MAX (holding_ns, times_ns[i]);

  for (guint32 i = 0; i < n_points; i++)
    if (times_ns[i] >= holding_ns)
      {
        times_ns[n_kept] = MAX (times_ns[i], start_ns);
        counter->values.items[n_kept++] = counter->values.items[i];
      }

  counter->times_ns.len = counter->values.len = n_kept;
}

static void
drop_what_precedes (BdTraceReader *reader)
{
  gint64 latest_ns = find_latest_start (reader, START_EVENT);
  gulong n_strays = 0;

  if (latest_ns == BD_TIME_NEVER)
    latest_ns = find_latest_start (reader, OLD_START_EVENT);
  if (latest_ns == BD_TIME_NEVER)
    return;

  gint64 start_ns = find_start (reader, latest_ns);

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (reader->builder); t++)
    {
      BdTrackBuilder *track = bd_builder_get_track (reader->builder, t);

      n_strays += drop_early_spans (&track->spans, start_ns);
      drop_early_markers (track, start_ns);
      drop_early_flows (track, start_ns);
    }
  for (guint32 i = 0; i < reader->counters.len; i++)
    start_counter_at (reader->counters.items[i], start_ns);

  if (n_strays > 0)
    bd_builder_warn (reader->builder, BD_WARN_SPANS_BEFORE_RECORDING, n_strays);
}

static void
finish (BdTraceReader *reader)
{
  bd_chromium_trace_find_page (reader);
  drop_what_precedes (reader);
  bd_chromium_trace_set_activity_rules (reader);
  bd_chromium_trace_find_handlers (reader);
}

const BdTraceWriter bd_chromium_trace_writer = { .is_sign = is_sign, .finish = finish };
