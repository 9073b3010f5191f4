#include "analysis/compare/bd-distributions.h"

#include <math.h>

#define MAX_TERMS 500
#define PRECISION 1e-13
#define TINY 1e-300

static double
keep_from_zero (double value)
{
  return fabs (value) < TINY ? TINY : value;
}

/* lgamma() writes to a global, and comparisons run on any thread. */
static double
log_beta (double a, double b)
{
  int sign;

  return lgamma_r (a, &sign) + lgamma_r (b, &sign) - lgamma_r (a + b, &sign);
}

/* The regularised incomplete beta function as a continued fraction, by Lentz's method. It converges
 * quickly for @x below (a + 1) / (a + b + 2). @rest is 1 - x, without the rounding.
 */
static double
incomplete_beta (double a, double b, double x, double rest)
{
  double c = 1;
  double d = 1 / keep_from_zero (1 - (a + b) * x / (a + 1));
  double fraction = d;

  for (int term = 2; term < MAX_TERMS; term++)
    {
      double m = floor (term / 2.0);
      double factor = term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
      double numerator = factor * x / ((a + term - 1) * (a + term));

      d = 1 / keep_from_zero (1 + numerator * d);
      c = keep_from_zero (1 + numerator / c);
      fraction *= c * d;
      if (term % 2 == 1 && fabs (c * d - 1) < PRECISION)
        break;
    }

  return exp (a * log (x) + b * log (rest) - log_beta (a, b)) * fraction / a;
}

double
bd_student_get_p (double t, double degrees)
{
  if (t == 0)
    return 1;
  if (isinf (degrees) || isinf (t * t))
    return erfc (fabs (t) / G_SQRT2);

  double a = degrees / 2;
  double x = degrees / (degrees + t * t);
  double rest = t * t / (degrees + t * t);

  return x < (a + 1) / (a + 2.5) ? incomplete_beta (a, 0.5, x, rest)
                                 : 1 - incomplete_beta (0.5, a, rest, x);
}

static double
get_density (double t, double degrees)
{
  if (isinf (degrees))
    return exp (-t * t / 2) / sqrt (2 * G_PI);

  return exp (-(degrees + 1) / 2 * log1p (t * t / degrees) - log_beta (degrees / 2, 0.5)) /
         sqrt (degrees);
}

/* The tail is convex, so from 0 Newton's steps approach the answer without passing it. */
double
bd_student_get_critical (double p, double degrees)
{
  double t = 0;

  for (int i = 0; i < MAX_TERMS; i++)
    {
      double step = (bd_student_get_p (t, degrees) - p) / (2 * get_density (t, degrees));

      t += step;
      if (step <= t * 1e-6)
        break;
    }

  return t;
}
