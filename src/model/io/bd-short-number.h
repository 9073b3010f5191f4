#pragma once

#include <glib.h>
#include <string.h>

/* Reads the numbers that fill large tables, eight digits at a time and with no call. For anything
 * else these return NULL, and the caller turns to bd-number.h, which gives the same values.
 *
 * They return the byte after the digits and do not look for an exponent, so the caller checks that
 * a delimiter follows. BD_SHORT_NUMBER_BYTES must be readable.
 */
#define BD_SHORT_NUMBER_BYTES 40

#define BD_EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

/* Gives eight bytes as digit values, the first in the lowest byte, and counts the leading digits.
 */
G_ALWAYS_INLINE static inline guint
bd_digits_load (const char *pos, guint64 *digits)
{
  memcpy (digits, pos, sizeof *digits);
  *digits = GUINT64_FROM_LE (*digits) ^ BD_EACH_BYTE ('0');

  guint64 above_nine = (*digits | (*digits + BD_EACH_BYTE (0x7f - 9))) & BD_EACH_BYTE (0x80);

  return above_nine == 0 ? 8 : (guint) __builtin_ctzll (above_nine) / 8;
}

/* Joins neighbours three times over: digits into pairs, then fours, then all eight. */
G_ALWAYS_INLINE static inline guint64
bd_digits_join (guint64 digits)
{
  digits = (digits * (10 << 8 | 1)) >> 8 & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  digits = (digits * (100 << 16 | 1)) >> 16 & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  return (digits * (G_GUINT64_CONSTANT (10000) << 32 | 1)) >> 32;
}

/* Reads one to eight digits. */
G_ALWAYS_INLINE static inline const char *
bd_short_number_scan_integer (const char *pos, guint64 *value)
{
  guint64 digits;
  guint n_digits = bd_digits_load (pos, &digits);

  if (n_digits == 0)
    return NULL;

  *value = bd_digits_join (digits << (64 - 8 * n_digits));
  return pos + n_digits;
}

/* Reads such an integer and up to 24 decimals, as the nearest number of millionths. */
G_ALWAYS_INLINE static inline const char *
bd_short_number_scan_millionths (const char *pos, guint64 *value)
{
  pos = bd_short_number_scan_integer (pos, value);
  if (pos == NULL)
    return NULL;

  *value *= 1000000;
  if (*pos != '.')
    return pos;

  guint64 digits;
  guint n_digits = bd_digits_load (++pos, &digits);

  if (n_digits == 0)
    return NULL;

  *value += (bd_digits_join (digits & (G_MAXUINT64 >> (64 - 8 * n_digits))) + 50) / 100;
  pos += n_digits;

  for (guint i = 0; i < 2 && n_digits == 8; i++)
    {
      n_digits = bd_digits_load (pos, &digits);
      pos += n_digits;
    }

  return pos;
}
