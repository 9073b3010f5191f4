#include "formats/probe/bd-probe-trace.h"

#include "formats/probe/bd-probe-events.h"
#include "io/json/bd-json-path.h"

#define NEWEST_VERSION 1

static guint64
count_dropped (BdBuilder *builder)
{
  guint64 n_dropped = 0;
  BdStringId name = bd_builder_add_string (builder, "Events dropped");

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
    {
      const BdTrackBuilder *track = bd_builder_get_track (builder, t);

      for (guint32 i = 0; i < track->markers.len; i++)
        if (track->markers.items[i].name == name)
          {
            BdSlice payload = bd_builder_get_payload (builder, track->markers.items[i].payload);
            gint64 count = bd_json_path_get_int (payload, "count", 0);

            n_dropped += (guint64) MAX (count, 0);
          }
    }

  return n_dropped;
}

void
bd_probe_trace_finish (BdBuilder *builder, gint64 version)
{
  unsigned long long n_dropped = count_dropped (builder);

  bd_builder_set_cause_finder (builder, bd_probe_find_causes);
  bd_builder_set_clock (builder, BD_CLOCK_MONOTONIC);

  if (version > NEWEST_VERSION)
    bd_builder_warn (builder, BD_WARN_NEWER_FORMAT_VERSION, (long long) version, NEWEST_VERSION);

  if (n_dropped > 0)
    bd_builder_warn (builder, BD_WARN_PROBE_DROPPED_EVENTS, n_dropped);
}
