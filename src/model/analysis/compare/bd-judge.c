#include "analysis/compare/bd-judge.h"

#include <math.h>

#include "analysis/compare/bd-distributions.h"

/* Unless the runs took turns, any cost may have drifted by about this much between the sides. */
#define DRIFT 0.03

/* Machines, or two spells of one machine, are expected to differ by at least this much. */
#define LIKELY_SHIFT 0.1

/* A smaller shift is not worth a warning. */
#define NOTABLE_SHIFT 0.05

/* With one run a side, this is how far a sensitivity may lie from those that are tried. */
#define UNKNOWN_SENSITIVITY 0.3
#define ONE_RUN_DEGREES 8

/* Fewer pairs leave too few degrees of freedom to gain from pairing. */
#define MIN_PAIRS 4

/* An uneven pace is taken for the code's own if evening it moves a change by this many errors. */
#define PACE_ERRORS 3

/* The recorded costs are then a second chance of a false alarm, which must stay small. */
#define SECOND_TEST_SHARE 0.1f

/* Sums that were taken in another order differ by about this much. */
#define ROUNDING 1e-12

/* How a row is tested. The machine's part in it is @shifts[0], but might be @shifts[1]. */
typedef struct
{
  double shifts[2];
  double scatter; /* the variance of the difference in roots that more runs would reduce */
  double doubt;   /* the rest of that variance */
  double degrees; /* 0 if no test is possible */
} Plan;

typedef struct
{
  const BdJudge *judge;
  const BdMachineModel *model;
  const BdCostTable *table;
  guint32 row;
  BdRowKind kind;
  BdRowSummary summary;
} Case;

static gboolean
is_in_metric (BdRowKind kind)
{
  return kind == BD_ROW_FUNCTION || kind == BD_ROW_SUM;
}

static gboolean
is_timelike (const Case *self)
{
  return is_in_metric (self->kind) ? self->judge->facts.is_timelike : self->kind == BD_ROW_DURATION;
}

static gboolean
has_samples (const Case *self)
{
  return is_in_metric (self->kind) && self->judge->facts.has_samples;
}

static double
get_run_factor (const BdJudge *self)
{
  return 1.0 / self->facts.n_runs[BD_BEFORE] + 1.0 / self->facts.n_runs[BD_AFTER];
}

static double
count_degrees (const BdJudge *self)
{
  return self->facts.n_runs[BD_BEFORE] + self->facts.n_runs[BD_AFTER] - 2;
}

/* The variance of the difference in roots if the cost is uncertain by @share. */
static double
get_relative_variance (const Case *self, double share)
{
  return pow (self->summary.root_size / 2 * share, 2);
}

/* A few runs can agree by luck, so a root's variance is at least a quarter of what sampling gives.
 * A cost that is measured and not sampled is still only as exact as its unit.
 */
static double
apply_floor (const Case *self, double variance)
{
  double size = self->summary.sample_size;

  return MAX (variance, (has_samples (self) ? size : MIN (size, 1)) / 16);
}

static double
get_shift (const Case *self)
{
  if (self->model->has_speeds)
    return self->summary.shift;

  return isnan (self->model->shift) ? 0 : self->model->shift;
}

/* One run tells nothing of a row's sensitivity, so a change must show with 1 and with 0. */
static Plan
plan_for_one_run (const Case *self)
{
  const BdRowSummary *row = &self->summary;
  double shift = get_shift (self);
  double variance = row->sample_size / 4;

  if (self->judge->method == BD_METHOD_NONE || !is_in_metric (self->kind))
    return (Plan){ 0 };

  if (bd_machine_model_knows_noise (self->model))
    variance = MAX (bd_machine_model_get_typical_variance (self->model, row),
                    has_samples (self) ? variance / 2 : variance);

  return (Plan){ { shift, 0 },
                 2 * variance,
                 is_timelike (self)
                     ? get_relative_variance (self, hypot (UNKNOWN_SENSITIVITY * shift, DRIFT))
                     : 0,
                 ONE_RUN_DEGREES };
}

/* The variance of B's root less A's within a pair. Returns NAN if memory runs out. */
static double
get_paired_variance (const Case *self)
{
  guint32 n_pairs = self->judge->facts.n_runs[BD_BEFORE];
  g_autofree double *gaps = g_try_new0 (double, n_pairs);
  double mean = bd_roots_subtract (self->summary.roots, 0);
  double squares = 0;

  if (gaps == NULL)
    return NAN;

  for (const BdRunCost *cost = bd_cost_table_get_first (self->table, self->row); cost != NULL;
       cost = bd_cost_table_get_next (self->table, cost))
    gaps[self->judge->order.pairs[cost->run]] +=
        (cost->run < n_pairs ? -1 : 1) * bd_machine_model_get_root (self->model, cost);
  for (guint32 pair = 0; pair < n_pairs; pair++)
    squares += pow (gaps[pair] - mean, 2);

  return squares / (n_pairs - 1);
}

