#pragma once

#include "analysis/chart/bd-box-rows.h"
#include "profile/bd-packet-log.h"

/* The boxes of the chart's lane of packets: each is one piece of a request's time. */
typedef struct
{
  BdRange range;
  const BdRequest *request;
  BdPacketPart part;
  guint32 row; /* all pieces of a request share one */
} BdPacketBox;

typedef BD_COLUMN (BdPacketBox) BdPacketBoxColumn;

/* Fills @boxes with the pieces of the requests that a Network lane has in @requests, in rows like
 * theirs. Returns their index, or NULL if there are none or @allocator fails.
 */
BdBoxRows *bd_packet_boxes_list (BdAllocator *allocator,
                                 const BdPacketLog *packets,
                                 const BdBoxRows *requests,
                                 BdPacketBoxColumn *boxes);
