#pragma once

#include "profile/bd-packet-log.h"

/* The words for what a capture says of a request. They are translated, plain text. */

/* "Round trip". */
const char *bd_packet_part_get_label (BdPacketPart part);

/* "Shared", for a column. */
const char *bd_carrier_get_label (BdCarrier carrier);

/* A sentence on why @self has no split, or on what its split cannot tell apart. May be NULL. */
const char *bd_exchange_get_caveat (const BdExchange *self);

/* "82 ms were lost to one retransmission.", or NULL without a stall. Free it with g_free(). */
char *bd_packet_split_describe_loss (const BdPacketSplit *self);
