#pragma once

#include "formats/perf-data/bd-perf-survey.h"
#include "symbols/bd-symbol-search.h"

/* The passes over the records after the survey, which give the builder its samples, markers,
 * metrics and warnings. @survey is sealed. Failures go to @input.
 */
void bd_perf_samples_read (const BdPerfSurvey *survey, BdInput *input, BdSymbolSearch *search);
