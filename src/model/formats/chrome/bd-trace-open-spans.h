#pragma once

#include "profile/bd-builder.h"

/* A span that has a begin and no end: either the end was lost, or the recording stopped first. */
typedef struct
{
  guint32 span;    /* in its track, where it ends at BD_TIME_NEVER */
  gint64 limit_ns; /* by when it must have ended; BD_TIME_NEVER if that is not known */
} BdOpenSpan;

typedef BD_COLUMN (BdOpenSpan) BdOpenSpans;

/* Ends each of these spans that is known to have ended: because of its limit, because the span
 * around it did, or because its thread started the next task. It then ends with the last span that
 * it holds, since the file shows nothing of it after that. The others stay open.
 */
void bd_open_spans_settle (const BdOpenSpans *self, BdBuilder *builder, BdTrackBuilder *track);
