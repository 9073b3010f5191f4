#pragma once

#include "base/bd-slice.h"
#include "profile/bd-tables.h"

/* The store for the payloads of a profile's markers and spans. */

#define BD_PAYLOAD_STORE_N_RECENT 4096

/* Pieces of JSON, one after another and each ended by a NUL. A payload's id is its offset. Zeroes
 * follow the last one, so that each can be read in place. A zeroed store is empty.
 */
typedef struct
{
  BdByteColumn bytes;

  /* By hash. This catches most repeats, at none of the cost of an index of all payloads. */
  struct
  {
    guint32 hash;
    BdPayloadId id;
  } recent[BD_PAYLOAD_STORE_N_RECENT];
} BdPayloadStore;

/* These three work as their namesakes in bd-builder.h do. */
BdPayloadId bd_payload_store_add (BdPayloadStore *self, BdAllocator *allocator, BdSlice json);
BdPayloadId bd_payload_store_join (BdPayloadStore *self,
                                   BdAllocator *allocator,
                                   BdPayloadId first,
                                   BdPayloadId second);
BdSlice bd_payload_store_get (const BdPayloadStore *self, BdPayloadId id);
