#pragma once

#include "analysis/backtrack/bd-critical-path.h"
#include "profile/bd-packet-log.h"

/* What a packet capture says of the network segments of a critical path. In all of these, @packets
 * is the profile's log, and may be NULL.
 */

/* Returns NULL unless @self waits for a request that the log has. */
const BdExchange *bd_segment_get_exchange (const BdSegment *self,
                                           const BdCausalGraph *graph,
                                           const BdPacketLog *packets);

/* What the parts leave of the segment lies outside the request, as its earlier redirects do. */
BdPacketSplit
bd_segment_split (const BdSegment *self, const BdCausalGraph *graph, const BdPacketLog *packets);

/* Appends sentences to an answer: the largest part of the time on the network, what losses cost,
 * and which requests the capture cannot settle.
 */
void bd_critical_path_describe_packets (const BdCriticalPath *self,
                                        const BdCausalGraph *graph,
                                        const BdPacketLog *packets,
                                        GString *answer);