/* Student's test of the costs as they are, for a row that the other functions say little about. */
static Plan
plan_plainly (const Case *self)
{
  const BdJudge *judge = self->judge;
  guint32 n_pairs = judge->order.pairs != NULL ? judge->facts.n_runs[BD_BEFORE] : 0;
  double variance = n_pairs >= MIN_PAIRS ? get_paired_variance (self) / 2 : NAN;
  Plan plan = { .degrees = isnan (variance) ? count_degrees (judge) : n_pairs - 1 };

  if (isnan (variance))
    variance = self->summary.root_squares / plan.degrees;
  plan.scatter = apply_floor (self, variance) * get_run_factor (judge);

  if (!judge->order.is_in_turns && is_timelike (self))
    {
      /* A duration may be mostly waiting, which the machine's speed does not change. */
      plan.shifts[is_in_metric (self->kind) ? 0 : 1] = get_shift (self);
      plan.doubt = get_relative_variance (self, DRIFT);
    }

  return plan;
}

static Plan
plan_with_speeds (const Case *self)
{
  const BdJudge *judge = self->judge;
  const BdRowSummary *row = &self->summary;
  BdRowFit fit = bd_machine_model_fit (self->model, row);
  double variance = apply_floor (self, fit.variance);
  double shift_variance = row->slowness_squares / count_degrees (judge) * get_run_factor (judge);
  double shift = fit.sensitivity * row->shift;
  Plan plan = { { shift, shift },
                variance * get_run_factor (judge),
                variance * get_relative_variance (self, row->shift) / fit.certainty,
                fit.degrees };

  if (judge->order.is_in_turns)
    {
      /* Between runs that took turns, a shift beyond chance is the code's and not the machine's. */
      if (row->shift != 0 &&
          bd_student_get_p (row->shift / sqrt (shift_variance), count_degrees (judge)) < 0.05)
        {
          plan.shifts[0] = 0;
          plan.shifts[1] = shift;
        }
    }
  else if (is_timelike (self))
    {
      /* The sensitivity holds for a busy machine. Another machine may slow all rows alike, and
       * @foreign is the part of the shift that is likely to be of that kind.
       */
      double between = MAX (LIKELY_SHIFT * LIKELY_SHIFT, row->shift * row->shift - shift_variance);
      double foreign = between / (between + shift_variance);

      plan.shifts[1] += foreign * (row->shift - shift);
      plan.doubt += get_relative_variance (
          self, hypot ((1 - fit.sensitivity) * sqrt (foreign * shift_variance), DRIFT));
    }

  return plan;
}

static Plan
make_plan (const Case *self)
{
  const BdMachineModel *model = self->model;

  /* The speeds come from what makes up such a row, so allowing for them would hide its change. */
  gboolean is_broad = self->kind == BD_ROW_SUM && self->summary.mean_size >= model->tested_size / 2;

  if (is_in_metric (self->kind) ? !bd_machine_model_can_test (model, &self->summary)
                                : self->summary.mean_size == 0)
    return (Plan){ 0 };
  if (self->judge->method != BD_METHOD_RUNS)
    return plan_for_one_run (self);
  if (!is_in_metric (self->kind) || !bd_machine_model_knows_noise (model) ||
      (is_timelike (self) && !model->has_speeds) ||
      (is_broad && (self->judge->order.is_in_turns || !model->has_speeds)))
    return plan_plainly (self);

  return plan_with_speeds (self);
}

static double
get_signed_root (double value)
{
  return copysign (sqrt (fabs (value)), value);
}

/* Fills in the test of @change, which has the row's means as they were recorded. Returns the
 * difference once the machine is allowed for.
 */
static double
carry_out (const Case *self, const Plan *plan, BdChange *change)
{
  const BdRowSummary *row = &self->summary;
  const double roots[] = { get_signed_root (row->means[BD_BEFORE]),
                           get_signed_root (row->means[BD_AFTER]) };
  double in_roots = bd_roots_subtract (roots, plan->shifts[0]);

  /* A change at an even pace is scaled back up to the costs that the user sees. */
  BdSideIndex base = row->means[BD_BEFORE] != 0 ? BD_BEFORE : BD_AFTER;
  double recorded = base == BD_BEFORE ? change->before : change->after;
  double scale = recorded != 0 && row->means[base] != 0 ? fabs (recorded / row->means[base]) : 1;
  double adjusted = scale * (row->means[BD_AFTER] * exp (-plan->shifts[0]) - row->means[BD_BEFORE]);
  double per_root =
      fabs (in_roots) > 1e-6 * row->root_size ? adjusted / in_roots : 2 * scale * row->root_size;

  /* One run a side is too little to correct a figure by, so there the margin takes it all. */
  double difference = bd_change_get_difference (change);
  double shown = self->judge->method == BD_METHOD_RUNS &&
                         fabs (adjusted - difference) > ROUNDING * row->mean_size
                     ? adjusted
                     : difference;
  double sign = shown < 0 ? -1 : 1;
  double least = MIN (fabs (shown), sign * adjusted);

  /* The reading that speaks least for the change counts. It may point the other way. */
  for (guint i = 0; i < G_N_ELEMENTS (plan->shifts); i++)
    least = MIN (least, sign * per_root * bd_roots_subtract (row->roots, plan->shifts[i]));

  double error = per_root * sqrt (plan->scatter + plan->doubt);

  change->correction = shown - difference;
  change->p = least > 0 ? bd_student_get_p (least / error, plan->degrees) : 1;
  change->error = (float) error;
  change->scatter = (float) (per_root * sqrt (plan->scatter));
  change->slack = (float) (fabs (shown) - least);
  change->degrees = (float) plan->degrees;
  return adjusted;
}

