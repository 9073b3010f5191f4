#include "analysis/compare/bd-machine-model.h"

#include <math.h>
#include <stdlib.h>

#include "base/bd-bisect.h"
#include "base/bd-percentile.h"

/* Without counts of samples, a function is tested from this share of the total on. */
#define MIN_TESTED_SHARE 1e-4

/* Speeds need this many functions, and none of them weighs more than the last of the largest. */
#define MIN_FUNCTIONS 5

/* With one run a side, only other functions tell the noise, so it takes more of them. */
#define MIN_FUNCTIONS_FOR_ONE_RUN 10

/* A function whose sides differ by this many times the median is left out of the speeds. For a
 * normal variable that is three standard deviations.
 */
#define OUTLIER_FACTOR 4.4

/* A run with hardly any cost must not look infinitely fast. */
#define MIN_LOAD 0.05

/* A function that only some runs have can seem to follow the machine without bounds. */
#define MAX_SENSITIVITY 2

#define N_NEIGHBORS 15

/* What is typical counts as this many degrees of freedom. */
#define PRIOR_DEGREES 4

/* What any time varies by from run to run, apart from the machine and from sampling. */
#define JITTER 0.025

/* The median of the square of a normal variable with a variance of 2. */
#define MEDIAN_SQUARE 0.91

typedef struct
{
  guint32 function;
  BdRowSummary summary;
  double log_ratio; /* of B to A */
  double weight;    /* in the speeds */
} Tested;

static guint32
count_runs (const BdMachineModel *self)
{
  return self->facts.n_runs[BD_BEFORE] + self->facts.n_runs[BD_AFTER];
}

static BdSideIndex
get_side (const BdMachineModel *self, guint32 run)
{
  return run < self->facts.n_runs[BD_BEFORE] ? BD_BEFORE : BD_AFTER;
}

static double
get_value (const BdMachineModel *self, const BdRunCost *cost)
{
  return cost->amount.value - (self->evens_pace ? cost->amount.lateness : 0);
}

double
bd_machine_model_get_root (const BdMachineModel *self, const BdRunCost *cost)
{
  return copysign (sqrt (fabs (get_value (self, cost))), get_value (self, cost));
}

double
bd_roots_subtract (const double roots[BD_N_SIDES], double shift)
{
  return roots[BD_AFTER] * exp (-shift / 4) - roots[BD_BEFORE] * exp (shift / 4);
}

/* The sums of the slownesses start as those of all runs, and each run in which the row has a cost
 * corrects them. The work is thus in proportion to the row's cells, not to the runs.
 */
BdRowSummary
bd_machine_model_summarize (const BdMachineModel *self,
                            const BdCostTable *table,
                            guint32 row,
                            gboolean is_function)
{
  gboolean has_weight =
      is_function && self->has_speeds && bd_cost_table_get_first (table, row) != NULL;
  double own_weight = has_weight ? self->speed_weights[row] : 0;
  struct
  {
    double values, roots, root_squares, slownesses, slowness_squares, products;
  } sums[BD_N_SIDES] = { 0 };
  BdRowSummary summary = { 0 };
  double size = 0;
  double variance = 0;

  for (const BdRunCost *cost = bd_cost_table_get_first (table, row); cost != NULL;
       cost = bd_cost_table_get_next (table, cost))
    {
      BdSideIndex side = get_side (self, cost->run);
      double value = get_value (self, cost);
      double root = bd_machine_model_get_root (self, cost);
      double usual = self->has_speeds ? self->slownesses[cost->run] : 0;
      double slowness = own_weight > 0
                            ? log (MAX (self->loads[cost->run] - own_weight * value, MIN_LOAD))
                            : usual;

      sums[side].values += value;
      sums[side].roots += root;
      sums[side].root_squares += root * root;
      sums[side].slownesses += slowness - usual;
      sums[side].slowness_squares += slowness * slowness - usual * usual;
      sums[side].products += root * slowness;
      size += fabs (value);
      variance += cost->amount.variance;
      summary.root_size += fabs (root) / count_runs (self);
      summary.n_samples += cost->amount.n_samples;
    }

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      double n = self->facts.n_runs[side];
      double slowness = (self->slowness_sums[side] + sums[side].slownesses) / n;
      double squares = self->slowness_squares[side] + sums[side].slowness_squares;
      double root = sums[side].roots / n;

      summary.means[side] = sums[side].values / n;
      summary.roots[side] = root;
      summary.shift += side == BD_AFTER ? slowness : -slowness;
      summary.root_squares += MAX (sums[side].root_squares - n * root * root, 0);
      summary.slowness_squares += MAX (squares - n * slowness * slowness, 0);
      summary.products += sums[side].products - n * root * slowness;
    }

  /* At an even pace, samples are all of about one size. */
  summary.mean_size = size / count_runs (self);
  if (size > 0)
    summary.sample_size =
        self->evens_pace && summary.n_samples > 0 ? size / summary.n_samples : variance / size;

  return summary;
}

