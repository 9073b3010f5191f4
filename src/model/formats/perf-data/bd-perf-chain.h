#pragma once

#include "formats/perf-data/bd-perf-fields.h"

/* The call chain of one sample, from whichever of its fields hold one. */

/* A record has at most 64 KiB, so no chain is longer. */
#define BD_PERF_CHAIN_MAX_DEPTH (G_MAXUINT16 / 8 + 2)

/* A sample's addresses, leaf first and ready for look-up: return addresses have 1 subtracted. */
typedef struct
{
  guint32 n_addresses;
  guint32 n_kernel; /* how many of the first lie in the kernel */
  gboolean is_deferred;
  guint64 cookie; /* of the later record that has the user's part of a deferred chain */
  guint64 addresses[BD_PERF_CHAIN_MAX_DEPTH];
} BdPerfChain;

/* Gathers the chain from the sample's address, call chain and branch call stack. With
 * @is_adjusted, the recorder has already moved return addresses into their calls.
 */
void bd_perf_chain_read (BdPerfChain *self,

                         const BdPerfFields *fields,
                         gboolean is_adjusted);
