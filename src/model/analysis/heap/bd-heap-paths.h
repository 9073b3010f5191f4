#pragma once

#include "analysis/heap/bd-heap-summary.h"

/* Why objects are alive: the shortest paths that lead to them, with like paths taken together.
 *
 * Two paths are alike if they differ only in an index, in the key of an object that serves as a
 * dictionary, or in how often a stretch of them repeats. So these four are two answers:
 *
 *   app.cache[0]   app.cache[7]                        app.cache[*]
 *   app.undo.previous   app.undo.previous.previous     app.undo(.previous)+
 */

#define BD_HEAP_MAX_PATHS 100

typedef struct
{
  BdReferenceIndex reference; /* of one of the paths */
  gboolean label_varies;
  gboolean target_varies;
  gboolean class_varies; /* which happens only within detached DOM */
  guint period;          /* the stretch of this many steps that ends here repeats; 0 if none does */
  gboolean after_gap;    /* the middle of a very long path is left out before this step */
} BdHeapStep;

typedef enum
{
  BD_PATH_SHORTEST,
  BD_PATH_OTHER, /* a shortest path to another holder of the object, and then its reference */
  BD_PATH_WEAK,  /* the same for a reference that does not keep the object alive */
} BdHeapPathKind;

/* One without steps stands for objects that no path reaches. */
typedef struct
{
  BdHeapPathKind kind;
  BdHeapTally tally;     /* of the objects at its end, or for the other kinds of the holders */
  BdObjectIndex nearest; /* of those objects */
  guint32 first_step;
  guint32 n_steps;
} BdHeapPath;

/* It keeps its summary alive. */
typedef struct
{
  BdHeapSummary *summary;
  BdObjectIndex object;         /* BD_NONE if they are of groups */
  BD_COLUMN (BdHeapPath) paths; /* the largest first, and at most BD_HEAP_MAX_PATHS of a kind */
  BD_COLUMN (BdHeapStep) steps;
  guint32 n_paths_left_out;
} BdHeapPaths;

/* For the members of @groups. */
BdHeapPaths *bd_heap_paths_new_for_groups (const BdHeapSummary *summary,
                                           const guint32 *groups,
                                           guint32 n_groups,
                                           GError **error);

/* Gives the shortest path and then the other holders. Holders that the object itself retains, such
 * as a child that knows its parent, are no reason for it to live and are left out.
 */
BdHeapPaths *
bd_heap_paths_new_for_object (const BdHeapSummary *summary, BdObjectIndex object, GError **error);
void bd_heap_paths_free (BdHeapPaths *self);

/* Appends every step of the shortest path to @object, from the root on. */
void bd_heap_trace_path (const BdHeapGraph *graph,
                         BdObjectIndex object,
                         BdIndexColumn *steps,
                         BdAllocator *allocator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdHeapPaths, bd_heap_paths_free)
