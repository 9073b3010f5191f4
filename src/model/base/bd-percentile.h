#pragma once

#include <glib.h>

/* Sorts @values and returns that @percentile (0 to 100) of them by nearest rank: the least value
 * that at least so many percent do not exceed. There must be at least one.
 */
gint64 bd_percentile_select (gint64 *values, guint32 n_values, double percentile);

/* For qsort(): the smallest first. */
int bd_compare_doubles (const void *a, const void *b);
