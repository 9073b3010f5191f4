#pragma once

#include "formats/perf-data/bd-perf-chain.h"
#include "formats/perf-data/bd-perf-survey.h"
#include "symbols/bd-symbol-search.h"

/* Finds the callers in the registers and stack dumps of `--call-graph dwarf`, for x86-64 and
 * AArch64. A library's tables are read once for all processes, and each address's rule once.
 */
typedef struct BdPerfUnwinder BdPerfUnwinder;

/* The arguments must outlive the result. */
BdPerfUnwinder *bd_perf_unwinder_new (const BdPerfSurvey *survey, BdSymbolSearch *search);
void bd_perf_unwinder_free (BdPerfUnwinder *self);

/* Gives @chain the user's frames, as far as they can be found, unless it has callers there. */
void bd_perf_unwinder_complete (BdPerfUnwinder *self,
                                BdEpoch epoch,
                                const BdPerfAttr *attr,
                                const BdPerfFields *fields,
                                BdPerfChain *chain);

/* Tells how many stacks are incomplete, and why. */
void bd_perf_unwinder_add_warnings (const BdPerfUnwinder *self);
