#pragma once

#include "formats/perf-data/bd-perf-chain.h"
#include "formats/perf-data/bd-perf-survey.h"

/* Turns chains of run-time addresses into stacks. Code in files, in the kernel and in JIT maps is
 * left for symbolication; jitdump and simpleperf's tables give names at once.
 *
 * A new chain mostly shares its outer callers with an earlier one, and these are found by their
 * fingerprint, with no look-ups for their frames.
 */
typedef struct BdPerfStacks BdPerfStacks;

/* @survey is sealed, and must outlive the result. */
BdPerfStacks *bd_perf_stacks_new (const BdPerfSurvey *survey);
void bd_perf_stacks_free (BdPerfStacks *self);

/* Returns @chain on top of @base, which may be BD_NONE. */
BdStackIndex
bd_perf_stacks_add (BdPerfStacks *self, BdEpoch epoch, BdStackIndex base, const BdPerfChain *chain);
