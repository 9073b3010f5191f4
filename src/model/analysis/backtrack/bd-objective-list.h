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
} BdOccurrence;

/* The objectives of one name. The figures are of those whose origin is known, and -1 with none. */
typedef struct
{
  BdCausalName name;
  BdObjectiveKind kind;
  const BdOccurrence *occurrences; /* by time */
  guint32 n_occurrences;
  guint32 n_known;
  guint32 worst; /* in @occurrences; 0 if no origin is known */
  gint64 median_ns;
  gint64 p95_ns;
  gint64 worst_ns;
} BdObjectiveGroup;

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
