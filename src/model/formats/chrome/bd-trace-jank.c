#include "formats/chrome/bd-trace-finders.h"
#include "formats/chrome/writers/bd-trace-writer.h"
#include "io/json/bd-json-path.h"

static gboolean
handles_input (const BdProfile *profile, BdTrackIndex track)
{
  const char *name = bd_profile_get_string (profile, profile->tracks[track].name);

  return g_str_equal (name, "CrRendererMain") || g_str_equal (name, "CrBrowserMain");
}

static gboolean
is_task (const BdProfile *profile, const BdSpan *span)
{
  BdFunctionIndex function = bd_profile_get_stack_function (profile, span->stack);

  return bd_chromium_trace_is_task (bd_profile_get_function_name (profile, function));
}

static void
find_tasks (const BdProfile *profile, BdTrackIndex index, BdJankLog *log)
{
  const BdTrack *track = &profile->tracks[index];
  gint64 covered_ns = -BD_TIME_LIMIT;

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];

      /* One task is often traced under several of the names. */
      if (span->end_ns - span->start_ns <= BD_JANK_THRESHOLD_NS || span->end_ns <= covered_ns ||
          !is_task (profile, span))
        continue;

      covered_ns = span->end_ns;
      if (!bd_span_is_unfinished (span, track))
        bd_jank_log_add_task (log, index, (BdRange){ span->start_ns, span->end_ns });
    }
}

/* The compositor reports a dropped frame, but it is mostly the main thread that was late. */
static BdTrackIndex
find_main_thread (const BdProfile *profile, BdTrackIndex reporter)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (profile->tracks[track].process == profile->tracks[reporter].process &&
        handles_input (profile, track))
      return track;

  return reporter;
}

gboolean
bd_trace_read_frame (BdSlice payload, BdWebEventKind *kind, gint64 *number)
{
  BdSlice report = bd_json_path_find (payload, "frame_reporter");

  if (report.len == 0)
    report = bd_json_path_find (payload, "chrome_frame_reporter");

  BdSlice state = bd_json_path_get_text (report, "state");
  gboolean is_missed = bd_json_path_get_boolean (report, "affects_smoothness");

  *number = bd_json_path_get_int (report, "frame_sequence", 0);
  *kind = BD_WEB_FRAME;
  if (bd_slice_is (state, "STATE_DROPPED"))
    *kind = BD_WEB_DROPPED_FRAME;
  else if (is_missed && bd_slice_is (state, "STATE_PRESENTED_PARTIAL"))
    *kind = BD_WEB_PARTIAL_FRAME;

  return *kind == BD_WEB_DROPPED_FRAME ? is_missed : bd_slice_has_prefix (state, "STATE_PRESENTED");
}

/* Returns the frame's number if an update that users would have seen is missing from it, or -1. */
static gint64
read_dropped_frame (BdSlice payload)
{
  BdWebEventKind kind;
  gint64 number;

  return bd_trace_read_frame (payload, &kind, &number) && kind != BD_WEB_FRAME ? number : -1;
}

/* A frame has a report with its state, or else a mere mark if it was dropped. Returns FALSE if the
 * thread tells of no dropped frame in the way that is asked for.
 */
static gboolean
find_frames (const BdProfile *profile, BdTrackIndex index, gboolean by_reports, BdJankLog *log)
{
  const BdTrack *track = &profile->tracks[index];
  BdStringId name =
      bd_profile_find_string (profile, by_reports ? "PipelineReporter" : "DroppedFrame");
  BdTrackIndex blamed = BD_NONE;
  gint64 previous = -1;

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      if (marker->name != name || (by_reports && !bd_marker_has_duration (marker)))
        continue;

      gint64 frame =
          by_reports ? read_dropped_frame (bd_profile_get_payload (profile, marker->payload)) : 0;

      /* A frame has two reports when the compositor went ahead without the main thread. */
      if (frame < 0 || (frame > 0 && frame == previous))
        continue;
      if (blamed == BD_NONE)
        blamed = find_main_thread (profile, index);

      bd_jank_log_add_dropped_frame (log, blamed, (BdRange){ marker->start_ns, marker->end_ns });
      previous = frame;
    }

  return blamed != BD_NONE;
}

void
bd_trace_find_jank (const BdProfile *profile, BdTrackIndex track, BdJankLog *log)
{
  if (handles_input (profile, track))
    find_tasks (profile, track, log);
  if (!find_frames (profile, track, TRUE, log))
    find_frames (profile, track, FALSE, log);
}
