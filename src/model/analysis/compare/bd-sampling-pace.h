#pragma once

#include "analysis/compare/bd-side.h"

/* A count of samples measures work only while samples come at one pace. A profiler may be set to
 * another interval, and it falls behind on a busy machine whatever its setting.
 */

/* Returns a diagnostic with two intervals that differ, or NULL. It looks at the samples that the
 * runs select, and then at the profilers' settings.
 */
BdDiagnostic *bd_sides_describe_uneven_pace (const BdSide *before, const BdSide *after);

/* Tells whether the run's metric is the number of its samples. */
gboolean bd_run_counts_samples (const BdRun *self);
