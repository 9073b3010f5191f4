#include "profile/bd-gc-log.h"

#include "io/json/bd-json-path.h"

enum
{
  GCS,
  SLICES,
};

static const char *const kinds[] = {
  [BD_GC_MINOR] = "minor",
  [BD_GC_MAJOR] = "major",
  NULL,
};

static const char *const statuses[] = {
  [BD_GC_COMPLETED] = "completed",
  [BD_GC_ABORTED] = "aborted",
  [BD_GC_UNFINISHED] = "unfinished",
  NULL,
};

static const char *const causes[] = {
  [BD_CAUSE_UNKNOWN] = "unknown",
  [BD_CAUSE_NURSERY_FULL] = "nursery-full",
  [BD_CAUSE_HEAP_LIMIT] = "heap-limit",
  [BD_CAUSE_EXTERNAL_MEMORY] = "external-memory",
  [BD_CAUSE_LAST_RESORT] = "last-resort",
  [BD_CAUSE_WRITE_BARRIER] = "write-barrier",
  [BD_CAUSE_OTHER_GC] = "other-collection",
  [BD_CAUSE_REQUESTED] = "requested",
  [BD_CAUSE_SCHEDULED] = "scheduled",
  [BD_CAUSE_PAGE_CHANGE] = "page-change",
  [BD_CAUSE_SYSTEM_MEMORY] = "system-memory",
  [BD_CAUSE_TOOL] = "tool",
  [BD_CAUSE_SHUTDOWN] = "shutdown",
  [BD_CAUSE_HOUSEKEEPING] = "housekeeping",
  [BD_CAUSE_NOTHING_TO_DO] = "nothing-to-do",
  [BD_CAUSE_UNRECORDED_START] = "unrecorded-start",
  NULL,
};

