#pragma once

#include "base/bd-swar-word.h"

/* Reads the numbers that fill large tables, eight digits at a time and with no call. For anything
 * else these return NULL, and the caller turns to bd-number.h, which gives the same values.
 *
 * They return the byte after what they have read, and look for neither further digits nor an
 * exponent, so the caller checks that a delimiter follows. BD_SHORT_NUMBER_BYTES must be readable.
 */
#define BD_SHORT_NUMBER_BYTES 40

/* Reads one to eight digits. */
G_ALWAYS_INLINE static inline const char *
bd_short_number_scan_integer (const char *pos, guint64 *value)
{
  BdSwarWord word = bd_swar_word_load (pos);
  guint n_digits = bd_swar_word_count_digits (word);

  if (n_digits == 0)
    return NULL;

  *value = bd_swar_word_parse_digits (word, n_digits);
  return pos + n_digits;
}

/* Reads such an integer and up to 24 decimals, as the nearest number of millionths. */
G_ALWAYS_INLINE static inline const char *
bd_short_number_scan_millionths (const char *pos, guint64 *value)
{
  /* Most are gaps between samples. With a branch, the decimals need not wait for a digit count. */
  if (pos[1] == '.' && (guint8) (pos[0] - '0') < 10)
    *value = (guint64) (*pos++ - '0');
  else
    pos = bd_short_number_scan_integer (pos, value);
  if (pos == NULL)
    return NULL;

  *value *= 1000000;
  if (*pos != '.')
    return pos;

  BdSwarWord word = bd_swar_word_load (++pos);
  guint n_digits = bd_swar_word_count_digits (word);

  if (n_digits == 0)
    return NULL;

  /* Zeroed bytes parse as the digit 0, which fills the decimals up to eight. */
  word &= G_MAXUINT64 >> 8 * (BD_SWAR_WORD_BYTES - n_digits);
  *value += (bd_swar_word_parse_digits (word, BD_SWAR_WORD_BYTES) + 50) / 100;
  pos += n_digits;

  for (guint i = 0; i < 2 && n_digits == BD_SWAR_WORD_BYTES; i++)
    {
      n_digits = bd_swar_word_count_digits (bd_swar_word_load (pos));
      pos += n_digits;
    }

  return pos;
}
