#pragma once

#include "import/perfdata/bd-perf-chain.h"
#include "import/perfdata/bd-perf-frames.h"

/* Turns chains into stacks. Most of a recording is chains whose callers were seen before, so these
 * are found by a fingerprint, with one look-up for the chain in place of two for each frame.
 */
typedef struct BdPerfStacks BdPerfStacks;

/* @builder and @frames must outlive the result. */
BdPerfStacks *bd_perf_stacks_new (BdBuilder *builder, BdPerfFrames *frames);
void bd_perf_stacks_free (BdPerfStacks *self);

/* Returns @chain on top of @base, which may be BD_NONE. */
BdStackIndex bd_perf_stacks_add (BdPerfStacks *self,
                                 BdPerfEpoch epoch,
                                 BdStackIndex base,
                                 const BdPerfChain *chain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPerfStacks, bd_perf_stacks_free)