static const BdSchemaField gc_fields[] = {
  { "thread", offsetof (BdGc, track), BD_SCHEMA_TRACK, .sort_key = 1 },
  { "kind", offsetof (BdGc, kind), BD_SCHEMA_WORD, .words = kinds },
  { "status", offsetof (BdGc, status), BD_SCHEMA_WORD, .words = statuses },
  { "cause", offsetof (BdGc, cause), BD_SCHEMA_WORD, .words = causes },
  { "reason", offsetof (BdGc, reason), BD_SCHEMA_TEXT },
  { "startReason", offsetof (BdGc, start_reason), BD_SCHEMA_TEXT },
  { "nonincrementalReason", offsetof (BdGc, nonincremental_reason), BD_SCHEMA_TEXT },
  { "start", offsetof (BdGc, range.start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START },
  { "end", offsetof (BdGc, range.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  { "pause", offsetof (BdGc, pause_ns), BD_SCHEMA_INT64 },
  { "longestSlice", offsetof (BdGc, longest_slice_ns), BD_SCHEMA_INT64 },
  { "isNonincremental", offsetof (BdGc, is_nonincremental), BD_SCHEMA_BOOLEAN },
  { "firstSlice", offsetof (BdGc, first_slice), BD_SCHEMA_FIRST_ROW, .target = SLICES },
  { "slices", offsetof (BdGc, n_slices), BD_SCHEMA_UINT },
  { "earlySlices", offsetof (BdGc, n_early_slices), BD_SCHEMA_UINT },
  { "earlyTime", offsetof (BdGc, early_ns), BD_SCHEMA_INT64 },
  { "heapBefore", offsetof (BdGc, heap_before_bytes), BD_SCHEMA_DOUBLE },
  { "heapAfter", offsetof (BdGc, heap_after_bytes), BD_SCHEMA_DOUBLE },
  { "heapIsNursery", offsetof (BdGc, heap_is_nursery), BD_SCHEMA_BOOLEAN },
  { "windowSpansMinors", offsetof (BdGc, window_spans_minors), BD_SCHEMA_BOOLEAN },
  { "isConcurrent", offsetof (BdGc, is_concurrent), BD_SCHEMA_BOOLEAN },
  { "growthIsAllocation", offsetof (BdGc, growth_is_allocation), BD_SCHEMA_BOOLEAN },
  { "heapIsShared", offsetof (BdGc, heap_is_shared), BD_SCHEMA_BOOLEAN },
};

static const BdSchemaField slice_fields[] = {
  { "start", offsetof (BdRange, start_ns), BD_SCHEMA_TIME },
  { "end", offsetof (BdRange, end_ns), BD_SCHEMA_TIME },
};

static const BdSchema schemas[] = {
  [GCS] = { BD_SCHEMA_OF_STRUCTS ("collections", BdGc, gc_fields),
            .offset = offsetof (BdGcLog, gcs), .cut = BD_CUT_KEEPS_WHOLE },
  [SLICES] = { BD_SCHEMA_OF_STRUCTS ("collectionSlices", BdRange, slice_fields),
               .offset = offsetof (BdGcLog, slices), .cut = BD_CUT_KEEPS_REFERENCED },
};

static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
  for (BdTrackIndex track = 0; finder != NULL && track < profile->n_tracks; track++)
    ((BdGcFinder) finder) (profile, track, set);
}

static void
finish (gpointer set, guint32 n_tracks)
{
  BdGcLog *self = set;

  for (guint32 i = 0; i < self->gcs.len; i++)
    self->gcs.items[i].n_early_slices =
        MIN (self->gcs.items[i].n_early_slices, self->gcs.items[i].n_slices);

  bd_side_tables_sort (&self->side, &schemas[GCS]);
}

const BdSideTablesType bd_gc_log_type = {
  sizeof (BdGcLog), schemas, G_N_ELEMENTS (schemas), find, finish,
};

double
bd_gc_read_bytes (BdSlice payload, const char *path)
{
  double bytes = bd_json_path_get_double (payload, path, BD_BYTES_UNKNOWN);

  return bytes >= 0 && bytes <= (double) G_MAXINT64 ? bytes : BD_BYTES_UNKNOWN;
}

BdGcCause
bd_gc_find_cause (const BdGcReason *reasons, const char *word)
{
  for (const BdGcReason *reason = reasons; reason->word != NULL; reason++)
    if (g_str_equal (reason->word, word))
      return reason->cause;

  return BD_CAUSE_UNKNOWN;
}

BdGc
bd_gc_log_begin (BdGcLog *self, BdTrackIndex track, BdGcKind kind, BdRange range)
{
  return (BdGc){
    .track = track,
    .kind = kind,
    .reason = "",
    .start_reason = "",
    .nonincremental_reason = "",
    .range = { range.start_ns, MAX (range.start_ns, range.end_ns) },
    .first_slice = self->slices.len,
    .heap_before_bytes = BD_BYTES_UNKNOWN,
    .heap_after_bytes = BD_BYTES_UNKNOWN,
  };
}

/* Appends what is left of @slice after the GC's last one, and returns its length. So the
 * slices of a GC never overlap, whatever the file says, and their sum cannot overflow.
 */
static gint64
append_slice (BdGcLog *self, BdGc *gc, BdRange slice)
{
  if (gc->n_slices > 0)
    slice.start_ns = MAX (slice.start_ns, self->slices.items[self->slices.len - 1].end_ns);
  slice.end_ns = MAX (slice.start_ns, slice.end_ns);

  bd_column_append (&self->side.allocator, &self->slices, slice);
  gc->n_slices = self->slices.len - gc->first_slice;
  return slice.end_ns - slice.start_ns;
}

void
bd_gc_log_add_slice (BdGcLog *self, BdGc *gc, BdRange slice)
{
  BdRange range = gc->range;
  gint64 pause_ns = append_slice (self, gc,
                                  (BdRange){ CLAMP (slice.start_ns, range.start_ns, range.end_ns),
                                             MIN (slice.end_ns, range.end_ns) });

  gc->pause_ns += pause_ns;
  gc->longest_slice_ns = MAX (gc->longest_slice_ns, pause_ns);
}

void
bd_gc_log_add_early_slice (BdGcLog *self, BdGc *gc, BdRange slice)
{
  slice.end_ns = MIN (slice.end_ns, gc->range.start_ns);
  slice.start_ns = MIN (slice.start_ns, slice.end_ns);
  gc->early_ns += append_slice (self, gc, slice);
  gc->n_early_slices = gc->n_slices;
}

void
bd_gc_log_add (BdGcLog *self, const BdGc *gc)
{
  bd_column_append (&self->side.allocator, &self->gcs, *gc);
}
