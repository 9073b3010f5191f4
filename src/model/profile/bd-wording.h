#pragma once

#include "profile/bd-profile.h"

/* The words for a profile's parts. They are plain text, never markup. Free each with g_free(). */

/* The thread's name, or "Thread 12". */
char *bd_wording_track (const BdProfile *profile, BdTrackIndex track);

/* The process's name, or "Process 12". */
char *bd_wording_process (const BdProfile *profile, BdTrackIndex track);

/* The kernel names threads after their program, so a server's are all alike. In a recording of the
 * scheduler this tells them apart by id: "postgres (4711)", or "worker (4711/4720)" with the
 * process.
 */
char *bd_wording_track_distinctly (const BdProfile *profile, BdTrackIndex track);

/* "Samples", "CPU time", or the file's own name for the metric. */
char *bd_wording_metric (const BdProfile *profile, BdMetricIndex metric);

/* The last part of a path, from any system, or of a URL without its query. */
char *bd_wording_short_name (const char *location);

/* Where a function is from, in short: "app.js:12" or "libc.so.6". For a span that has a subject, it
 * is that. May be empty. */
char *bd_wording_origin (const BdProfile *profile, BdFunctionIndex function);

/* "1,204 samples", "738 ms": a value of @metric that says what it counts. */
char *bd_wording_amount (const BdProfile *profile, BdMetricIndex metric, double value);

/* Sentences that say what the shares of a signed metric are taken of. */
char *bd_label_share_base (const BdProfile *profile, BdMetricIndex metric, double base);

/* "738 ms in 1,204 samples", or only @amount if @n_samples is 0. */
char *bd_label_with_samples (const char *amount, double n_samples);
