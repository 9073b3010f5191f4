#pragma once

#include "profile/bd-tables.h"

/* Rows of one track under construction: samples, or allocations. They become one series for each
 * metric that measures them.
 *
 * Append to the columns directly, in any order of time. When the builder finishes, each column
 * must be empty or as long as @stacks. Until then @stacks may hold the file's own indexes, to be
 * rewritten once the table that they refer to has been read.
 */
typedef struct
{
  BdIndexColumn stacks;
  BdTimeColumn times_ns;
  BdTimeColumn durations_ns; /* only for rows that do not overlap */
  BdByteColumn idle;         /* 1 where the file says so apart from the category */
  BdIndexColumn classes;
  BdTimeColumn freed_ns;

  /* private */
  gboolean are_samples;
  GPtrArray *measures;
} BdRows;

/* Each row weighs the same in @metric. */
void bd_rows_measure_uniformly (BdRows *self, BdMetricIndex metric, double weight);

/* Returns the column for the rows' weights in @metric. It lives as long as the builder. */
BdWeightColumn *bd_rows_measure (BdRows *self, BdMetricIndex metric);

/* Each row weighs the time to the next one, once they are sorted; the last weighs @last_ns. */
void bd_rows_measure_gaps (BdRows *self, BdMetricIndex metric, gint64 last_ns);

/* Each row weighs its duration. */
void bd_rows_measure_durations (BdRows *self, BdMetricIndex metric);