static BdVerdict
leave_open (const BdJudge *self, const BdChange *change, double min_change, gboolean is_testable)
{
  double size = fabs (bd_change_get_difference (change));

  if (size < min_change || size <= ROUNDING * fabs (change->before))
    return BD_VERDICT_NOISE;
  if (!is_testable)
    return BD_VERDICT_UNTESTED;

  return MIN (self->facts.n_runs[BD_BEFORE], self->facts.n_runs[BD_AFTER]) == 1
             ? BD_VERDICT_UNCONFIRMED
             : BD_VERDICT_NOISE;
}

BdVerdict
bd_judge_leave_open (const BdJudge *self, const BdChange *change)
{
  return leave_open (self, change, self->min_change, self->method != BD_METHOD_NONE);
}

static BdVerdict
find_verdict (const BdJudge *self, const BdChange *change, BdRowKind kind)
{
  double min_change =
      is_in_metric (kind) ? self->min_change : self->min_effect * fabs (change->before);
  double adjusted = bd_change_get_adjusted (change);

  if (isnan (change->p) || change->p > bd_change_get_level (change) ||
      fabs (adjusted) <= ROUNDING * fabs (change->before))
    return leave_open (self, change, min_change,
                       is_in_metric (kind) ? self->method != BD_METHOD_NONE
                                           : self->method == BD_METHOD_RUNS);
  if (fabs (adjusted) < min_change)
    return BD_VERDICT_SMALL;

  return adjusted > 0 ? BD_VERDICT_SLOWER : BD_VERDICT_FASTER;
}

/* A sample that came late mostly shows that the machine was busy with something else, so the test
 * that gives all samples of a run one weight is far sharper. It stands unless the recorded costs
 * contradict it.
 */
BdChange
bd_judge_test (const BdJudge *self,
               const BdCostTable *table,
               guint32 row,
               BdRowKind kind,
               double share)
{
  BdChange change = { .p = NAN, .budget = (float) (self->false_alarms * share) };
  double recorded = 0;

  for (guint i = 0; i < (is_in_metric (kind) ? self->n_models : 1); i++)
    {
      const BdMachineModel *model = &self->models[i];
      const Case one = {
        self, model, table,
        row,  kind,  bd_machine_model_summarize (model, table, row, kind == BD_ROW_FUNCTION)
      };
      const Plan plan = make_plan (&one);

      if (!model->evens_pace)
        {
          change.before = one.summary.means[BD_BEFORE];
          change.after = one.summary.means[BD_AFTER];
        }
      if (plan.degrees == 0 || change.budget == 0)
        break;

      BdChange tested = change;
      double adjusted = carry_out (&one, &plan, &tested);

      if (!model->evens_pace)
        recorded = adjusted;
      if (fabs (adjusted - recorded) <= PACE_ERRORS * change.error + change.slack)
        change = tested;
      else
        change.budget *= SECOND_TEST_SHARE;
    }

  change.verdict = find_verdict (self, &change, kind);
  return change;
}

double
bd_judge_weigh (const BdJudge *self, const BdCostTable *table, guint32 row)
{
  double size = 0;

  for (const BdRunCost *cost = bd_cost_table_get_first (table, row); cost != NULL;
       cost = bd_cost_table_get_next (table, cost))
    size += fabs (cost->amount.value) / (count_degrees (self) + 2);

  return size < self->models[0].tested_size ? size / self->models[0].tested_size : 1;
}

gboolean
bd_judge_suspects_machine (const BdJudge *self)
{
  return !self->order.is_in_turns && fabs (log (self->machine_ratio)) > NOTABLE_SHIFT;
}

void
bd_judge_prepare (BdJudge *self, const BdCostTable *functions, BdAllocator *allocator)
{
  const BdMachineModel *recorded = &self->models[0];

  self->n_models = 1;
  for (guint32 i = 0; i < functions->cells.len && self->n_models == 1; i++)
    self->n_models += functions->cells.items[i].amount.lateness != 0;
  for (guint i = 0; i < self->n_models; i++)
    bd_machine_model_init (&self->models[i], &self->facts, i > 0, functions, allocator);

  self->machine_ratio =
      recorded->has_speeds || !self->order.is_in_turns ? exp (recorded->shift) : NAN;
  if (count_degrees (self) > 0)
    self->method = BD_METHOD_RUNS;
  else if (self->facts.has_samples ||
           (recorded->has_speeds && bd_machine_model_knows_noise (recorded)))
    self->method = BD_METHOD_ONE_RUN;
  else
    self->method = BD_METHOD_NONE;
}

void
bd_judge_clear (BdJudge *self)
{
  for (guint i = 0; i < self->n_models; i++)
    bd_machine_model_clear (&self->models[i]);
  g_free (self->order.pairs);
}
