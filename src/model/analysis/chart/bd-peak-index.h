#pragma once

#include "analysis/chart/bd-time-axis.h"

/* A peak index finds a counter's highest value in any stretch of time, in logarithmic time.
 * Immutable. */
typedef struct
{
  const BdCounter *counter; /* borrowed */
  double lowest;            /* of the whole counter */
  double highest;

  /* private: a binary heap's layout, whose leaves are blocks of points */
  guint32 *peaks;
  guint32 n_blocks;
} BdPeakIndex;

/* Returns NULL when @allocator fails. */
BdPeakIndex *bd_peak_index_new (BdAllocator *allocator, const BdCounter *counter);
void bd_peak_index_free (BdPeakIndex *self);

/* Returns the point with the highest value among those that hold during @range, or at its start if
 * it is empty. Before the first point that is BD_NONE.
 */
guint32 bd_peak_index_find (const BdPeakIndex *self, BdRange range);

/* The same for each pixel of @axis. */
void
bd_peak_index_find_for_pixels (const BdPeakIndex *self, const BdTimeAxis *axis, guint32 *points);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPeakIndex, bd_peak_index_free)
