#pragma once

#include "profile/bd-side-tables.h"

/* The side tables of garbage collections and their slices, in the same terms for every engine. An
 * importer that knows its engine's events gives a BdGcFinder, and analysis/memory/bd-gc-list.h
 * works out the rest.
 */

/* For a number of bytes that the file does not give. */
#define BD_BYTES_UNKNOWN (-1.0)

typedef enum
{
  BD_GC_MINOR, /* of the young objects only */
  BD_GC_MAJOR,
} BdGcKind;

#define BD_N_GC_KINDS 2

typedef enum
{
  BD_GC_COMPLETED,
  BD_GC_ABORTED,
  BD_GC_UNFINISHED, /* the recording holds only a part of it */
} BdGcStatus;

/* What an engine's word for the reason means. */
typedef enum
{
  BD_CAUSE_UNKNOWN,

  /* Allocation pressure. */
  BD_CAUSE_NURSERY_FULL,
  BD_CAUSE_HEAP_LIMIT,
  BD_CAUSE_EXTERNAL_MEMORY,
  BD_CAUSE_LAST_RESORT,

  BD_CAUSE_WRITE_BARRIER,
  BD_CAUSE_OTHER_GC,
  BD_CAUSE_REQUESTED,
  BD_CAUSE_SCHEDULED,
  BD_CAUSE_PAGE_CHANGE,
  BD_CAUSE_SYSTEM_MEMORY,
  BD_CAUSE_TOOL,
  BD_CAUSE_SHUTDOWN,
  BD_CAUSE_HOUSEKEEPING,
  BD_CAUSE_NOTHING_TO_DO,
  BD_CAUSE_UNRECORDED_START, /* the reason tells only how the cycle ended */
} BdGcCause;

/* One cycle of a collector on one thread. */
typedef struct
{
  BdTrackIndex track;
  BdGcKind kind;
  BdGcStatus status;
  BdGcCause cause;

  /* The file's own words. Each may be empty, and none is NULL. */
  const char *reason;
  const char *start_reason;          /* where @reason tells only how the cycle ended */
  const char *nonincremental_reason; /* why it could not be spread over slices */

  BdRange range;   /* holds the script that ran between its slices too */
  gint64 pause_ns; /* for which the thread was stopped */
  gint64 longest_slice_ns;
  gboolean is_nonincremental; /* a major cycle that did all, or all the rest, in one go */

  /* Its slices: first the @n_early_slices steps of marking that lead up to @range and are no part
   * of @pause_ns, then those within @range. They are in order of time.
   */
  guint32 first_slice;
  guint32 n_slices;
  guint32 n_early_slices;
  gint64 early_ns;

  double heap_before_bytes; /* both may be BD_BYTES_UNKNOWN */
  double heap_after_bytes;
  gboolean heap_is_nursery; /* the two are the nursery's contents, and what survived of them */

  gboolean window_spans_minors;  /* a major cycle has a budget that no minor GC resets */
  gboolean is_concurrent;        /* it leaves what is allocated while it runs to later GCs */
  gboolean growth_is_allocation; /* the heap grew by what was allocated since the GC before */
  gboolean heap_is_shared; /* by the threads of the process, whose GCs must all be on one track */

  /* The analysis fills in the rest. */
  gint64 own_pause_ns;             /* less what lies in another's slice, so that these add up */
  BdRange window;                  /* in which the memory that it collects was allocated */
  double window_bytes;             /* may be BD_BYTES_UNKNOWN */
  gboolean window_has_stacks;      /* or else the bytes come from the heap's sizes */
  BdStackIndex caller;             /* the stack that BD_METRIC_GC_PAUSE gives it, or BD_NONE */
  const BdTrackIndex *heap_tracks; /* those that allocate from its heap */
  guint32 n_heap_tracks;
} BdGc;

static inline gboolean
bd_gc_cause_is_allocation (BdGcCause cause)
{
  return cause >= BD_CAUSE_NURSERY_FULL && cause <= BD_CAUSE_LAST_RESORT;
}

static inline gboolean
bd_gc_is_triggered (const BdGc *self)
{
  return bd_gc_cause_is_allocation (self->cause);
}

typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdGc) gcs; /* by track */
  BD_COLUMN (BdRange) slices;
} BdGcLog;

extern const BdSideTablesType bd_gc_log_type;

/* Adds the GCs of @track to @log, in any order. */
typedef void (*BdGcFinder) (const BdProfile *profile, BdTrackIndex track, BdGcLog *log);

static inline void
bd_builder_set_gc_finder (BdBuilder *builder, BdGcFinder finder)
{
  bd_builder_set_finder (builder, &bd_gc_log_type, G_CALLBACK (finder));
}

/* A row of an engine's table of reasons. */
typedef struct
{
  const char *word;
  BdGcCause cause;
} BdGcReason;

/* Returns the size at @path in @payload, or BD_BYTES_UNKNOWN. */
double bd_gc_read_bytes (BdSlice payload, const char *path);

/* @reasons ends with an empty row. */
BdGcCause bd_gc_find_cause (const BdGcReason *reasons, const char *word);

/* Returns a completed GC of which nothing else is known yet. Its slices are those that
 * are added from now until it is itself.
 */
BdGc bd_gc_log_begin (BdGcLog *self, BdTrackIndex track, BdGcKind kind, BdRange range);
void bd_gc_log_add_slice (BdGcLog *self, BdGc *gc, BdRange slice);

/* Early slices must come before the others. */
void bd_gc_log_add_early_slice (BdGcLog *self, BdGc *gc, BdRange slice);
void bd_gc_log_add (BdGcLog *self, const BdGc *gc);
