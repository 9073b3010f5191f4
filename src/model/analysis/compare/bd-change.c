#include "analysis/compare/bd-change.h"

#include <math.h>

#include "analysis/compare/bd-distributions.h"

#define MIN_WELCH_RUNS 3

/* A few runs can agree by luck. Their variance counts as at least this share of sampling's. */
#define VARIANCE_FLOOR 0.1

/* Sums that were taken in another order differ by about this much. */
#define ROUNDING 1e-12

BdJudge
bd_judge (guint32 n_before, guint32 n_after, gboolean has_samples)
{
  BdJudge self = { .n_runs = { n_before, n_after }, .has_samples = has_samples };
  guint32 n_runs = MIN (n_before, n_after);

  if (has_samples)
    self.method = n_runs >= MIN_WELCH_RUNS ? BD_METHOD_WELCH : BD_METHOD_POISSON;
  else
    self.method = n_runs > 1 ? BD_METHOD_WELCH : BD_METHOD_NONE;

  return self;
}

/* Both return the variance of the difference between the means. */

static double
estimate_from_samples (const BdJudge *self, const BdTally *tallies, double *degrees)
{
  *degrees = INFINITY;

  return (tallies[BD_BEFORE].sum.variance + tallies[BD_AFTER].sum.variance) /
         ((double) self->n_runs[BD_BEFORE] * self->n_runs[BD_AFTER]);
}

static double
estimate_from_runs (const BdJudge *self, const BdTally *tallies, double *degrees)
{
  double n_all = (double) self->n_runs[BD_BEFORE] + self->n_runs[BD_AFTER];
  double sampling = (tallies[BD_BEFORE].sum.variance + tallies[BD_AFTER].sum.variance) / n_all;
  double least = self->has_samples ? VARIANCE_FLOOR * sampling : 0;
  double variance = 0;
  double satterthwaite = 0;

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      double n = self->n_runs[side];
      double sum = tallies[side].sum.value;
      double part = MAX ((tallies[side].squares - sum * sum / n) / (n - 1), least) / n;

      variance += part;
      satterthwaite += part * part / (n - 1);
    }

  *degrees = satterthwaite > 0 ? variance * variance / satterthwaite : n_all - 2;
  return variance;
}

static BdVerdict
find_verdict (const BdJudge *self, const BdChange *change)
{
  double difference = bd_change_get_difference (change);

  if (fabs (difference) < self->min_change || fabs (difference) <= ROUNDING * fabs (change->before))
    return BD_VERDICT_NOISE;
  if (self->method == BD_METHOD_NONE)
    return BD_VERDICT_UNTESTED;
  if (isnan (change->p) || change->p > BD_SIGNIFICANCE)
    return BD_VERDICT_NOISE;

  return difference > 0 ? BD_VERDICT_SLOWER : BD_VERDICT_FASTER;
}

BdChange
bd_judge_test (const BdJudge *self, const BdTally tallies[BD_N_SIDES])
{
  double n_samples = tallies[BD_BEFORE].sum.n_samples + tallies[BD_AFTER].sum.n_samples;
  BdChange change = { .before = tallies[BD_BEFORE].sum.value / self->n_runs[BD_BEFORE],
                      .after = tallies[BD_AFTER].sum.value / self->n_runs[BD_AFTER],
                      .p = NAN };

  if (self->method != BD_METHOD_NONE && (!self->has_samples || n_samples >= BD_MIN_TESTED_SAMPLES))
    {
      double degrees;
      double difference = bd_change_get_difference (&change);
      double error =
          sqrt (self->method == BD_METHOD_WELCH ? estimate_from_runs (self, tallies, &degrees)
                                                : estimate_from_samples (self, tallies, &degrees));

      change.p = difference == 0 ? 1 : bd_student_get_p (difference / error, degrees);
      change.error = (float) error;
      change.degrees = (float) degrees;
    }

  change.verdict = find_verdict (self, &change);
  return change;
}

void
bd_changes_correct (BdChange *first, gsize n_changes, gsize stride, BdAllocator *allocator)
{
  g_autofree double *p_values = bd_allocator_new0 (allocator, double, n_changes);
  gsize n_tests = 0;

  if (p_values == NULL)
    return;

  for (gsize i = 0; i < n_changes; i++)
    {
      const BdChange *change = G_STRUCT_MEMBER_P (first, i * stride);

      if (!isnan (change->p))
        p_values[n_tests++] = change->p;
    }

  double cutoff = bd_find_discovery_cutoff (p_values, n_tests, BD_SIGNIFICANCE);

  for (gsize i = 0; i < n_changes; i++)
    {
      BdChange *change = G_STRUCT_MEMBER_P (first, i * stride);

      if (change->p > cutoff)
        change->verdict = BD_VERDICT_NOISE;
    }
}

double
bd_change_get_margin (const BdChange *self)
{
  if (isnan (self->p))
    return NAN;

  return self->error * bd_student_get_critical (BD_SIGNIFICANCE, self->degrees);
}
