#pragma once

#include "cli/diff/bd-diff-report.h"

/* The check of --fail-on-regression. Says on standard error what failed it.
 *
 * A regression is a total, a function, a group or a path that costs more, by its verdict and by at
 * least @min_share of A's total. With a negative @min_share any size will do. A change that could
 * not be tested counts only where a share is given.
 */
gboolean bd_diff_has_regression (const BdDiffReport *report, double min_share);
