#include "base/bd-number.h"

#include <math.h>

#define MAX_DIGITS 19 /* any 19 digits fit in 64 bits */
#define MAX_EXPONENT 100000

static const guint64 powers_of_ten[MAX_DIGITS + 1] = {
  1ULL,
  10ULL,
  100ULL,
  1000ULL,
  10000ULL,
  100000ULL,
  1000000ULL,
  10000000ULL,
  100000000ULL,
  1000000000ULL,
  10000000000ULL,
  100000000000ULL,
  1000000000000ULL,
  10000000000000ULL,
  100000000000000ULL,
  1000000000000000ULL,
  10000000000000000ULL,
  100000000000000000ULL,
  1000000000000000000ULL,
  10000000000000000000ULL,
};

/* @mantissa times 10^@exponent. */
typedef struct
{
  guint64 mantissa;
  gint64 exponent;
  gboolean negative;
  int first_dropped_digit; /* -1 if the mantissa holds them all */
} Decimal;

static inline gboolean
is_digit (char c)
{
  return (guint8) (c - '0') < 10;
}

G_ALWAYS_INLINE static inline const char *
scan_digits (const char *pos, const char *end, gboolean in_fraction, Decimal *decimal)
{
  const char *start = pos;

  for (; pos < end && is_digit (*pos) && decimal->mantissa < powers_of_ten[MAX_DIGITS - 1]; pos++)
    decimal->mantissa = decimal->mantissa * 10 + (guint64) (*pos - '0');
  if (in_fraction)
    decimal->exponent -= pos - start;

  for (; G_UNLIKELY (pos < end && is_digit (*pos)); pos++)
    {
      if (decimal->first_dropped_digit < 0)
        decimal->first_dropped_digit = *pos - '0';
      if (!in_fraction)
        decimal->exponent++;
    }

  return pos;
}

/* Returns @pos, which is at the `e`, if no digits follow it. */
static const char *
scan_exponent (const char *pos, const char *end, gint64 *exponent)
{
  const char *digit = pos + 1;
  gboolean negative = digit < end && *digit == '-';
  gint64 value = 0;

  if (digit < end && (*digit == '-' || *digit == '+'))
    digit++;
  if (digit == end || !is_digit (*digit))
    return pos;

  for (; digit < end && is_digit (*digit); digit++)
    value = MIN (value * 10 + (*digit - '0'), MAX_EXPONENT);

  *exponent = negative ? -value : value;
  return digit;
}

G_ALWAYS_INLINE static inline gsize
scan_decimal (BdSlice text, Decimal *decimal)
{
  const char *pos = text.data;
  const char *end = bd_slice_end (text);

  *decimal = (Decimal){ .negative = pos < end && *pos == '-', .first_dropped_digit = -1 };
  pos += decimal->negative;

  const char *digits = pos;

  pos = scan_digits (pos, end, FALSE, decimal);
  if (end - pos >= 2 && pos[0] == '.' && is_digit (pos[1]))
    pos = scan_digits (pos + 1, end, TRUE, decimal);
  if (pos == digits)
    return 0;

  if (G_UNLIKELY (pos < end && (*pos == 'e' || *pos == 'E')))
    {
      gint64 exponent = 0;

      pos = scan_exponent (pos, end, &exponent);
      decimal->exponent += exponent;
    }

  return (gsize) (pos - text.data);
}

gsize
bd_number_scan_scaled (BdSlice text, guint decimals, gint64 *value)
{
  Decimal decimal;
  gsize used = scan_decimal (text, &decimal);
  gint64 shift = decimal.exponent + decimals;
  guint64 magnitude = decimal.mantissa;

  if (shift == 0)
    magnitude += decimal.first_dropped_digit >= 5;
  else if (magnitude == 0 || shift < -MAX_DIGITS)
    magnitude = 0;
  else if (shift < 0)
    magnitude = (magnitude + powers_of_ten[-shift] / 2) / powers_of_ten[-shift];
  else if (shift > MAX_DIGITS ||
           !g_uint64_checked_mul (&magnitude, magnitude, powers_of_ten[shift]))
    return 0;

  if (used == 0 || magnitude > G_MAXINT64)
    return 0;

  *value = decimal.negative ? -(gint64) magnitude : (gint64) magnitude;
  return used;
}

gsize
bd_number_scan_double (BdSlice text, double *value)
{
  Decimal decimal;
  gsize used = scan_decimal (text, &decimal);

  if (used == 0)
    return 0;

  /* When both operands are exact, one operation rounds correctly. */
  if (decimal.mantissa <= 1ULL << 53 && ABS (decimal.exponent) <= MAX_DIGITS)
    {
      double mantissa = (double) decimal.mantissa;
      double scale = (double) powers_of_ten[ABS (decimal.exponent)];
      double magnitude = decimal.exponent < 0 ? mantissa / scale : mantissa * scale;

      *value = decimal.negative ? -magnitude : magnitude;
      return used;
    }

  g_autofree char *copy = g_strndup (text.data, used);
  double parsed = g_ascii_strtod (copy, NULL);

  if (!isfinite (parsed))
    return 0;

  *value = parsed;
  return used;
}

gsize
bd_number_scan_decimal (BdSlice text, guint64 *value)
{
  guint64 result = 0;
  gsize used = 0;

  for (; used < text.len && is_digit (text.data[used]); used++)
    if (!g_uint64_checked_mul (&result, result, 10) ||
        !g_uint64_checked_add (&result, result, (guint64) (text.data[used] - '0')))
      return 0;

  *value = result;
  return used;
}

gsize
bd_number_scan_hex (BdSlice text, guint64 *value)
{
  guint64 result = 0;
  gsize used = 0;

  for (; used < text.len && g_ascii_isxdigit (text.data[used]); used++)
    {
      guint8 digit = (guint8) text.data[used];

      if (result >> 60 != 0)
        return 0;
      result = result << 4 | ((digit & 0xFU) + (digit > '9' ? 9 : 0));
    }

  *value = result;
  return used;
}
