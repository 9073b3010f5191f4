#pragma once

#include "analysis/compare/bd-comparison.h"

/* A comparison in words. An id is for JSON and CSV; all else is translated plain text. */

/* A change that could not be tested has the id "noise", since no statistics support it. */
const char *bd_verdict_get_id (BdVerdict verdict);

/* "slower" and "faster" become "more" and "less" where @unit is bytes. */
const char *bd_verdict_get_title (BdVerdict verdict, BdUnit unit);
const char *bd_method_get_id (BdMethod method);

/* "+120 ms", and "0" for no change. */
char *bd_change_format_difference (const BdChange *self, BdUnit unit);

/* "+12.5%" of what it was before; empty if that was nothing. */
char *bd_change_format_percent (const BdChange *self);

/* "±8 ms"; empty if it was not tested. */
char *bd_change_format_margin (const BdChange *self, BdUnit unit);

/* "410 ms → 520 ms, +110 ms ±30 ms (+26.8%), slower". @verdict may be NULL. */
char *bd_change_describe (const BdChange *change, BdUnit unit, const char *verdict);

/* The verdict, which names the other function of a rename. */
char *bd_comparison_dup_verdict (const BdComparison *self, const BdFunctionChange *row);

/* The overall change and its verdict, in one sentence. */
char *bd_comparison_dup_headline (const BdComparison *self);

/* Which test was used, how far it can be trusted, and the smallest change that counts. */
char *bd_comparison_dup_method (const BdComparison *self);
