#include "profile/bd-runs.h"

#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"

/* In a marker's payload: when its start was recorded, in milliseconds. */
#define RECORDED_KEY "recordedAt"
#define MS_DECIMALS 6

static void
free_runs (gpointer data)
{
  BdRuns *self = data;

  bd_column_clear (&self->cuts_ns);
  bd_column_clear (&self->stamps);
  g_free (self);
}

static gpointer
derive (const BdProfile *profile, GError **error)
{
  BdStringId type = bd_profile_find_string (profile, BD_RUN_MARKER_TYPE);
  g_auto (BdAllocator) allocator = { 0 };
  BdRuns *self = g_new0 (BdRuns, 1);
  gint64 last_ns = BD_TIME_NEVER;

  bd_column_append (
      &allocator, &self->stamps,
      (BdRunStamp){ BD_RANGE_ALL.start_ns, CLAMP (profile->provenance.date_ns, 0, BD_TIME_LIMIT) });

  /* They are all on one track. */
  for (BdTrackIndex t = 0; type != BD_NONE && last_ns == BD_TIME_NEVER && t < profile->n_tracks;
       t++)
    for (guint32 i = 0; i < profile->tracks[t].n_markers; i++)
      {
        const BdMarker *marker = &profile->tracks[t].markers[i];

        if (marker->type != type)
          continue;
        if (marker->start_ns > last_ns)
          bd_column_append (&allocator, &self->cuts_ns, marker->start_ns);
        last_ns = marker->start_ns;

        gint64 recorded_ns =
            bd_json_path_get_scaled (bd_profile_get_payload (profile, marker->payload),
                                     RECORDED_KEY, MS_DECIMALS, G_MININT64);

        if (recorded_ns != G_MININT64)
          bd_column_append (
              &allocator, &self->stamps,
              (BdRunStamp){ marker->start_ns,
                            bd_time_limit (bd_time_limit (recorded_ns) - marker->start_ns) });
      }

  if (!bd_allocator_check (&allocator, error))
    g_clear_pointer (&self, free_runs);

  return self;
}

const BdRuns *
bd_runs_get (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive, free_runs };

  return bd_profile_get_derived (profile, &derivation, error);
}

BdRange
bd_runs_get_range (const BdRuns *self, guint32 run)
{
  return (BdRange){ run > 0 ? self->cuts_ns.items[run - 1] : BD_RANGE_ALL.start_ns,
                    run < self->cuts_ns.len ? self->cuts_ns.items[run] : BD_RANGE_ALL.end_ns };
}

guint32
bd_runs_find (const BdRuns *self, gint64 time_ns)
{
  return bd_time_lower_bound (self->cuts_ns.items, sizeof (gint64), self->cuts_ns.len, time_ns + 1);
}

static gint64
get_offset (const BdRuns *self, gint64 time_ns)
{
  guint32 next = bd_time_lower_bound (&self->stamps.items->start_ns, sizeof (BdRunStamp),
                                      self->stamps.len, time_ns + 1);

  return self->stamps.items[MAX (next, 1) - 1].offset_ns;
}

gint64
bd_runs_get_recorded_time (const BdRuns *self, gint64 time_ns)
{
  return bd_time_limit (bd_time_limit (time_ns) + get_offset (self, time_ns));
}

void
bd_runs_write (const BdRuns *self, BdRange range, BdBuilder *builder, BdTrackBuilder *track)
{
  static const char schema[] = "{\"name\":\"" BD_RUN_MARKER_TYPE "\",\"display\":[\"marker-chart\","
                               "\"marker-table\",\"timeline-overview\"],\"fields\":[]}";
  guint32 first = bd_runs_find (self, range.start_ns);
  guint32 last = bd_runs_find (self, range.end_ns - 1);

  if (first >= last)
    return;

  BdMarker marker = { .name = bd_builder_add_string (builder, "Run"), .stack = BD_NONE };

  marker.type = bd_builder_add_string (builder, BD_RUN_MARKER_TYPE);
  bd_builder_add_marker_schema (
      builder, &(BdMarkerSchema){
                   marker.type, bd_builder_add_payload (builder, bd_slice_from_string (schema)) });

  for (guint32 run = first; run <= last; run++)
    {
      marker.start_ns = MAX (bd_runs_get_range (self, run).start_ns, range.start_ns);
      marker.end_ns = MIN (bd_runs_get_range (self, run).end_ns, range.end_ns);

      gint64 recorded_ns = bd_time_limit (marker.start_ns + get_offset (self, marker.end_ns - 1));
      g_autofree char *payload = g_strdup_printf (
          "{\"type\":\"" BD_RUN_MARKER_TYPE "\",\"" RECORDED_KEY "\":%s%" G_GINT64_FORMAT ".%06d}",
          recorded_ns < 0 ? "-" : "", ABS (recorded_ns) / 1000000,
          (int) (ABS (recorded_ns) % 1000000));

      marker.payload = bd_builder_add_payload (builder, bd_slice_from_string (payload));
      bd_column_append (bd_builder_get_allocator (builder), &track->markers, marker);
    }
}