gboolean
bd_machine_model_can_test (const BdMachineModel *self, const BdRowSummary *row)
{
  return row->mean_size > 0 && (self->facts.has_samples ? row->n_samples >= BD_MIN_TESTED_SAMPLES
                                                        : row->mean_size >= self->least_size);
}

gboolean
bd_machine_model_knows_noise (const BdMachineModel *self)
{
  return self->n_tested >=
         (count_runs (self) > BD_N_SIDES ? MIN_FUNCTIONS : MIN_FUNCTIONS_FOR_ONE_RUN);
}

/* Sorts @values. */
static double
find_median (double *values, guint32 n)
{
  qsort (values, n, sizeof *values, bd_compare_doubles);
  return (values[(n - 1) / 2] + values[n / 2]) / 2;
}

static int
compare_sizes (const void *a, const void *b)
{
  const Tested *first = a;
  const Tested *second = b;
  int order = bd_compare_doubles (&second->summary.mean_size, &first->summary.mean_size);

  /* A tie must fall the same way if the sides are swapped, which renumbers the functions. */
  return order != 0 ? order
                    : bd_compare_doubles (&first->summary.root_size, &second->summary.root_size);
}

static int
compare_ratios (const void *a, const void *b)
{
  return bd_compare_doubles (&(*(Tested *const *) a)->log_ratio,
                             &(*(Tested *const *) b)->log_ratio);
}

/* Sorts @shared. */
static double
find_weighted_median_ratio (Tested **shared, guint32 n)
{
  guint32 low = 0;
  guint32 high = n - 1;
  double below = 0;
  double above = 0;

  qsort (shared, n, sizeof *shared, compare_ratios);
  while (low < high)
    {
      double gap = below + shared[low]->weight - above - shared[high]->weight;

      if (low + 1 == high && fabs (gap) <= 1e-9 * (below + shared[low]->weight))
        break;
      if (gap < 0)
        below += shared[low++]->weight;
      else
        above += shared[high--]->weight;
    }

  return (shared[low]->log_ratio + shared[high]->log_ratio) / 2;
}

/* @shared are the functions that both sides have, the largest first. */
static void
weigh_functions (Tested **shared, guint32 n, double *scratch)
{
  double most = shared[MIN_FUNCTIONS - 1]->summary.mean_size;

  for (guint32 i = 0; i < n; i++)
    shared[i]->weight = MIN (shared[i]->summary.mean_size, most);

  double usual = find_weighted_median_ratio (shared, n);

  for (guint32 i = 0; i < n; i++)
    scratch[i] = fabs (shared[i]->log_ratio - usual) * sqrt (shared[i]->weight);

  double limit = OUTLIER_FACTOR * find_median (scratch, n) + 1e-9 * sqrt (most);

  for (guint32 i = 0; i < n; i++)
    if (fabs (shared[i]->log_ratio - usual) * sqrt (shared[i]->weight) > limit)
      shared[i]->weight = 0;
}

static void
measure_speeds (BdMachineModel *self,
                const BdCostTable *functions,
                Tested *const *shared,
                guint32 n_shared)
{
  double all_weights = 0;

  for (guint32 i = 0; i < n_shared; i++)
    all_weights += shared[i]->weight;

  for (guint32 i = 0; i < n_shared; i++)
    {
      guint32 function = shared[i]->function;

      self->speed_weights[function] =
          shared[i]->weight / all_weights / shared[i]->summary.mean_size;
      for (const BdRunCost *cost = bd_cost_table_get_first (functions, function); cost != NULL;
           cost = bd_cost_table_get_next (functions, cost))
        self->loads[cost->run] += self->speed_weights[function] * get_value (self, cost);
    }

  for (guint32 run = 0; run < count_runs (self); run++)
    {
      double slowness = self->slownesses[run] = log (MAX (self->loads[run], MIN_LOAD));

      self->slowness_sums[get_side (self, run)] += slowness;
      self->slowness_squares[get_side (self, run)] += slowness * slowness;
    }

  self->has_speeds = TRUE;
  self->shift = self->slowness_sums[BD_AFTER] / self->facts.n_runs[BD_AFTER] -
                self->slowness_sums[BD_BEFORE] / self->facts.n_runs[BD_BEFORE];
}

