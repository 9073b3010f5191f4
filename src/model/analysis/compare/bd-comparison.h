#pragma once

#include "analysis/compare/bd-compare-ledger.h"
#include "analysis/compare/bd-judge.h"
#include "base/bd-id-map.h"

/* A comparison sets the runs of A against those of B, and gives the total and each function a
 * verdict.
 */

typedef struct
{
  /* Scales each run to the mean total of A, for runs that did different amounts of work. */
  gboolean normalize;

  /* A change is noise unless it reaches both of these. */
  double min_effect; /* a share of A's mean total */
  double threshold;  /* in the metric's unit */

  double false_alarms;  /* the chance of any verdict when nothing has changed; above 0 */
  gboolean is_in_turns; /* the user vouches for that, whatever the time stamps say */
} BdCompareOptions;

#define BD_MAX_FALSE_ALARMS 0.5

#define BD_COMPARE_OPTIONS_DEFAULT ((BdCompareOptions){ .min_effect = 0.005, .false_alarms = 0.05 })

/* A rename has a row for each name, so that the rows add up. */
typedef struct
{
  BdFunctionIndex function; /* in the catalog */
  BdFunctionIndex renamed;  /* its other name, or BD_NONE */
  BdChange self;            /* its verdict is the function's */
  BdChange total;
  double net_change; /* in self cost; for a rename, that of both names together */
} BdFunctionChange;

/* The time from its origin to an objective that every run has. */
typedef struct
{
  const char *name;
  BdChange time_ns;
} BdObjectiveChange;

/* What changed from A to B. Immutable and reference-counted. */
typedef struct
{
  BdSide *sides[BD_N_SIDES];
  BdCompareOptions options;
  BdJudge judge;
  BdFunctionMatch *match;
  const BdProfile *catalog; /* that of @match; the compared metric is its metric 0 */
  BdCompareLedger *ledger;  /* on its paths a renamed function has its new name on both sides */

  BdChange total; /* never normalised */

  /* Garbage collections in the runs' threads and ranges. They are never normalised either. */
  BdChange gc_count;
  BdChange gc_pause_ns;

  /* Each function that has a cost on either side, confirmed changes first, then by the size of the
   * net change. */
  BdFunctionChange *functions;
  guint32 n_functions;
  guint32 *function_rows; /* for each of the catalog's functions: its row, or BD_NONE */

  BD_COLUMN (BdObjectiveChange) objectives; /* the likeliest goals, where their origins are known */

  BdIdMap rows_by_cost; /* private */

  const BdDiagnostic *const *warnings; /* NULL-terminated; apart from the profiles' own */
} BdComparison;

/* Each side has a run. The runs' queries say what counts, so set hide_idle in them, and choose
 * their metrics with bd_common_metric_choose(). Fails as bd_breakdown_new() does.
 */
BdComparison *bd_comparison_new (const BdSide *before,
                                 const BdSide *after,
                                 const BdCompareOptions *options,
                                 GCancellable *cancellable,
                                 GError **error);
BdComparison *bd_comparison_ref (const BdComparison *self);
void bd_comparison_unref (BdComparison *self);

static inline BdUnit
bd_comparison_get_unit (const BdComparison *self)
{
  return self->catalog->metrics[0].unit;
}

static inline gboolean
bd_comparison_has_gcs (const BdComparison *self)
{
  return self->gc_count.before != 0 || self->gc_count.after != 0;
}

/* The function as the comparison's paths have it: a renamed one by its new name. */
BdFunctionIndex bd_comparison_follow_rename (const BdComparison *self, BdFunctionIndex function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdComparison, bd_comparison_unref)
