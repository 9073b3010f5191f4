#pragma once

#include "analysis/query/bd-row-filter.h"
#include "base/bd-id-map.h"
#include "edit/bd-copier.h"
#include "profile/bd-runs.h"
#include "profile/bd-side-tables.h"

/* What the files of the copier share. */

struct BdCopySource
{
  BdCopier *copier;
  BdProfile *profile;
  guint32 index;
  gint64 shift_ns;
  BdQuery *query;
  const char *const *metric_ids; /* NULL if the metrics keep their own */
  BdTrackIndex *targets;         /* for each track; BD_NONE if it is left out */

  /* The rest is set when the copier finishes. */
  BdCallPathTable *paths;         /* NULL unless the query reshapes stacks */
  BdStringId *path_subcategories; /* for each of @paths */
  BdStringId *stack_windows;      /* whom each stack worked for; NULL without @paths or pages */
  BdRowFilter *filter;
  BdMetricIndex *metrics;
  BdIndexColumn string_fields; /* the marker fields that hold string indexes */

  /* What each row has become, plus one; 0 until it is copied. Stacks go by path if there are any.
   */
  guint32 *strings;
  guint32 *categories;
  guint32 *functions;
  guint32 *frames;
  guint32 *stacks;
  BdIdMap window_stacks; /* from a window and a path: it is copied once for each of its windows */

  /* For each track that stays: where each of its markers and then each of its spans stands among
   * the markers or the spans of the target, or BD_NONE. A span that is hidden has its nearest
   * ancestor's.
   */
  guint32 **event_copies;
};

/* One thread of a source. */
typedef struct
{
  BdCopySource *source;
  BdTrackIndex track;
} BdCopyPart;

/* One track of the copy. */
typedef struct
{
  BdCopyPart model; /* gives its names and its kind */
  char *pid;
  char *tid;
  GArray *parts; /* of BdCopyPart; in the order of their spans once the copier finishes */
} BdCopyTarget;

struct BdCopier
{
  GPtrArray *sources;
  GArray *targets; /* of BdCopyTarget */
  GArray *cuts_ns;
  GArray *stamps; /* of BdRunStamp */
  GPtrArray *warnings;
  BdScrubber *scrubber;
  BdRange range; /* of the copy */

  /* These are set while it finishes. */
  BdBuilder *builder;
  BdAllocator *allocator;
  guint32 n_metrics;
  BdIdMap payload_string_indexes;
  BdIndexColumn pending_stacks;
  GString *scratch;
};

/* The parts of one track of the copy. */
typedef struct
{
  const BdCopyPart *items;
  guint32 len;
} BdCopyParts;

static inline BdCopyParts
bd_copier_get_parts (const BdCopier *self, BdTrackIndex target)
{
  GArray *parts = g_array_index (self->targets, BdCopyTarget, target).parts;

  return (BdCopyParts){ &g_array_index (parts, BdCopyPart, 0), parts->len };
}

static inline const BdTrack *
bd_copy_part_get_track (const BdCopyPart *self)
{
  return &self->source->profile->tracks[self->track];
}

/* Gives the copy's time. Those at the limits stand for "always" or "never", and stay. */
static inline gint64
bd_copy_time (const BdCopySource *source, gint64 time_ns)
{
  if (time_ns <= -BD_TIME_LIMIT || time_ns >= BD_TIME_LIMIT)
    return time_ns;

  return CLAMP (time_ns + source->shift_ns, -BD_TIME_LIMIT, BD_TIME_LIMIT);
}

/* Gives the copy's time, cut to the range that is copied. */
static inline gint64
bd_copy_clipped_time (const BdCopySource *source, gint64 time_ns)
{
  return bd_copy_time (source,
                       CLAMP (time_ns, source->query->range.start_ns, source->query->range.end_ns));
}

static inline BdRange
bd_copy_clipped (const BdCopySource *source, BdRange range)
{
  return (BdRange){ bd_copy_clipped_time (source, range.start_ns),
                    bd_copy_clipped_time (source, range.end_ns) };
}

/* bd-copy-tables.c. Each returns the copy's row, which it adds on first use. */
gboolean bd_copy_tables_prepare (BdCopySource *source, GError **error);
BdStringId bd_copy_text (BdCopier *self, BdTextKind kind, BdSlice text);
BdStringId bd_copy_string (BdCopySource *source, BdStringId string); /* as BD_TEXT_FREE */
BdStringId bd_copy_string_as (BdCopySource *source, BdTextKind kind, BdStringId string);
BdCategoryIndex bd_copy_category (BdCopySource *source, BdCategoryIndex category);
BdStackIndex bd_copy_stack (BdCopySource *source, BdStackIndex stack); /* BD_NONE if dropped */

BdPayloadId bd_copy_payload (BdCopySource *source, BdPayloadId payload);

/* The marker's string indexes refer to @track. */
BdPayloadId
bd_copy_marker_payload (BdCopySource *source, const BdMarker *marker, const BdTrack *track);

/* Returns the call path of @stack if the source has any, and else @stack. It is BD_NONE if the
 * stack is dropped. */
guint32 bd_copy_get_node (const BdCopySource *source, BdStackIndex stack);

/* bd-copy-pages.c */
void bd_copy_pages_prepare (BdCopySource *source);
BdStringId bd_copy_window_id (BdCopySource *source, BdStringId id);
void bd_copy_pages (BdCopier *self);
void bd_copy_provenance (BdCopier *self);

/* bd-copy-series.c */
void bd_copy_series (BdCopier *self, BdTrackBuilder *target);

/* bd-copy-events.c */
void bd_copy_events (BdCopier *self, BdTrackBuilder *target);
void bd_copy_counters (BdCopier *self);
void bd_copy_schemas (BdCopier *self);

/* bd-copy-side-tables.c. It comes last, when the copy has all its markers. */
gboolean bd_copy_side_tables (BdCopier *self, GError **error);
