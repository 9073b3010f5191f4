#pragma once

#include "edit/packets/bd-sought-requests.h"
#include "profile/bd-packet-log.h"

/* Finds the segment with which each request left. A browser records no local port, so the evidence
 * is the server's port, address and name, the request line of plain HTTP, the moment of sending,
 * and a response of the right size before the browser saw its first byte.
 *
 * Two requests are sent to one server at 100.00 and 100.30 ms, and the first one's recorded sending
 * lasts until 101. Connection A has a segment at 100.05, and B one at 100.34:
 *
 *   request 1 fits A at a distance of 0.05 ms, and B at 0.34 ms
 *   request 2 fits B at 0.04 ms; A's segment left before it was sent
 *
 * The nearest pairs are made first, and HTTP/1 gives a response to only one request. So 2 takes B,
 * and 1 takes A. Had no request taken B, it would fit 1 as well as A does, and 1 would stay
 * unmatched, with BD_CARRIER_SEVERAL.
 */

/* The server's segments from @first up to @end. On a shared connection others' are among them. */
typedef struct
{
  guint32 first;
  guint32 end;
  guint32 before_headers; /* the last that came before the browser saw the response */
  gint64 n_bytes;
} BdResponse;

typedef struct
{
  BdCarrier carrier;

  /* These are set if the request is matched. */
  const BdTcpConnection *connection;
  const BdTcpSegment *segment;
  BdResponse response;
} BdRequestMatch;

/* Returns a match for each of @sought's rows, for g_free(), or NULL on failure. They borrow from
 * @tracker.
 */
BdRequestMatch *bd_match_requests (const BdSoughtRequests *sought,
                                   const BdTcpTracker *tracker,
                                   BdAllocator *allocator);
