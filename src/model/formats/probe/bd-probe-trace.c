#include "formats/probe/bd-probe-trace.h"

#include "base/bd-number.h"
#include "base/bd-time-sort.h"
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

static BdProbeKind
find_kind (const char *category)
{
  static const char *const names[] = {
    [BD_PROBE_INPUT] = "input",
    [BD_PROBE_OBJECTIVE] = "objective",
    [BD_PROBE_SUB_OBJECTIVE] = "sub-objective",
    [BD_PROBE_DISPATCH] = "dispatch",
    [BD_PROBE_REQUEST] = "request",
    [BD_PROBE_RESPONSE] = "response",
    [BD_PROBE_SIGNAL] = "signal",
    [BD_PROBE_EXECUTE] = "execute",
    [BD_PROBE_SCOPE] = "scope",
    [BD_PROBE_IO] = "io",
    [BD_PROBE_LOCK] = "lock",
    [BD_PROBE_WAIT] = "wait",
    [BD_PROBE_HOLD] = "hold",
    [BD_PROBE_DROPPED] = "dropped",
  };

  if (g_str_has_prefix (category, "backdraft."))
    for (BdProbeKind kind = BD_PROBE_INPUT; kind < G_N_ELEMENTS (names); kind++)
      if (g_str_equal (category + strlen ("backdraft."), names[kind]))
        return kind;

  return BD_PROBE_OTHER;
}

static void
add_event (BdProbeEvents *self,
           const BdProfile *profile,
           BdAllocator *allocator,
           BdProbeEvent event)
{
  if (event.kind == BD_PROBE_OTHER)
    return;

  bd_number_scan_decimal (
      bd_json_path_get_text (bd_profile_get_payload (profile, event.payload), "id"), &event.id);
  bd_column_append (allocator, self, event);
}

void
bd_probe_events_collect (BdProbeEvents *self, const BdProfile *profile, BdAllocator *allocator)
{
  g_autofree BdProbeKind *kinds = bd_allocator_new0 (allocator, BdProbeKind, profile->n_categories);

  if (kinds == NULL)
    return;

  for (BdCategoryIndex i = 0; i < profile->n_categories; i++)
    kinds[i] = find_kind (bd_profile_get_string (profile, profile->categories[i].name));

  for (BdTrackIndex t = 0; t < profile->n_tracks; t++)
    {
      const BdTrack *track = &profile->tracks[t];

      for (guint32 i = 0; i < track->n_spans; i++)
        {
          const BdSpan *span = &track->spans[i];
          BdFunctionIndex function = bd_profile_get_stack_function (profile, span->stack);

          add_event (self, profile, allocator,
                     (BdProbeEvent){ span->start_ns, span->end_ns, .track = t,
                                     .kind = kinds[profile->stack_categories[span->stack]],
                                     .name = profile->functions[function].name,
                                     .stack = span->stack, .payload = span->payload });
        }

      for (guint32 i = 0; i < track->n_markers; i++)
        {
          const BdMarker *marker = &track->markers[i];

          /* A hold whose start was not recorded would seem to have lasted from the beginning. */
          if (!(marker->flags & BD_MARKER_NO_START))
            add_event (self, profile, allocator,
                       (BdProbeEvent){ marker->start_ns, marker->end_ns, .track = t,
                                       .kind = kinds[marker->category], .name = marker->name,
                                       .stack = BD_NONE, .payload = marker->payload });
        }
    }

  bd_time_sort_rows (allocator, self->items, self->len, sizeof *self->items);
}