/* The machine can explain no more than the function that moved least. */
static double
find_shared_shift (Tested *const *shared, guint32 n)
{
  double shift = n > 1 ? shared[0]->log_ratio : NAN;

  for (guint32 i = 1; i < n; i++)
    if (shift * shared[i]->log_ratio <= 0)
      shift = 0;
    else if (fabs (shared[i]->log_ratio) < fabs (shift))
      shift = shared[i]->log_ratio;

  return shift;
}

static void
find_speeds (BdMachineModel *self,
             const BdCostTable *functions,
             Tested *tested,
             BdAllocator *allocator)
{
  g_autofree Tested **shared = bd_allocator_new0 (allocator, Tested *, self->n_tested);
  g_autofree double *scratch = bd_allocator_new0 (allocator, double, self->n_tested);
  guint32 n_shared = 0;

  self->speed_weights = bd_allocator_new0 (allocator, double, functions->latest.len);
  self->loads = bd_allocator_new0 (allocator, double, count_runs (self));
  self->slownesses = bd_allocator_new0 (allocator, double, count_runs (self));
  if (bd_allocator_failed (allocator))
    return;

  for (Tested *one = tested; one < tested + self->n_tested; one++)
    if (one->summary.means[BD_BEFORE] > 0 && one->summary.means[BD_AFTER] > 0)
      {
        one->log_ratio = log (one->summary.means[BD_AFTER]) - log (one->summary.means[BD_BEFORE]);
        shared[n_shared++] = one;
      }

  if (n_shared < MIN_FUNCTIONS)
    {
      self->shift = find_shared_shift (shared, n_shared);
      return;
    }

  weigh_functions (shared, n_shared, scratch);
  measure_speeds (self, functions, shared, n_shared);
  for (Tested *one = tested; one < tested + self->n_tested; one++)
    one->summary = bd_machine_model_summarize (self, functions, one->function, TRUE);
}

/* The sum of the squares that are left if the roots follow the machine with @sensitivity. */
static double
get_residual (const BdRowSummary *row, double sensitivity)
{
  double slope = sensitivity * row->root_size / 2;

  return MAX (row->root_squares - 2 * slope * row->products + slope * slope * row->slowness_squares,
              0);
}

/* A regression of the roots on the slownesses, which is drawn towards a sensitivity of 1 where the
 * slownesses differ too little to tell.
 */
static BdRowFit
fit_alone (const BdMachineModel *self, const BdRowSummary *row, double typical_misfit)
{
  double scale = row->root_size / 2;
  double evidence = scale * scale * row->slowness_squares;
  double pull = PRIOR_DEGREES * typical_misfit;
  BdRowFit fit = { 1, INFINITY, 0, count_runs (self) - 2 };

  if (evidence + pull > 1e-12 * scale * scale && self->has_speeds)
    {
      fit.certainty = evidence + pull;
      fit.sensitivity = CLAMP ((scale * row->products + pull) / fit.certainty, 0, MAX_SENSITIVITY);
      fit.degrees -= evidence / fit.certainty;
    }

  fit.variance = fit.degrees > 1e-6 ? get_residual (row, fit.sensitivity) / fit.degrees : 0;
  return fit;
}

/* Replaces each of @values by the median of its neighbours. */
static void
smooth (double *values, guint32 n, BdAllocator *allocator)
{
  g_autofree double *raw = bd_allocator_dup (allocator, values, n, sizeof *values);
  guint32 width = MIN (n, N_NEIGHBORS);

  for (guint32 i = 0; raw != NULL && i < n; i++)
    {
      double window[N_NEIGHBORS];

      memcpy (window, &raw[MIN (i - MIN (i, width / 2), n - width)], width * sizeof *window);
      values[i] = find_median (window, width);
    }
}

