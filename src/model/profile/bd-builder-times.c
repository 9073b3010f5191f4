#include "profile/bd-builder-private.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-time-sort.h"

typedef struct
{
  gint64 first_ns;
  gint64 last_ns;

  /* A range excludes its end, so it must end after these. */
  gint64 last_start_ns;
  gint64 last_sample_ns;
} Extent;

#define NO_EXTENT ((Extent){ G_MAXINT64, G_MININT64, G_MININT64, G_MININT64 })

typedef struct
{
  const GPtrArray *tracks;
  Extent *track_extents;
  Extent extent;
} Settling;

static inline void
include_end (Extent *extent, gint64 time_ns)
{
  extent->first_ns = MIN (extent->first_ns, time_ns);
  extent->last_ns = MAX (extent->last_ns, time_ns);
}

static inline void
include_start (Extent *extent, gint64 time_ns)
{
  include_end (extent, time_ns);
  extent->last_start_ns = MAX (extent->last_start_ns, time_ns);
}

static void
include_rows (Extent *extent, const BdRows *rows)
{
  Extent own = NO_EXTENT;

  for (guint32 row = 0; row < rows->times_ns.len; row++)
    include_end (&own, rows->times_ns.items[row]);

  if (rows->times_ns.len == 0)
    return;

  include_start (extent, own.first_ns);
  include_start (extent, own.last_ns);
  if (rows->are_samples && rows->durations_ns.len == 0)
    extent->last_sample_ns = MAX (extent->last_sample_ns, own.last_ns);

  for (guint32 row = 0; row < rows->durations_ns.len; row++)
    {
      gint64 duration_ns = MAX (rows->durations_ns.items[row], 0);
      gint64 end_ns;

      /* Readers cut a longer duration to the limit, and a negative start must not hide that. */
      if (duration_ns >= BD_TIME_LIMIT ||
          __builtin_add_overflow (rows->times_ns.items[row], duration_ns, &end_ns))
        end_ns = G_MAXINT64;
      include_end (extent, end_ns);
    }

  for (guint32 row = 0; row < rows->freed_ns.len; row++)
    if (rows->freed_ns.items[row] != BD_TIME_NEVER)
      include_start (extent, rows->freed_ns.items[row]);
}

static void
include_marker (Extent *extent, const BdMarker *marker)
{
  if (!(marker->flags & BD_MARKER_NO_START))
    include_start (extent, marker->start_ns);
  if (!(marker->flags & (BD_MARKER_NO_END | BD_MARKER_INSTANT)))
    include_end (extent, marker->flags & BD_MARKER_NO_START
                             ? marker->end_ns
                             : MAX (marker->start_ns, marker->end_ns));
}

static void
measure_track (guint32 index, BdAllocator *allocator, gpointer data)
{
  const Settling *settling = data;
  const BdTrackBuilder *track = settling->tracks->pdata[index];
  Extent own = NO_EXTENT;
  Extent *extent = &own;

  for (guint i = 0; i < track->rows->len; i++)
    include_rows (extent, track->rows->pdata[i]);

  for (guint32 i = 0; i < track->spans.len; i++)
    {
      const BdRawSpan *span = &track->spans.items[i];

      include_start (extent, span->start_ns);
      if (span->end_ns != BD_TIME_NEVER)
        include_end (extent, MAX (span->start_ns, span->end_ns));
    }

  for (guint32 i = 0; i < track->markers.len; i++)
    include_marker (extent, &track->markers.items[i]);
  for (guint32 i = 0; i < track->flow_events.len; i++)
    include_start (extent, track->flow_events.items[i].time_ns);

  settling->track_extents[index] = own;
}

static void
settle_track (guint32 index, BdAllocator *allocator, gpointer data)
{
  const Settling *settling = data;
  const Extent *extent = &settling->extent;
  BdTrackBuilder *track = settling->tracks->pdata[index];

  bd_track_builder_close_spans (track);

  for (guint32 i = 0; i < track->markers.len; i++)
    {
      BdMarker *marker = &track->markers.items[i];

      if (marker->flags & BD_MARKER_NO_START)
        marker->start_ns = extent->first_ns;

      if (marker->flags & BD_MARKER_NO_END)
        marker->end_ns = extent->last_ns;
      else if (marker->flags & BD_MARKER_INSTANT || marker->end_ns < marker->start_ns)
        marker->end_ns = marker->start_ns;
    }

  bd_time_sort_rows (allocator, track->markers.items, track->markers.len, sizeof (BdMarker));
  bd_time_sort_rows (allocator, track->flow_events.items, track->flow_events.len,
                     sizeof (BdFlowEvent));
}

static Extent
measure_all (BdBuilder *self)
{
  g_autofree Extent *extents = bd_allocator_new0 (&self->allocator, Extent, self->tracks->len);
  Extent all = { self->first_ns, self->last_ns, G_MININT64, G_MININT64 };

  bd_builder_for_each_track (self, measure_track, &(Settling){ self->tracks, extents });
  for (guint i = 0; extents != NULL && i < self->tracks->len; i++)
    {
      all.first_ns = MIN (all.first_ns, extents[i].first_ns);
      all.last_ns = MAX (all.last_ns, extents[i].last_ns);
      all.last_start_ns = MAX (all.last_start_ns, extents[i].last_start_ns);
      all.last_sample_ns = MAX (all.last_sample_ns, extents[i].last_sample_ns);
    }

  for (guint i = 0; i < self->counters->len; i++)
    {
      const BdCounterBuilder *counter = self->counters->pdata[i];

      for (guint32 point = 0; point < counter->times_ns.len; point++)
        include_start (&all, counter->times_ns.items[point]);
    }

  return all;
}

void
bd_builder_set_end (BdBuilder *self, gint64 end_ns)
{
  self->least_end_ns = end_ns;
}

gboolean
bd_builder_settle_times (BdBuilder *self, GError **error)
{
  BdProfile *profile = self->profile;
  Extent extent = measure_all (self);

  profile->has_time = extent.first_ns <= extent.last_ns;
  if (!profile->has_time)
    extent.first_ns = extent.last_ns = 0;

  if (extent.first_ns <= -BD_TIME_LIMIT || extent.last_ns >= BD_TIME_LIMIT)
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                           _ ("a time stamp is more than 146 years from zero"));
      return FALSE;
    }

  bd_builder_for_each_track (self, settle_track, &(Settling){ self->tracks, .extent = extent });

  /* The last sample stands for an interval, as the others do. */
  gint64 end_ns = MAX (extent.last_start_ns + 1, extent.last_sample_ns + profile->interval_ns);

  end_ns = MAX (end_ns, self->least_end_ns);
  profile->range = (BdRange){ extent.first_ns, CLAMP (end_ns, extent.last_ns, BD_TIME_LIMIT) };
  if (profile->has_time)
    profile->duration_ns = profile->range.end_ns - profile->range.start_ns;

  return bd_allocator_check (&self->allocator, error);
}
