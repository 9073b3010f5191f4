/* The habits of PyTorch's profiler. They come from the traces that its library, Kineto, writes. */

#include "formats/chrome/bd-trace-reader.h"

static gboolean
watches (BdSlice category, BdSlice name)
{
  return bd_slice_is (category, "Trace");
}

/* A span in a made-up process says when the profiler was on. It is no work. */
static char
amend (BdTraceReader *reader, const BdTraceEvent *event, char phase)
{
  BdSlice pid = bd_trace_event_get_text (event, BD_FIELD_PID);
  BdSlice name = bd_trace_event_get_text (event, BD_FIELD_NAME);
  gboolean is_session = bd_slice_is (pid, "Spans") || bd_slice_is (pid, "Traces") ||
                        bd_slice_has_prefix (name, "PyTorch Profiler (");

  if (phase != 'X' || !is_session)
    return phase;

  gint64 start_ns = bd_trace_event_get_time (event, BD_FIELD_TIME, 0);
  gint64 duration_ns = bd_trace_event_get_time (event, BD_FIELD_DURATION, 0);

  bd_builder_include_time (reader->builder, start_ns);
  if (duration_ns > 0 && duration_ns < BD_TIME_LIMIT - start_ns)
    bd_builder_include_time (reader->builder, start_ns + duration_ns);

  return BD_PHASE_LEFT_OUT;
}

const BdTraceWriter bd_pytorch_trace_writer = { .watches = watches, .amend = amend };
