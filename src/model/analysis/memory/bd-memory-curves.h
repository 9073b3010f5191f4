#pragma once

#include "profile/bd-profile.h"

/* How fast each thread allocated and how large its heap was, as counters without a name. */
typedef struct
{
  /* In bytes a second. They come from the timed allocations, or else from what the heap grew by
   * between GCs.
   */
  const BdCounter *rates;
  guint32 n_rates;
  gboolean rates_are_estimates; /* they are scaled up from a sample of the allocations */

  /* In bytes. They are the file's own memory counters where it records frees, or else the sizes
   * around each collection where all of them are known.
   */
  const BdCounter *sizes;
  guint32 n_sizes;
  gboolean sizes_are_sparse; /* the heap grew between the points, and did not hold still */
} BdMemoryCurves;

/* Borrowed from @profile. The first call is linear in the allocations and collections, so make it
 * in a worker. Fails only when memory runs out.
 */
const BdMemoryCurves *bd_memory_curves_get (const BdProfile *profile, GError **error);

/* These cut @range into @n_bins equal parts, and add to each of @bins the curve's mean there, or
 * its highest value. A curve is 0 before its first point.
 */
void bd_curve_add_means (const BdCounter *curve, BdRange range, double *bins, guint n_bins);
void bd_curve_add_peaks (const BdCounter *curve,
                         gboolean is_sparse,
                         BdRange range,
                         double *bins,
                         guint n_bins);
