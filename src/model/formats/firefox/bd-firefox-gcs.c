#include "formats/firefox/bd-firefox-finders.h"

#include "io/json/bd-json-path.h"

#define MS_TO_NS_DECIMALS 6

static const BdGcReason reasons[] = {
  { "OUT_OF_NURSERY", BD_CAUSE_NURSERY_FULL },
  { "NURSERY_MALLOC_BUFFERS", BD_CAUSE_NURSERY_FULL },
  { "NURSERY_TRAILERS", BD_CAUSE_NURSERY_FULL },
  { "ALLOC_TRIGGER", BD_CAUSE_HEAP_LIMIT },
  { "EAGER_ALLOC_TRIGGER", BD_CAUSE_HEAP_LIMIT },
  { "TOO_MUCH_MALLOC", BD_CAUSE_EXTERNAL_MEMORY },
  { "TOO_MUCH_WASM_MEMORY", BD_CAUSE_EXTERNAL_MEMORY },
  { "TOO_MUCH_JIT_CODE", BD_CAUSE_EXTERNAL_MEMORY },
  { "SHARED_MEMORY_LIMIT", BD_CAUSE_EXTERNAL_MEMORY },
  { "LAST_DITCH", BD_CAUSE_LAST_RESORT },
  { "EVICT_NURSERY", BD_CAUSE_OTHER_GC },
  { "BG_TASK_FINISHED", BD_CAUSE_OTHER_GC },
  { "CC_FINISHED", BD_CAUSE_OTHER_GC },
  { "CC_FORCED", BD_CAUSE_OTHER_GC },
  { "INTER_SLICE_GC", BD_CAUSE_OTHER_GC },
  { "FINISH_GC", BD_CAUSE_OTHER_GC },
  { "ABORT_GC", BD_CAUSE_OTHER_GC },
  { "RESET", BD_CAUSE_OTHER_GC },
  { "API", BD_CAUSE_REQUESTED },
  { "DOM_WINDOW_UTILS", BD_CAUSE_REQUESTED },
  { "COMPONENT_UTILS", BD_CAUSE_REQUESTED },
  { "DOM_UTILS", BD_CAUSE_REQUESTED },
  { "DOM_IPC", BD_CAUSE_REQUESTED },
  { "DOM_TESTUTILS", BD_CAUSE_REQUESTED },
  { "EAGER_NURSERY_COLLECTION", BD_CAUSE_SCHEDULED },
  { "FULL_GC_TIMER", BD_CAUSE_SCHEDULED },
  { "USER_INACTIVE", BD_CAUSE_SCHEDULED },
  { "DOM_WORKER", BD_CAUSE_SCHEDULED },
  { "LOAD_END", BD_CAUSE_PAGE_CHANGE },
  { "PAGE_HIDE", BD_CAUSE_PAGE_CHANGE },
  { "SET_DOC_SHELL", BD_CAUSE_PAGE_CHANGE },
  { "DOCSHELL", BD_CAUSE_PAGE_CHANGE },
  { "HTML_PARSER", BD_CAUSE_PAGE_CHANGE },
  { "NSJSCONTEXT_DESTROY", BD_CAUSE_PAGE_CHANGE },
  { "PREPARE_FOR_PAGELOAD", BD_CAUSE_PAGE_CHANGE },
  { "MEM_PRESSURE", BD_CAUSE_SYSTEM_MEMORY },
  { "DEBUG_GC", BD_CAUSE_TOOL },
  { "PREPARE_FOR_TRACING", BD_CAUSE_TOOL },
  { "DESTROY_RUNTIME", BD_CAUSE_SHUTDOWN },
  { "WORKER_SHUTDOWN", BD_CAUSE_SHUTDOWN },
  { "SHUTDOWN_CC", BD_CAUSE_SHUTDOWN },
  { "XPCONNECT_SHUTDOWN", BD_CAUSE_SHUTDOWN },
  { "ROOTS_REMOVED", BD_CAUSE_HOUSEKEEPING },
  { "COMPARTMENT_REVIVED", BD_CAUSE_HOUSEKEEPING },
  { "DISABLE_GENERATIONAL_GC", BD_CAUSE_HOUSEKEEPING },
  { NULL },
};

/* Goes through the markers of one name on a thread. */
typedef struct
{
  const BdProfile *profile;
  const BdMarker *marker; /* NULL past the last */
  const BdTrack *track;
  BdStringId name;
  guint32 next;
} Markers;

static void
advance (Markers *self)
{
  self->marker = NULL;
  while (self->marker == NULL && self->name != BD_NONE && self->next < self->track->n_markers)
    {
      const BdMarker *marker = &self->track->markers[self->next++];

      if (marker->name == self->name)
        self->marker = marker;
    }
}

static Markers
find_markers (const BdProfile *profile, BdTrackIndex track, const char *name)
{
  Markers self = { profile, NULL, &profile->tracks[track], bd_profile_find_string (profile, name) };

  advance (&self);
  return self;
}

static BdRange
get_range (const Markers *self)
{
  return (BdRange){ self->marker->start_ns, self->marker->end_ns };
}

static BdSlice
get_details (const Markers *self, const char *key)
{
  return bd_json_path_find (bd_profile_get_payload (self->profile, self->marker->payload), key);
}

