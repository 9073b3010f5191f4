#pragma once

#include "formats/common/bd-stack-cache.h"
#include "formats/etl/bd-etl-code.h"

/* The stacks of a trace. What lay at an address is known only at the end of the file, so stacks are
 * first kept as chains of addresses, in a prefix tree, and become the profile's stacks afterwards.
 *
 * Set the builder and the code of a zeroed struct.
 */

/* A node of that tree, or BD_NONE. */
typedef guint32 BdEtlChain;

/* Windows walks the kernel's part of a stack and the user's part separately. */
typedef struct
{
  BdEtlChain kernel;
  BdEtlChain user;
} BdEtlHalves;

#define BD_ETL_NO_HALVES ((BdEtlHalves){ BD_NONE, BD_NONE })

typedef struct BdEtlResolution BdEtlResolution;

typedef struct
{
  BdBuilder *builder;
  BdEtlCode *code;

  /* private */
  BD_COLUMN (guint64) addresses;
  BdIndexColumn parents;
  BdStackCache known;
  BdEtlResolution *resolutions;
  BdIndexColumn path;
} BdEtlStacks;

/* @addresses are pointers, from the leaf to the root. */
BdEtlHalves bd_etl_stacks_add (BdEtlStacks *self,
                               BdSlice addresses,
                               guint pointer_bytes,
                               const BdEtlHeader *header);

/* Call it once, after the last chain is added and before the first is resolved. */
void bd_etl_stacks_seal (BdEtlStacks *self);

/* Returns the kernel's half on top of the user's, or BD_NONE if both are empty. It is quickest when
 * asked in order of time.
 */
BdStackIndex
bd_etl_stacks_resolve (BdEtlStacks *self, BdEtlHalves halves, BdEtlProcess process, gint64 time_ns);

void bd_etl_stacks_clear (BdEtlStacks *self);
