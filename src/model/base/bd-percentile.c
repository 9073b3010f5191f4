#include "base/bd-percentile.h"

#include <math.h>
#include <stdlib.h>

static int
compare_values (const void *a, const void *b)
{
  gint64 first = *(const gint64 *) a;
  gint64 second = *(const gint64 *) b;

  return (first > second) - (first < second);
}

gint64
bd_percentile_select (gint64 *values, guint32 n_values, double percentile)
{
  /* Rounding must not push a whole rank, such as 99.9% of 1,000, up to the next. */
  double rank = ceil (percentile * n_values / 100 - 1e-9);

  qsort (values, n_values, sizeof *values, compare_values);
  return values[(guint32) CLAMP (rank, 1, n_values) - 1];
}

int
bd_compare_doubles (const void *a, const void *b)
{
  double first = *(const double *) a;
  double second = *(const double *) b;

  return (first > second) - (first < second);
}
