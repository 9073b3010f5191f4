#pragma once

#include <glib.h>

/* A change is the difference in one cost between the two sides, with the outcome of the test that
 * tells it from noise. bd-judge.h makes the tests.
 */

typedef enum
{
  BD_BEFORE, /* A */
  BD_AFTER,  /* B */
} BdSideIndex;

#define BD_N_SIDES 2

typedef enum
{
  BD_VERDICT_NOISE,
  BD_VERDICT_SMALL,       /* more than noise, but less than the minimum effect */
  BD_VERDICT_UNTESTED,    /* large enough to matter, but no test was possible */
  BD_VERDICT_UNCONFIRMED, /* large enough to matter, but a side has only one run to show it */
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
  double p;          /* two-sided, for this one test; NAN if it was not tested */
  double correction; /* what allowing for the machine adds to the difference */
  BdVerdict verdict;

  /* What the interval is made of. The first three are in the unit of the costs. */
  float error;   /* the standard error of the adjusted difference */
  float scatter; /* what @error would be if only the runs' scatter counted, and no drift */
  float slack;   /* how much nearer to zero another reading of the machine puts the difference */
  float degrees; /* of freedom */
  float budget;  /* this test's part of the rate of false alarms */
} BdChange;

/* A change that nothing has tested. */
BdChange bd_change_untested (double before, double after);

static inline double
bd_change_get_difference (const BdChange *self)
{
  return self->after - self->before;
}

/* The difference if B had run as fast a machine as A did. Verdicts are about this one. */
static inline double
bd_change_get_adjusted (const BdChange *self)
{
  return self->after - self->before + self->correction;
}

/* The largest p at which the change is more than noise. A check exists to catch regressions, so an
 * increase gets four fifths of the budget.
 */
double bd_change_get_level (const BdChange *self);

/* The adjusted difference is more than noise exactly if it exceeds this. NAN if it was not tested.
 */
double bd_change_get_margin (const BdChange *self);

/* The increase that the test would find four times in five. NAN if it was not tested. */
double bd_change_get_visible_size (const BdChange *self);

/* How many runs a side, taken in turns, it would take to find an increase of @size that often.
 * The change was tested, on @n_runs.
 */
guint32
bd_change_count_needed_runs (const BdChange *self, const guint32 n_runs[BD_N_SIDES], double size);

/* 1 for a confirmed increase, -1 for a confirmed decrease, and otherwise 0. */
static inline int
bd_verdict_get_direction (BdVerdict self)
{
  return (self == BD_VERDICT_SLOWER || self == BD_VERDICT_ADDED) -
         (self == BD_VERDICT_FASTER || self == BD_VERDICT_REMOVED);
}

static inline gboolean
bd_verdict_is_noise (BdVerdict self)
{
  return self == BD_VERDICT_NOISE || self == BD_VERDICT_SMALL;
}

/* Whether the difference is large enough to show, though the runs cannot confirm it. */
static inline gboolean
bd_verdict_is_open (BdVerdict self)
{
  return self == BD_VERDICT_UNTESTED || self == BD_VERDICT_UNCONFIRMED;
}

/* Orders findings before all else, and then by size. A row gives @size if it is no finding. */
int bd_change_compare (const BdChange *self, double size, const BdChange *other, double other_size);
