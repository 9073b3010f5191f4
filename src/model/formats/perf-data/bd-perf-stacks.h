#pragma once

#include "formats/perf-data/bd-perf-chain.h"
#include "formats/perf-data/bd-perf-frames.h"

/* Turns chains into stacks. A new chain mostly shares its outer callers with an earlier one, and
 * these are found by their fingerprint, with no look-ups for their frames.
 */
typedef struct BdPerfStacks BdPerfStacks;

/* @builder and @frames must outlive the result. */
BdPerfStacks *bd_perf_stacks_new (BdBuilder *builder, BdPerfFrames *frames);
void bd_perf_stacks_free (BdPerfStacks *self);

/* Returns @chain on top of @base, which may be BD_NONE. */
BdStackIndex
bd_perf_stacks_add (BdPerfStacks *self, BdEpoch epoch, BdStackIndex base, const BdPerfChain *chain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPerfStacks, bd_perf_stacks_free)
