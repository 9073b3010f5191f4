#pragma once

#include "profile/bd-tables.h"

/* Numbers and names as people read them. Numbers follow the locale, so machine-readable output
 * never uses these. Free each result with g_free().
 */

/* "738 ms", "31.1 MB", "12,522". */
char *bd_format_value (double value, BdUnit unit);
char *bd_format_duration (double duration_ns);

/* With its sign, even if that is a plus. */
char *bd_format_change (double change, BdUnit unit);

/* One unit and one number of decimals, for figures that stand in a column or side by side. */
typedef struct
{
  double step; /* what the last digit stands for */
  double unit_size;
  const char *pattern;
  int n_decimals;
} BdPrecision;

/* The last digit stands for @finest, or for the power of ten below that. */
BdPrecision bd_precision_for (double finest, BdUnit unit);

/* With @is_signed a positive @value has a plus. One that rounds to zero has no sign. */
char *bd_precision_format (const BdPrecision *self, double value, gboolean is_signed);

/* "34.2%". A share that would round to nothing is "<0.1%". */
char *bd_format_share (double value, double total);

/* Replaces what could move a terminal's cursor or reorder a line with a visible escape. */
char *bd_format_printable (const char *text);
