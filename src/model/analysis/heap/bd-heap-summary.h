#pragma once

#include <gio/gio.h>

#include "analysis/query/bd-query.h"
#include "profile/bd-heap-graph.h"

/* The objects of a heap snapshot in groups, such as classes, alone or against earlier snapshots. */

#define BD_HEAP_MAX_BASES 2

typedef enum
{
  BD_HEAP_CLASSES,
  BD_HEAP_DETACHED,   /* only the classes of detached DOM */
  BD_HEAP_DUPLICATES, /* a group is the copies of one string. It takes no bases */
} BdHeapListing;

/* Of some objects. What one of them retains is counted once, even if another retains that one. */
typedef struct
{
  guint32 count;
  gint64 self_bytes;
  gint64 retained_bytes;
} BdHeapTally;

/* Objects without a size are in no group. Groups may retain the same memory, as a list and its
 * items do, so their retained sizes do not add up.
 */
typedef struct
{
  const char *name;
  const char *file; /* namesakes whose constructors differ are two classes */
  guint32 line;
  BdObjectKind kind;
  BdObjectIndex nearest; /* to a root; BD_NONE for a class that only a base has */
  BdHeapTally all;

  gint64 wasted_bytes;   /* by all copies of a string but one */
  gboolean is_uncertain; /* only the starts and the sizes of the copies are known to be equal */

  /* With one base, objects were added to it or removed from it. With two, both kinds appeared
   * between those two: the added are still there, and the removed are gone again.
   */
  BdHeapTally before; /* in the first base */
  gboolean has_ids;   /* without them, these two are unknown */
  BdHeapTally added;
  BdHeapTally removed; /* without a retained size */
} BdHeapGroup;

typedef struct
{
  BdProfile *profile;
  BdQuery
      *query; /* only its threads count, which are the snapshots that were joined; may be NULL */
  BdHeapListing listing;

  /* Earlier snapshots, oldest first. Three of one process may come in any order. */
  BdProfile *bases[BD_HEAP_MAX_BASES];
  guint n_bases;
} BdHeapRequest;

/* Immutable and reference-counted. It keeps its profiles alive. */
typedef struct
{
  BdHeapRequest request; /* with the snapshots in order, and without the query */
  const BdHeapGraph *graph;
  gboolean is_same_process; /* as all bases, of which there is at least one */

  guint32 n_objects; /* those without a size too */
  gint64 total_bytes;
  gint64 before_bytes;
  BdHeapTally detached;
  guint32 n_spare_copies; /* of strings that are certainly duplicated */
  gint64 wasted_bytes;

  /* The largest first: by what they retain, have gained or waste. */
  BD_COLUMN (BdHeapGroup) groups;

  /* For each object, the group that it is a member of, or BD_NONE. Where ids tell what was added,
   * only that is a member.
   */
  guint32 *members;
} BdHeapSummary;

/* Returns a copy that holds references, for a job. */
BdHeapRequest *bd_heap_request_copy (const BdHeapRequest *self);
void bd_heap_request_free (BdHeapRequest *self);

/* Takes time linear in the objects. A profile that is no snapshot is a BD_ERROR_BAD_QUERY, and so
 * are three snapshots that are not of one process.
 */
BdHeapSummary *
bd_heap_summary_new (const BdHeapRequest *request, GCancellable *cancellable, GError **error);
BdHeapSummary *bd_heap_summary_ref (const BdHeapSummary *self);
void bd_heap_summary_unref (BdHeapSummary *self);

/* Whether anything was added, removed or resized since the bases. */
gboolean bd_heap_group_has_changed (const BdHeapGroup *self, const BdHeapSummary *summary);

/* Adds each object to `tallies[groups[object]]`, unless its group is BD_NONE. */
void bd_heap_tally (const BdHeapGraph *graph,
                    const guint32 *groups,
                    BdHeapTally *tallies,
                    guint32 n_tallies,
                    BdAllocator *allocator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdHeapSummary, bd_heap_summary_unref)
