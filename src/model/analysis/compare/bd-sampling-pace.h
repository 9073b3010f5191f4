#pragma once

#include "analysis/compare/bd-side.h"

/* A count of samples measures work only while samples come at one pace. A profiler may be set to
 * another interval, and it falls behind on a busy machine whatever its setting.
 */

/* Returns two intervals that differ, in words such as "335 µs in A, 201 µs in B", or NULL. It looks
 * at the samples that the runs select, and then at the profilers' settings.
 */
char *bd_sides_describe_uneven_pace (const BdSide *before, const BdSide *after);

/* Where the sides count samples and their pace differs, makes them measure the samples' time. For
 * sides whose metric the user has not chosen.
 */
void bd_sides_even_out_pace (BdSide *before, BdSide *after);

/* Whether the run's metric is the number of its samples, or the time of those same samples. */
gboolean bd_run_counts_samples (const BdRun *self);
gboolean bd_run_times_samples (const BdRun *self);
