#pragma once

#include <glib.h>

/* The gaps between the samples of a thread, which tell its sampler's pace where a file does not. */

/* A sampler that is late by up to this factor has not missed anything. */
#define BD_MAX_SAMPLE_LATENESS 2.5

/* The quartiles of the gaps. All are 0 if no two samples are apart. */
typedef struct
{
  gint64 low_ns;
  gint64 median_ns;
  gint64 high_ns;
} BdSampleGaps;

/* Looks at a few hundred gaps that are spread evenly over the rows, so it takes constant time. The
 * rows are mostly in order of time. @times points to the first row's time, and rows are @stride
 * bytes apart.
 */
BdSampleGaps bd_sample_gaps_probe (const gint64 *times, gsize stride, guint32 n_rows);

/* Returns how long a sample lasts if the next one comes @gap_ns later. That is the gap, unless the
 * gap is more than @lateness times the usual one: then the thread slept or was not sampled.
 */
static inline gint64
bd_sample_get_length_ns (gint64 gap_ns, gint64 usual_ns, double lateness)
{
  return (double) gap_ns <= lateness * (double) usual_ns ? gap_ns : usual_ns;
}
