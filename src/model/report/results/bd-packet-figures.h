#pragma once

#include "io/json/bd-json-writer.h"
#include "profile/bd-packet-log.h"

/* What a capture says of a request, for the tables of requests and of a path's segments. */

/* Adds the figures of @exchange with the part of its time that is in @split, or null unless it is
 * matched.
 */
void bd_report_add_packets (BdJsonWriter *json,
                            const char *key,
                            const BdExchange *exchange,
                            const BdPacketSplit *split);
