#pragma once

#include "analysis/chart/bd-chart.h"
#include "paint/lanes/bd-event-looks.h"

/* The chart lanes are those of the Chart view: the named lanes of a web page, and each thread's
 * calls, with its markers and counters under them. It keeps what is pinned, hidden and collapsed
 * from one chart of a profile to the next, and its lanes never move in memory.
 *
 * Pinned threads come first, then the named lanes and the threads of the query, and then the other
 * threads, which start collapsed.
 */
typedef struct BdChartLanes BdChartLanes;

typedef enum
{
  BD_CHART_LANE_CALLS,   /* items are the thread's calls */
  BD_CHART_LANE_EVENTS,  /* items are those of a BdEventLane */
  BD_CHART_LANE_COUNTER, /* items are points */
} BdChartLaneType;

typedef struct
{
  union
  {
    BdLane lane;
    BdEventLook look; /* of an event lane */
  };
  BdChartLaneType type;
  BdTrackIndex track; /* BD_NONE for a named lane, or a counter of no thread */
  BdChartLanes *owner;
} BdChartLane;

BdChartLanes *bd_chart_lanes_new (const BdChart *chart);
void bd_chart_lanes_free (BdChartLanes *self);

/* @chart has the tracks, events and counters of the first one. This drops the matches. */
void bd_chart_lanes_set_chart (BdChartLanes *self, const BdChart *chart);
const BdChart *bd_chart_lanes_get_chart (const BdChartLanes *self);

/* Writes the lanes' titles again, in the language that this thread has now. */
void bd_chart_lanes_reword (BdChartLanes *self);

/* Takes @matches, which are of the current chart. NULL dims nothing. */
void bd_chart_lanes_take_matches (BdChartLanes *self, BdChartMatches *matches);

void bd_chart_lanes_set_color_by (BdChartLanes *self, BdColorBy color_by);

/* Opens the threads that join the query, and collapses those that leave it. */
void bd_chart_lanes_follow_query (BdChartLanes *self, const BdQuery *query);

/* Keeps the pinned threads, and the lanes whose name, process or ids hold each word of @text. */
void bd_chart_lanes_set_filter (BdChartLanes *self, const char *text);

void bd_chart_lanes_set_pinned (BdChartLanes *self, BdTrackIndex track, gboolean pinned);
void bd_chart_lanes_set_hidden (BdChartLanes *self, BdTrackIndex track, gboolean hidden);
guint bd_chart_lanes_count_hidden (const BdChartLanes *self);

/* The lane of a thread's calls, whether it is listed or not. */
BdLane *bd_chart_lanes_get_thread (BdChartLanes *self, BdTrackIndex track);

/* Returns the lanes to show, in order. Call it again after any change. */
GPtrArray *bd_chart_lanes_list (BdChartLanes *self);

/* For a lane from the above. */
static inline const BdChartLane *
bd_chart_lane_from_lane (const BdLane *lane)
{
  return (const BdChartLane *) lane;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdChartLanes, bd_chart_lanes_free)
