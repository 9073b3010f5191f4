#pragma once

#include "analysis/chart/bd-call-sequence.h"
#include "analysis/chart/bd-event-lanes.h"
#include "analysis/chart/bd-peak-index.h"
#include "analysis/chart/bd-time-mark.h"
#include "analysis/query/bd-search.h"

/* A chart is all that a query shows of a recording in time order, indexed for drawing at any zoom.
 * It does not depend on the query's threads, range or search. Immutable and reference-counted.
 */

typedef struct
{
  BdCallSequence *calls;
  BdBoxRows *call_rows;         /* a row for each depth */
  BdPeakIndex *allocation_rate; /* in bytes a second; may be NULL */
  guint32 usual_depth;          /* the rows below this many are all but empty */
  double busy_weight;           /* in the metric, without idle rows */
  gint64 busy_ns;               /* in calls */
} BdChartThread;

typedef struct
{
  BdProfile *profile;
  BdQuery *query;
  BdCallPathTable *paths;
  BdRowFilter *filter;
  BdChartThread *threads; /* for each track */
  BdTrackIndex *order;    /* all tracks, busiest first */
  BdPeakIndex **counters; /* for each counter */
  const GArray *marks;    /* from bd_time_marks_get() */
  const BdEventLanes *events;
} BdChart;

/* The calls and events of a chart that match a search. Immutable. */
typedef struct
{
  BdChart *chart;
  BdBoxRows **calls;  /* for each track */
  BdBoxRows **events; /* for each event lane; NULL for screenshots and states */
} BdChartMatches;

/* Takes time linear in the rows, calls, markers and counters. Fails when it is cancelled, or as
 * bd_call_path_table_new() does.
 */
BdChart *bd_chart_new (const BdProfile *profile,
                       const BdQuery *query,
                       GCancellable *cancellable,
                       GError **error);
BdChart *bd_chart_ref (const BdChart *self);
void bd_chart_unref (BdChart *self);

/* Whether the two queries would give the same chart. */
gboolean bd_chart_is_same (const BdQuery *query, const BdQuery *other);

/* The time that a chart covers: the profile's, and as long as its last sample holds. */
BdRange bd_chart_get_bounds (const BdProfile *profile);

/* Returns the longest call of @function that touches the range of @query in one of its threads, and
 * sets @track. Calls whose callers and function are @stack come first; @stack may be NULL. Returns
 * BD_NONE if there is no such call.
 */
BdCallIndex bd_chart_find_call (const BdChart *self,
                                const BdQuery *query,
                                BdFunctionIndex function,
                                const GArray *stack,
                                BdTrackIndex *track);

/* @text is as for bd_search_new(), and is also looked for in the names of events and in
 * the URLs of requests.
 */
BdChartMatches *bd_chart_matches_new (const BdChart *chart, const char *text, GError **error);
void bd_chart_matches_free (BdChartMatches *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdChart, bd_chart_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdChartMatches, bd_chart_matches_free)
