#pragma once

#include "analysis/chart/bd-packet-boxes.h"
#include "profile/bd-request-log.h"
#include "profile/bd-web-event-log.h"

/* The event lanes are those lanes of the chart that no query changes. The named ones show what
 * happened to a web page, on whichever of its threads. The others hold each thread's states and its
 * remaining markers. A lane with nothing in it does not exist. Immutable.
 */

/* In the order in which they are listed. */
typedef enum
{
  BD_EVENT_LANE_SCREENSHOTS,  /* its boxes are BdWebEvents, each of which lasts until the next */
  BD_EVENT_LANE_INTERACTIONS, /* BdWebEvents, as for the other named ones */
  BD_EVENT_LANE_TIMINGS,
  BD_EVENT_LANE_NETWORK, /* BdRequests */
  BD_EVENT_LANE_PACKETS, /* BdPacketBoxes */
  BD_EVENT_LANE_FRAMES,
  BD_EVENT_LANE_LAYOUT_SHIFTS,

  /* These are of one thread, and their boxes are its BdMarkers. */
  BD_EVENT_LANE_STATES,
  BD_EVENT_LANE_MARKERS,
} BdEventLaneKind;

/* A thread's markers get a lane for each of their categories, the largest first. The last of this
 * many takes all that are left.
 */
#define BD_MAX_MARKER_LANES 12

typedef struct
{
  BdEventLaneKind kind;
  BdBoxRows *rows;
  BdTrackIndex track;       /* BD_NONE for a named lane */
  BdCategoryIndex category; /* of its markers; BD_NONE if it is their only lane, or has several */
} BdEventLane;

typedef struct
{
  BD_COLUMN (BdEventLane) lanes; /* the named ones, and then track by track */
  BD_COLUMN (BdWebEvent) screenshots;
  BdPacketBoxColumn packets;
} BdEventLanes;

/* Borrowed from @profile. The first call takes time linear in the markers, and may have to fill
 * side tables, so make it in a worker. Fails only when memory runs out.
 */
const BdEventLanes *bd_event_lanes_get (const BdProfile *profile, GError **error);

/* Each returns NULL if the boxes of the lane are something else. */
const BdWebEvent *bd_event_lane_get_web_event (const BdEventLane *self, guint32 item);
const BdRequest *bd_event_lane_get_request (const BdEventLane *self, guint32 item);

/* The marker that tells most about @item. */
BdMarkerRef bd_event_lane_get_marker (const BdEventLane *self, guint32 item);