static BdGc
begin_at_marker (BdGcLog *log,
                 BdTrackIndex track,
                 BdGcKind kind,
                 const Markers *markers,
                 BdSlice details)
{
  BdGc gc = bd_gc_log_begin (log, track, kind, get_range (markers));

  gc.reason = bd_side_tables_read_text (&log->side, details, "reason", "");
  gc.cause = g_str_has_prefix (gc.reason, "FULL_") && g_str_has_suffix (gc.reason, "_BUFFER")
                 ? BD_CAUSE_WRITE_BARRIER
                 : bd_gc_find_cause (reasons, gc.reason);
  gc.window_spans_minors = TRUE;
  if (markers->marker->flags & (BD_MARKER_NO_START | BD_MARKER_NO_END))
    gc.status = BD_GC_UNFINISHED;

  return gc;
}

static void
read_minor (BdGcLog *log, BdTrackIndex track, const Markers *minors)
{
  BdSlice nursery = get_details (minors, "nursery");
  BdGc minor = begin_at_marker (log, track, BD_GC_MINOR, minors, nursery);

  if (bd_slice_has_prefix (bd_json_path_get_text (nursery, "status"), "nursery "))
    minor.cause = BD_CAUSE_NOTHING_TO_DO;

  minor.heap_is_nursery = TRUE;
  minor.heap_before_bytes = bd_gc_read_bytes (nursery, "bytes_used");
  minor.heap_after_bytes = bd_gc_read_bytes (nursery, "bytes_tenured");
  bd_gc_log_add_slice (log, &minor, minor.range);
  bd_gc_log_add (log, &minor);
}

/* The file's own sums hold even when some slices have dropped out of the profiler's buffer. */
static void
read_stated_time (BdSlice timings, const char *key, gint64 limit_ns, gint64 *time_ns)
{
  gint64 stated_ns = bd_json_path_get_scaled (timings, key, MS_TO_NS_DECIMALS, -1);

  if (stated_ns >= 0)
    *time_ns = MIN (stated_ns, limit_ns);
}

static void
read_major (BdGcLog *log, BdTrackIndex track, const Markers *majors, Markers *slices)
{
  BdSlice timings = get_details (majors, "timings");
  BdGc major = begin_at_marker (log, track, BD_GC_MAJOR, majors, timings);
  const char *obstacle =
      bd_side_tables_read_text (&log->side, timings, "nonincremental_reason", "");

  if (bd_slice_is (bd_json_path_get_text (timings, "status"), "aborted"))
    major.status = BD_GC_ABORTED;
  if (!g_str_equal (obstacle, "None") && !g_str_equal (obstacle, "none"))
    major.nonincremental_reason = obstacle;

  for (; slices->marker != NULL && (slices->marker->start_ns < major.range.end_ns ||
                                    slices->marker->end_ns <= major.range.end_ns);
       advance (slices))
    bd_gc_log_add_slice (log, &major, get_range (slices));

  gint64 n_slices = bd_json_path_get_int (timings, "slices", major.n_slices);

  if (major.n_slices == 0 && n_slices <= 1 && major.status == BD_GC_COMPLETED)
    bd_gc_log_add_slice (log, &major, major.range);

  read_stated_time (timings, "total_time", major.range.end_ns - major.range.start_ns,
                    &major.pause_ns);
  read_stated_time (timings, "max_pause", major.pause_ns, &major.longest_slice_ns);
  major.is_nonincremental =
      *major.nonincremental_reason != '\0' || (n_slices == 1 && major.status == BD_GC_COMPLETED);
  major.heap_before_bytes = bd_gc_read_bytes (timings, "allocated_bytes");
  major.heap_after_bytes = bd_gc_read_bytes (timings, "post_heap_size");
  bd_gc_log_add (log, &major);
}

static gint64
get_cycle_number (const Markers *slices)
{
  return bd_json_path_get_int (get_details (slices, "timings"), "major_gc_number", -1);
}

static gboolean
is_before (const Markers *slices, gint64 time_ns)
{
  return slices->marker != NULL && slices->marker->start_ns < time_ns &&
         slices->marker->end_ns <= time_ns;
}

/* GCMajor is written when a cycle ends, so one that the recording cuts off leaves only slices. */
static void
read_lone_slices (BdGcLog *log, BdTrackIndex track, Markers *slices, gint64 until_ns)
{
  while (is_before (slices, until_ns))
    {
      BdSlice timings = get_details (slices, "timings");
      BdGc major = begin_at_marker (log, track, BD_GC_MAJOR, slices, timings);
      gint64 number = get_cycle_number (slices);

      /* Later slices tell why they ran, not why the cycle began. */
      if (bd_json_path_get_int (timings, "slice", 0) != 0)
        major.cause = BD_CAUSE_UNRECORDED_START;

      for (; is_before (slices, until_ns) && get_cycle_number (slices) == number; advance (slices))
        {
          major.range.end_ns = MAX (major.range.end_ns, slices->marker->end_ns);
          bd_gc_log_add_slice (log, &major, get_range (slices));
        }

      major.status = BD_GC_UNFINISHED;
      bd_gc_log_add (log, &major);
    }
}

void
bd_firefox_find_gcs (const BdProfile *profile, BdTrackIndex track, BdGcLog *log)
{
  Markers minors = find_markers (profile, track, "GCMinor");
  Markers majors = find_markers (profile, track, "GCMajor");
  Markers slices = find_markers (profile, track, "GCSlice");

  for (; minors.marker != NULL; advance (&minors))
    read_minor (log, track, &minors);

  for (; majors.marker != NULL; advance (&majors))
    {
      read_lone_slices (log, track, &slices, majors.marker->start_ns);
      read_major (log, track, &majors, &slices);
    }

  read_lone_slices (log, track, &slices, BD_TIME_NEVER);
}
