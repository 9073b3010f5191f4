#pragma once

#include "base/bd-slice.h"

/* Number parsing that ignores the locale. Each scanner reads from the start of @text and returns
 * the number of bytes that it used: 0 when there is no number or when it does not fit.
 */

/* Reads `-12.5e3` and multiplies it by 10^@decimals, rounding to the nearest integer. No double is
 * involved, so 3 decimals turn epoch microseconds into exact nanoseconds.
 */
gsize bd_number_scan_scaled (BdSlice text, guint decimals, gint64 *value);

/* The result is finite. */
gsize bd_number_scan_double (BdSlice text, double *value);

/* Digits only: no sign, and no `0x`. */
gsize bd_number_scan_decimal (BdSlice text, guint64 *value);
gsize bd_number_scan_hex (BdSlice text, guint64 *value);
