#pragma once

#include "analysis/compare/bd-comparison.h"
#include "profile/bd-format.h"

/* Changes and their verdicts in words. An id is for JSON and CSV; all else is translated plain
 * text. */

/* A change that is not confirmed has the id "noise", whatever the reason. */
const char *bd_verdict_get_id (BdVerdict verdict);

/* "slower" and "faster" become "more" and "less" where @unit is bytes. */
const char *bd_verdict_get_title (BdVerdict verdict, BdUnit unit);
const char *bd_method_get_id (BdMethod method);

/* "+120 ms", and "0" for no change. The first is as recorded, the second adjusted for the machine.
 */
char *bd_change_format_difference (const BdChange *self, BdUnit unit);
char *bd_change_format_adjusted (const BdChange *self, BdUnit unit);

/* "+12.5%": the adjusted difference over what it was before. Empty if that was nothing. */
char *bd_change_format_percent (const BdChange *self);

/* "±8 ms"; empty if it was not tested. It is rounded so that it is less than the adjusted
 * difference, at the same precision, exactly if that is more than noise.
 */
char *bd_change_format_margin (const BdChange *self, const BdPrecision *precision);

/* "+110 ms ±30 ms (+26.8%)", or "+110 ms, adjusted +90 ms ±30 ms (+22.0%)". */
char *bd_change_format_size (const BdChange *self, BdUnit unit);

/* "410 ms → 520 ms, +110 ms ±30 ms (+26.8%), slower". @verdict may be NULL. */
char *bd_change_describe (const BdChange *change, BdUnit unit, const char *verdict);

/* The verdict, which names the other function of a rename. */
char *bd_comparison_dup_verdict (const BdComparison *self, const BdFunctionChange *row);

/* How the runs were tested, what the margins mean, and the smallest change that counts. */
char *bd_comparison_dup_method (const BdComparison *self);

/* Whether it sets one heap snapshot against another. Their sizes are exact, and nothing is tested.
 */
gboolean bd_comparison_is_of_two_snapshots (const BdComparison *self);

/* Whether differences that are not confirmed are on show, as they are with one run on a side. */
gboolean bd_comparison_shows_open_changes (const BdComparison *self);
