#pragma once

#include "edit/packets/bd-request-matcher.h"

/* Splits the time of a matched request into pieces. A request is made at 0 ms, on an open
 * connection with a round trip of 20 ms, and the page hears of its end at 130:
 *
 *     0 to   4  browser     until the request's segment leaves
 *     4 to  24  round trip
 *    24 to  60  server      until the response's first segment comes
 *    60 to  85  transfer    until the last new segment; one before it is missing
 *    85 to 120  stall       until the missing one comes
 *   120 to 130  browser
 */

/* Sets the figures of @exchange, and appends its pieces to @log. @rtt_ns is the round trip to the
 * request's server, or -1 if that is unknown. The server's wait then includes it.
 */
void bd_exchange_split (BdExchange *exchange,
                        BdPacketLog *log,
                        const BdSought *sought,
                        const BdRequestMatch *match,
                        gint64 rtt_ns);
