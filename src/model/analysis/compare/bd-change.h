#pragma once

#include "base/bd-column.h"

/* A change is the difference in one cost between the two sides, with the test that tells it from
 * noise. docs/compare.md explains the tests.
 */

typedef enum
{
  BD_BEFORE, /* A */
  BD_AFTER,  /* B */
} BdSideIndex;

#define BD_N_SIDES 2

/* The false discovery rate of each family of tests, and what an interval leaves out. */
#define BD_SIGNIFICANCE 0.05
#define BD_MIN_TESTED_SAMPLES 20

/* What something cost in one run. */
typedef struct
{
  double value;
  double n_samples;
  double variance; /* that sampling alone would give @value: the sum of the squared weights */
} BdAmount;

/* What it cost in all runs of one side. A run in which it cost nothing need not be added. */
typedef struct
{
  BdAmount sum;
  double squares; /* of the runs' values */
} BdTally;

static inline void
bd_amount_add (BdAmount *self, BdAmount other)
{
  self->value += other.value;
  self->n_samples += other.n_samples;
  self->variance += other.variance;
}

static inline void
bd_tally_add_run (BdTally *self, BdAmount amount)
{
  bd_amount_add (&self->sum, amount);
  self->squares += amount.value * amount.value;
}

typedef enum
{
  BD_METHOD_NONE,    /* too few runs, and no sample counts */
  BD_METHOD_POISSON, /* too few runs: it tells a change from sampling noise, but from no other */
  BD_METHOD_WELCH,
} BdMethod;

typedef enum
{
  BD_VERDICT_NOISE,
  BD_VERDICT_UNTESTED, /* large enough to matter, but no test was possible */
  BD_VERDICT_SLOWER,
  BD_VERDICT_FASTER,
  BD_VERDICT_ADDED,
  BD_VERDICT_REMOVED,
  BD_VERDICT_RENAMED,
} BdVerdict;

typedef struct
{
  double before; /* means per run */
  double after;
  double p;      /* before the correction for many tests; NAN if it was not tested */
  float error;   /* the standard error of the difference */
  float degrees; /* of freedom */
  BdVerdict verdict;
} BdChange;

/* Decides which changes are real. */
typedef struct
{
  BdMethod method;
  guint32 n_runs[BD_N_SIDES];
  gboolean has_samples;
  double min_change; /* in the unit of the values; anything smaller is noise */
} BdJudge;

/* Chooses the method. @min_change starts at 0. */
BdJudge bd_judge (guint32 n_before, guint32 n_after, gboolean has_samples);

/* Tests one change and gives it the verdict that it would have on its own. */
BdChange bd_judge_test (const BdJudge *self, const BdTally tallies[BD_N_SIDES]);

/* Among many tests some pass by chance. This takes back the verdicts that the Benjamini-Hochberg
 * procedure does not support, in @n_changes that lie @stride bytes apart.
 */
void bd_changes_correct (BdChange *first, gsize n_changes, gsize stride, BdAllocator *allocator);

static inline double
bd_change_get_difference (const BdChange *self)
{
  return self->after - self->before;
}

/* Half the width of the 95% interval around the difference; NAN if it was not tested. */
double bd_change_get_margin (const BdChange *self);

static inline gboolean
bd_verdict_is_regression (BdVerdict self)
{
  return self == BD_VERDICT_SLOWER || self == BD_VERDICT_ADDED;
}
