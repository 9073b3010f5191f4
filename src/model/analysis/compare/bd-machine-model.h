#pragma once

#include "analysis/compare/bd-change.h"
#include "analysis/compare/bd-cost-table.h"

/* A machine model holds what the functions of a comparison tell about the machine: how fast it was
 * in each run, and how much the cost of a function of a given size scatters besides.
 *
 * Most functions do not change, so what they do together is the machine's doing. Take these costs:
 *
 *            A1   A2   B1   B2
 *   parse   100  120  143  169
 *   lex      50   60   55   65     and four more like it
 *
 * The sides differ by 42% in parse and by 9% in all others, so parse is left out of the speeds. The
 * others say that the runs were as slow as 1.0, 1.2, 1.1 and 1.3. On that scale parse cost 100,
 * 100, 130 and 130: a scatter that hid the change is gone, and the change is 30%.
 *
 * All sums are over the square roots of costs, because the root of a count of samples scatters by
 * the same amount whatever the count. A run's slowness is a logarithm.
 */

#define BD_MIN_TESTED_SAMPLES 20

/* What is known of the runs, apart from their costs. A's come first. */
typedef struct
{
  guint32 n_runs[BD_N_SIDES];
  gboolean has_samples;
  gboolean is_timelike; /* a slower machine raises the costs */
} BdRunFacts;

/* One row of a cost table, summed up. */
typedef struct
{
  double means[BD_N_SIDES];
  double roots[BD_N_SIDES]; /* the means of the roots */
  double mean_size;         /* of all runs, without signs */
  double root_size;
  double n_samples;
  double sample_size; /* what one sample adds to the cost */
  double shift;       /* B's mean slowness less A's */

  /* Sums of products, in which each root and each slowness is taken from its side's mean. */
  double root_squares;
  double slowness_squares;
  double products;
} BdRowSummary;

/* How a row follows the machine. A busy machine slows a function that waits for memory more than
 * one that does not.
 */
typedef struct
{
  double sensitivity; /* 1 if the row's cost is in proportion to the slowness, 0 if it ignores it */
  double certainty;   /* the variance of a root over the variance of @sensitivity */
  double variance;    /* of a root, once the machine is allowed for */
  double degrees;
} BdRowFit;

typedef struct
{
  BdRunFacts facts;
  gboolean evens_pace; /* it leaves out BdAmount.lateness */

  guint32 n_tested;   /* functions */
  double tested_size; /* the sum of their mean sizes */
  double least_size;  /* that is tested where there are no counts of samples */
  gboolean has_speeds;

  /* B's mean slowness less A's. With too few functions for speeds it is the shift that all of them
   * share, and NAN if even that cannot be told.
   */
  double shift;

  /* private */
  double *speed_weights; /* for each function: what a unit of its cost adds to a run's load */
  double *loads;         /* for each run; about 1 */
  double *slownesses;    /* their logarithms */
  double slowness_sums[BD_N_SIDES];
  double slowness_squares[BD_N_SIDES];
  double *sizes;     /* of the tested functions, the largest first */
  double *misfits;   /* for each of those: the typical variance if all had a sensitivity of 1 */
  double *variances; /* and the typical variance with their own */
} BdMachineModel;

/* @functions has the self costs. The model is of no use if the allocator fails. */
void bd_machine_model_init (BdMachineModel *self,
                            const BdRunFacts *facts,
                            gboolean evens_pace,
                            const BdCostTable *functions,
                            BdAllocator *allocator);
void bd_machine_model_clear (BdMachineModel *self);

/* If @is_function, @table is that of the functions, and the speeds are taken without this one. */
BdRowSummary bd_machine_model_summarize (const BdMachineModel *self,
                                         const BdCostTable *table,
                                         guint32 row,
                                         gboolean is_function);

/* Whether the row has enough behind it for a test. */
gboolean bd_machine_model_can_test (const BdMachineModel *self, const BdRowSummary *row);

/* Whether there are enough functions to tell how much is typical. The next two need that. */
gboolean bd_machine_model_knows_noise (const BdMachineModel *self);

/* The variance of a root among the functions that are nearest to the row in size. */
double bd_machine_model_get_typical_variance (const BdMachineModel *self, const BdRowSummary *row);

/* For more than two runs in all. A few runs say little about their own scatter, so the typical
 * variance counts as some further runs.
 */
BdRowFit bd_machine_model_fit (const BdMachineModel *self, const BdRowSummary *row);

/* The root of what @cost counts for in this model, with the cost's sign. */
double bd_machine_model_get_root (const BdMachineModel *self, const BdRunCost *cost);

/* B's root less A's, once each is moved to the speed between the two by half of @shift. */
double bd_roots_subtract (const double roots[BD_N_SIDES], double shift);
