#pragma once

#include "profile/bd-rows.h"

/* A call as the file gives it. The builder sorts and nests these, and makes their self time the
 * `time` metric and their own CPU time the `cpu` metric.
 */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns; /* BD_TIME_NEVER for one that lasts to the last event of its thread */
  gint64 cpu_ns; /* with that of its callees; -1 if unknown */
  BdFrameIndex frame;
  BdPayloadId payload;
  BdSpanFlags flags; /* set by the builder */
} BdRawSpan;

typedef BD_COLUMN (BdRawSpan) BdRawSpans;

/* The stack of script from which an event came. */
typedef struct
{
  gint64 time_ns;
  BdStackIndex stack;
} BdEventStack;

/* One track under construction. Set the fields and append to the columns directly, in any order
 * of time. Of two spans with the same start and end, the first to be appended is the parent.
 */
typedef struct
{
  BdTrackIndex index;
  BdTrackKind kind;
  BdProcessIndex process;
  BdStringId tid;
  BdStringId name;
  gboolean is_main;
  gboolean is_private;
  guint32 user_context;

  BdRawSpans spans;
  BD_COLUMN (BdMarker) markers;
  BD_COLUMN (BdFlowEvent) flow_events;
  BD_COLUMN (BdEventStack) event_stacks; /* only for the metric `activity` */

  /* Spans that are sorted and nested already, as in a copy of a profile. No rows are made of them.
   * A profile has either these or raw spans. Their times must be included by the caller.
   */
  BD_COLUMN (BdSpan) nested_spans;
  gint64 nested_cut_ns; /* see BdTrack.cut_ns; set it with the spans */

  /* What string indexes in this track's payloads refer to. If it stays empty, the track uses
   * those of bd_builder_get_payload_strings().
   */
  BdIndexColumn payload_strings;

  /* private */
  GPtrArray *rows;
  gint64 cut_ns;
} BdTrackBuilder;

/* These start a new set of rows, which the track owns. No two sets of a track may be measured in
 * the same metric. Samples, unlike other rows, are idle where their stack's category is.
 */
BdRows *bd_track_builder_add_samples (BdTrackBuilder *self);
BdRows *bd_track_builder_add_rows (BdTrackBuilder *self);

/* From the time of the first row to that of the last. Without any, it starts after it ends. */
BdRange bd_track_builder_find_row_times (const BdTrackBuilder *self);
