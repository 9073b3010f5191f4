#include "analysis/compare/bd-change.h"

#include <math.h>

#include "analysis/compare/bd-distributions.h"

#define INCREASE_SHARE 0.8

/* A normal variable stays below this four times in five. */
#define FOUR_IN_FIVE 0.8416

#define MIN_NEEDED_RUNS 3
#define MAX_NEEDED_RUNS 1000000

BdChange
bd_change_untested (double before, double after)
{
  return (BdChange){ before, after, NAN,
                     .verdict = before == after ? BD_VERDICT_NOISE : BD_VERDICT_UNTESTED };
}

/* A two-sided p is twice the chance of erring in one direction. */
static double
get_level (const BdChange *self, gboolean is_increase)
{
  return 2 * self->budget * (is_increase ? INCREASE_SHARE : 1 - INCREASE_SHARE);
}

double
bd_change_get_level (const BdChange *self)
{
  return get_level (self, bd_change_get_adjusted (self) >= 0);
}

double
bd_change_get_margin (const BdChange *self)
{
  if (isnan (self->p))
    return NAN;

  return self->slack +
         self->error * bd_student_get_critical (bd_change_get_level (self), self->degrees);
}

double
bd_change_get_visible_size (const BdChange *self)
{
  if (isnan (self->p))
    return NAN;

  return self->slack +
         self->error *
             (bd_student_get_critical (get_level (self, TRUE), self->degrees) + FOUR_IN_FIVE);
}

guint32
bd_change_count_needed_runs (const BdChange *self, const guint32 n_runs[BD_N_SIDES], double size)
{
  /* That of one run of B less one run of A. */
  double deviation = self->scatter * sqrt (2 / (1.0 / n_runs[BD_BEFORE] + 1.0 / n_runs[BD_AFTER]));
  guint32 n = MIN_NEEDED_RUNS;

  while (n < MAX_NEEDED_RUNS &&
         (bd_student_get_critical (get_level (self, TRUE), 2 * n - 2) + FOUR_IN_FIVE) * deviation >
             size * sqrt (n))
    n += 1 + n / 10;

  return n;
}

int
bd_change_compare (const BdChange *self, double size, const BdChange *other, double other_size)
{
  gboolean is_finding = bd_verdict_get_direction (self->verdict) != 0;

  if (is_finding != (bd_verdict_get_direction (other->verdict) != 0))
    return is_finding ? -1 : 1;

  double gap = is_finding
                   ? fabs (bd_change_get_adjusted (other)) - fabs (bd_change_get_adjusted (self))
                   : fabs (other_size) - fabs (size);

  return (gap > 0) - (gap < 0);
}
