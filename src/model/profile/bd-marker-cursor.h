#pragma once

#include "profile/bd-marker-ref.h"

/* Walks a track's markers and spans together, in order of start. In a tie the span comes first. */
typedef struct
{
  BdMarkerRef ref;
  BdRange range;

  /* private */
  const BdTrack *thread;
  guint32 next_marker;
  guint32 next_span;
} BdMarkerCursor;

static inline BdMarkerCursor
bd_marker_cursor (const BdProfile *profile, BdTrackIndex track)
{
  return (BdMarkerCursor){ .ref.track = track, .thread = &profile->tracks[track] };
}

static inline gboolean
bd_marker_cursor_next (BdMarkerCursor *self)
{
  const BdTrack *thread = self->thread;
  const BdMarker *marker =
      self->next_marker < thread->n_markers ? &thread->markers[self->next_marker] : NULL;
  const BdSpan *span = self->next_span < thread->n_spans ? &thread->spans[self->next_span] : NULL;

  if (marker != NULL && (span == NULL || marker->start_ns < span->start_ns))
    {
      self->ref.index = self->next_marker++;
      self->range = (BdRange){ marker->start_ns, marker->end_ns };
    }
  else if (span != NULL)
    {
      self->ref.index = thread->n_markers + self->next_span++;
      self->range = (BdRange){ span->start_ns, span->end_ns };
    }

  return marker != NULL || span != NULL;
}
