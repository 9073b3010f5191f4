#pragma once

#include "analysis/compare/bd-comparison.h"

/* Garbage collections in the runs' threads and ranges. They are counted, not sampled, so a test
 * takes two runs a side. They are never normalised.
 */
typedef struct
{
  gboolean has_collections; /* on either side */
  BdChange count;
  BdChange pause_ns;
} BdGcChanges;

/* Fails only when memory runs out. */
gboolean
bd_comparison_get_gcs (const BdComparison *comparison, BdGcChanges *changes, GError **error);
