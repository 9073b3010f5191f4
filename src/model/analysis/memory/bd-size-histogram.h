#pragma once

#include "analysis/memory/bd-allocations.h"
#include "analysis/query/bd-block-sizes.h"

/* Allocations by the size of their blocks. The first bin ends at 8 bytes, and each further one at
 * twice the end of the one before.
 */

#define BD_SIZE_HISTOGRAM_MAX_BINS 61

typedef struct
{
  BdSizeRange sizes;
  double count;
  double bytes;
} BdSizeBin;

typedef struct
{
  BdSizeBin bins[BD_SIZE_HISTOGRAM_MAX_BINS]; /* from the first that has a block to the last */
  guint32 n_bins;
  double count;
  double bytes;
  double largest_count; /* of one bin */
} BdSizeHistogram;

/* Answers @query in the metrics of @pair. It is empty if the sizes are not known. Free it with
 * g_free().
 */
BdSizeHistogram *bd_size_histogram_new (const BdProfile *profile,
                                        const BdQuery *query,
                                        BdMetricPair pair,
                                        GError **error);
