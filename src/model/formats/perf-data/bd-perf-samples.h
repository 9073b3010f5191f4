#pragma once

#include "formats/perf-data/bd-perf-survey.h"
#include "symbols/bd-symbol-search.h"

/* The passes over the records after the survey, which give samples and markers to a recording. */
typedef struct BdPerfSamples BdPerfSamples;

/* @survey, which is sealed, and @search must outlive the result. */
BdPerfSamples *bd_perf_samples_new (const BdPerfSurvey *survey, BdSymbolSearch *search);
void bd_perf_samples_free (BdPerfSamples *self);

/* BdPerfRecordFuncs. A deferred chain comes after its samples, so it needs an earlier pass. */
gboolean bd_perf_samples_add_deferred_chain (gpointer samples, const BdPerfRecord *record);
gboolean bd_perf_samples_add_record (gpointer samples, const BdPerfRecord *record);

/* Adds the metrics and warnings. Call it once. */
void bd_perf_samples_finish (BdPerfSamples *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPerfSamples, bd_perf_samples_free)
