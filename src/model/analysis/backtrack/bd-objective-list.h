#pragma once

#include "analysis/backtrack/bd-critical-path.h"
#include "analysis/query/bd-query.h"

/* The objectives that a user can walk back from, such as marks, paints and interactions, grouped
 * by name.
 */

/* One time that an objective was reached. */
typedef struct
{
  guint32 objective; /* in the graph */
  guint32 origin;    /* or BD_NONE */
  gint64 latency_ns; /* since the origin; -1 if that is unknown */
  gint64 length_ns;  /* its own, as of a measure or a long task; -1 if it has none */
} BdOccurrence;

/* The objectives of one name. The figures are of their own lengths, if any of them has one. Else
 * they are of the latencies that are known, and -1 with none.
 */
typedef struct
{
  BdCausalName name;
  BdObjectiveKind kind;
  const BdOccurrence *occurrences; /* by time */
  guint32 n_occurrences;
  guint32 n_known; /* of origins */
  gboolean has_lengths;
  guint32 worst; /* in @occurrences; 0 if none has a figure */
  gint64 median_ns;
  gint64 p95_ns;
  gint64 worst_ns;
} BdObjectiveGroup;

/* Returns what @occurrence adds to the figures of its group, or -1. */
static inline gint64
bd_objective_group_get_time (const BdObjectiveGroup *self, guint32 occurrence)
{
  return self->has_lengths ? self->occurrences[occurrence].length_ns
                           : self->occurrences[occurrence].latency_ns;
}

/* All objectives of a graph, with their latencies. */
typedef struct
{
  BD_COLUMN (BdObjectiveGroup) groups; /* by kind, then by first occurrence */
  BdOccurrence *occurrences;
} BdObjectiveList;

/* Lists those on the threads and in the range of @query, or all if that is NULL. */
BdObjectiveList *bd_objective_list_new (const BdCausalGraph *graph,
                                        BdWalker *walker,
                                        const BdQuery *query,
                                        GError **error);
void bd_objective_list_free (BdObjectiveList *self);

/* Fails with BD_ERROR_BAD_QUERY, whose message lists the nearest names. */
const BdObjectiveGroup *bd_objective_list_find (const BdObjectiveList *self,
                                                const BdCausalGraph *graph,
                                                const char *name,
                                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdObjectiveList, bd_objective_list_free)
