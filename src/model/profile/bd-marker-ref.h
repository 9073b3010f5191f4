#pragma once

#include "profile/bd-profile.h"

/* Names one marker or span of a profile. A track's spans are numbered after its markers. */
typedef struct
{
  BdTrackIndex track;
  guint32 index;
} BdMarkerRef;

static inline gboolean
bd_marker_ref_is_span (BdMarkerRef self, const BdProfile *profile)
{
  return self.index >= profile->tracks[self.track].n_markers;
}

static inline BdMarker
bd_span_to_marker (const BdSpan *span, const BdTrack *track, const BdProfile *profile)
{
  return (BdMarker){
    .start_ns = span->start_ns,
    .end_ns = span->end_ns,
    .name = profile->functions[bd_profile_get_stack_function (profile, span->stack)].name,
    .category = profile->stack_categories[span->stack],
    .stack = span->stack,
    .payload = span->payload,
    .flags = bd_span_is_unfinished (span, track) ? BD_MARKER_NO_END : 0,
  };
}

static inline BdMarker
bd_marker_ref_get (BdMarkerRef self, const BdProfile *profile)
{
  const BdTrack *track = &profile->tracks[self.track];

  if (self.index < track->n_markers)
    return track->markers[self.index];

  return bd_span_to_marker (&track->spans[self.index - track->n_markers], track, profile);
}

/* An instant has none, and that of an interval with a missing end is not known. */
static inline gboolean
bd_marker_has_duration (const BdMarker *self)
{
  return (self->flags & (BD_MARKER_INSTANT | BD_MARKER_NO_START | BD_MARKER_NO_END)) == 0;
}

/* Whether @stretch has any time in @range. One of no length counts where it lies. */
static inline gboolean
bd_stretch_touches (BdRange stretch, BdRange range)
{
  return stretch.start_ns < range.end_ns &&
         (stretch.end_ns > range.start_ns || stretch.start_ns >= range.start_ns);
}