static void
find_typical_noise (BdMachineModel *self, const Tested *tested, BdAllocator *allocator)
{
  double degrees = count_runs (self) - 2;

  self->sizes = bd_allocator_new0 (allocator, double, self->n_tested);
  self->misfits = bd_allocator_new0 (allocator, double, self->n_tested);
  self->variances = bd_allocator_new0 (allocator, double, self->n_tested);
  if (bd_allocator_failed (allocator))
    return;

  for (guint32 i = 0; i < self->n_tested; i++)
    {
      self->sizes[i] = tested[i].summary.mean_size;
      self->misfits[i] = get_residual (&tested[i].summary, 1) / MAX (degrees, 1);
    }
  smooth (self->misfits, self->n_tested, allocator);

  /* Both divisors turn the median of squares into their mean. */
  for (guint32 i = 0; i < self->n_tested; i++)
    {
      const BdRowSummary *row = &tested[i].summary;

      self->variances[i] =
          degrees > 0
              ? fit_alone (self, row, self->misfits[i]).variance / pow (1 - 2 / (9 * degrees), 3)
              : pow (bd_roots_subtract (row->roots, row->shift), 2) / MEDIAN_SQUARE;
    }
  smooth (self->variances, self->n_tested, allocator);
}

void
bd_machine_model_init (BdMachineModel *self,
                       const BdRunFacts *facts,
                       gboolean evens_pace,
                       const BdCostTable *functions,
                       BdAllocator *allocator)
{
  BD_COLUMN (Tested) tested = { 0 };

  *self = (BdMachineModel){ *facts, evens_pace, .shift = NAN };
  for (guint32 i = 0; i < functions->cells.len; i++)
    self->least_size +=
        fabs (get_value (self, &functions->cells.items[i])) * MIN_TESTED_SHARE / count_runs (self);

  for (guint32 function = 0; function < functions->latest.len; function++)
    {
      BdRowSummary summary = bd_machine_model_summarize (self, functions, function, TRUE);

      if (bd_machine_model_can_test (self, &summary))
        {
          bd_column_append (allocator, &tested, (Tested){ function, summary });
          self->tested_size += summary.mean_size;
        }
    }

  self->n_tested = tested.len;
  if (tested.len > 1)
    qsort (tested.items, tested.len, sizeof *tested.items, compare_sizes);
  if (facts->is_timelike && tested.len > 0)
    find_speeds (self, functions, tested.items, allocator);
  if (bd_machine_model_knows_noise (self))
    find_typical_noise (self, tested.items, allocator);

  bd_column_clear (&tested);
}

void
bd_machine_model_clear (BdMachineModel *self)
{
  g_free (self->speed_weights);
  g_free (self->loads);
  g_free (self->slownesses);
  g_free (self->sizes);
  g_free (self->misfits);
  g_free (self->variances);
}

static guint32
find_rank (const BdMachineModel *self, const BdRowSummary *row)
{
  guint32 rank;

  BD_BISECT (rank, 0, self->n_tested - 1, self->sizes[probe] > row->mean_size * (1 + 1e-9));
  return rank;
}

double
bd_machine_model_get_typical_variance (const BdMachineModel *self, const BdRowSummary *row)
{
  return self->variances[find_rank (self, row)];
}

/* A row that dwarfs its neighbours scatters in ways that they are too small to show. So it is taken
 * to jitter a little more than they do, and the nearer it is to the whole, the less they count.
 */
BdRowFit
bd_machine_model_fit (const BdMachineModel *self, const BdRowSummary *row)
{
  guint32 rank = find_rank (self, row);
  guint32 middle = MAX (rank, MIN (self->n_tested, N_NEIGHBORS) / 2);
  BdRowFit fit = fit_alone (self, row, self->misfits[rank]);
  double excess = MAX (row->mean_size - self->sizes[middle], 0);
  double typical =
      self->variances[rank] + (self->facts.is_timelike ? excess * JITTER * JITTER / 4 : 0);
  double weight = PRIOR_DEGREES * pow (MAX (1 - pow (row->mean_size / self->tested_size, 2), 0), 2);

  /* Where costs are not sampled, most functions may be exact while a few scatter widely. */
  if (!self->facts.has_samples)
    typical = MAX (typical, fit.variance);

  fit.variance = (weight * typical + fit.degrees * fit.variance) / (weight + fit.degrees);
  fit.degrees += weight;
  return fit;
}
