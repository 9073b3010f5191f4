#include "config.h"

#include "cli/diff/bd-diff-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "cli/bd-console.h"
#include "report/wording/bd-comparison-text.h"

static gboolean
fails (const char *name, const BdChange *change, BdUnit unit, double whole, double min_share)
{
  double difference = bd_change_get_difference (change);
  gboolean counts = bd_verdict_is_regression (change->verdict) ||
                    (change->verdict == BD_VERDICT_UNTESTED && min_share >= 0);

  if (!counts || difference <= 0 || difference < min_share * fabs (whole))
    return FALSE;

  g_autofree char *size = bd_change_format_difference (change, unit);
  g_autofree char *message = g_strdup_printf (_ ("Regression: %s, %s"), name, size);

  bd_console_print_error (message);
  return TRUE;
}

gboolean
bd_diff_has_regression (const BdDiffReport *report, double min_share)
{
  const BdComparison *comparison = report->comparison;
  const BdGroupChanges *groups = report->groups;
  const BdCriticalPathComparison *paths = report->paths;
  BdUnit unit = bd_comparison_get_unit (comparison);
  double whole = comparison->total.before;
  gboolean has_failed = !comparison->options.normalize &&
                        fails (_ ("the total"), &comparison->total, unit, whole, min_share);

  for (guint32 i = 0; i < comparison->n_functions; i++)
    {
      const BdFunctionChange *row = &comparison->functions[i];

      has_failed |= row->renamed == BD_NONE &&
                    fails (bd_profile_get_function_name (comparison->catalog, row->function),
                           &row->self, unit, whole, min_share);
    }

  for (guint32 i = 0; groups != NULL && i < groups->n_rows; i++)
    has_failed |= fails (groups->rows[i].name, &groups->rows[i].change, unit, whole, min_share);
  if (paths != NULL)
    has_failed |=
        fails (paths->objective, &paths->total_ns, BD_UNIT_NS, paths->total_ns.before, min_share);

  if (min_share < 0 &&
      (comparison->judge.method == BD_METHOD_NONE || (paths != NULL && isnan (paths->total_ns.p))))
    bd_console_warn (_ ("What could not be tested cannot fail the check. Record more runs, or use "
                        "--fail-on-regression=PERCENT to judge it by size alone."));

  return has_failed;
}
