#pragma once

#include "profile/bd-profile.h"

/* Garbage collections, in the same terms for every engine. An importer that knows its engine's
 * events registers a BdCollectionHook; analysis/bd-collections.h does the rest.
 */

#define BD_COLLECTION_HOOK "collections"

/* For a number of bytes that the file does not give. */
#define BD_BYTES_UNKNOWN (-1.0)

typedef enum
{
  BD_COLLECTION_MINOR, /* of the young objects only */
  BD_COLLECTION_MAJOR,
} BdCollectionKind;

#define BD_N_COLLECTION_KINDS 2

typedef enum
{
  BD_COLLECTION_COMPLETED,
  BD_COLLECTION_ABORTED,
  BD_COLLECTION_UNFINISHED, /* the recording holds only a part of it */
} BdCollectionStatus;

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
  BD_CAUSE_OTHER_COLLECTION,
  BD_CAUSE_REQUESTED,
  BD_CAUSE_SCHEDULED,
  BD_CAUSE_PAGE_CHANGE,
  BD_CAUSE_SYSTEM_MEMORY,
  BD_CAUSE_TOOL,
  BD_CAUSE_SHUTDOWN,
  BD_CAUSE_HOUSEKEEPING,
  BD_CAUSE_NOTHING_TO_DO,
  BD_CAUSE_UNRECORDED_START, /* the reason tells only how the cycle ended */
} BdCollectionCause;

/* One cycle of a collector on one thread. */
typedef struct
{
  BdTrackIndex track;
  BdCollectionKind kind;
  BdCollectionStatus status;
  BdCollectionCause cause;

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

  /* The analysis fills in the rest. */
  gint64 own_pause_ns;        /* less what lies in another's slice, so that these add up */
  BdRange window;             /* in which the memory that it collects was allocated */
  double window_bytes;        /* may be BD_BYTES_UNKNOWN */
  gboolean window_has_stacks; /* or else the bytes come from the heap's sizes */
} BdCollection;

static inline gboolean
bd_collection_is_triggered (const BdCollection *self)
{
  return self->cause >= BD_CAUSE_NURSERY_FULL && self->cause <= BD_CAUSE_LAST_RESORT;
}

typedef struct
{
  BdAllocator allocator;
  BD_COLUMN (BdCollection) collections;
  BD_COLUMN (BdRange) slices;
  GStringChunk *words;
} BdCollectionLog;

typedef struct
{
  /* Adds the collections of @track to @log, in any order. */
  void (*read_track) (const BdProfile *profile, BdTrackIndex track, BdCollectionLog *log);

  /* Major cycles have a budget of their own, which a minor collection does not reset. */
  gboolean major_windows_span_minors;

  /* What the heap grew by between two collections is what was allocated. */
  gboolean heap_growth_is_allocation;
} BdCollectionHook;

/* A row of an engine's table of reasons. */
typedef struct
{
  const char *word;
  BdCollectionCause cause;
} BdCollectionReason;

void bd_collection_log_clear (BdCollectionLog *self);

/* Returns the text at @path in @payload, or the empty string. It lives as long as the log. */
const char *bd_collection_log_read_word (BdCollectionLog *self, BdSlice payload, const char *path);

/* Returns the size at @path in @payload, or BD_BYTES_UNKNOWN. */
double bd_collection_read_bytes (BdSlice payload, const char *path);

/* @reasons ends with an empty row. */
BdCollectionCause bd_collection_find_cause (const BdCollectionReason *reasons, const char *word);

/* Returns a completed collection of which nothing else is known yet. Its slices are those that
 * are added from now until it is itself.
 */
BdCollection bd_collection_log_begin (BdCollectionLog *self,
                                      BdTrackIndex track,
                                      BdCollectionKind kind,
                                      BdRange range);
void bd_collection_log_add_slice (BdCollectionLog *self, BdCollection *collection, BdRange slice);

/* Early slices must come before the others. */
void
bd_collection_log_add_early_slice (BdCollectionLog *self, BdCollection *collection, BdRange slice);
void bd_collection_log_add (BdCollectionLog *self, const BdCollection *collection);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdCollectionLog, bd_collection_log_clear)
