#pragma once

#include "analysis/query/bd-query.h"

/* The sizes of single allocations, and the transform that keeps only some of them.
 *
 * A recording that follows each block to its free never puts blocks of two sizes in one row, so a
 * row's size is its bytes over its count. Other recordings add up all that a stack allocated.
 */

/* Includes both of its ends. */
typedef struct
{
  guint64 min_bytes;
  guint64 max_bytes;
} BdSizeRange;

static inline gboolean
bd_size_range_equal (BdSizeRange self, BdSizeRange other)
{
  return self.min_bytes == other.min_bytes && self.max_bytes == other.max_bytes;
}

/* The two series that weigh the same blocks. */
typedef struct
{
  const BdSeries *bytes; /* both are NULL if the sizes are not known */
  const BdSeries *counts;
} BdBlockSizes;

/* For the rows that @track has in @metric. */
BdBlockSizes
bd_block_sizes_find (const BdProfile *profile, BdTrackIndex track, BdMetricIndex metric);

/* Fails with BD_ERROR_BAD_QUERY unless some track has sizes in @metric. */
gboolean bd_block_sizes_require (const BdProfile *profile, BdMetricIndex metric, GError **error);

guint64 bd_block_sizes_get (BdBlockSizes self, guint32 row);

/* Reads "64", "65..128", "..64" or "1024..". Fails with BD_ERROR_BAD_QUERY. */
gboolean bd_size_range_parse (const char *text, BdSizeRange *range, GError **error);

/* Makes @query keep the blocks in @range, or all if that is NULL, whatever sizes it kept before. */
void bd_query_set_block_sizes (BdQuery *query, const BdSizeRange *range);

/* The sizes that all of the query's transforms keep. */
BdSizeRange bd_query_get_block_sizes (const BdQuery *query);

/* Sets @hidden to the rows that the transforms of @query leave out for their size. It maps a
 * series' column of stacks to a flag for each row, and stays NULL if @query keeps all sizes.
 */
gboolean bd_block_sizes_find_hidden (const BdProfile *profile,
                                     const BdQuery *query,
                                     GHashTable **hidden,
                                     GError **error);
