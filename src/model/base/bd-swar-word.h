#pragma once

#include <glib.h>
#include <string.h>

/* Eight bytes of text at a time, in plain integer arithmetic that every processor has. The first
 * byte is the word's lowest. Loads do not check for the end of the text, so it must be padded.
 */
typedef guint64 BdSwarWord;

#define BD_SWAR_WORD_BYTES 8
#define BD_SWAR_WORD_REPEAT(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (guint8) (byte))

static inline BdSwarWord
bd_swar_word_load (const char *pos)
{
  BdSwarWord word;

  memcpy (&word, pos, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* Zeroes all but the first @n_bytes, of which there are fewer than 8. */
static inline BdSwarWord
bd_swar_word_keep (BdSwarWord word, gsize n_bytes)
{
  return word & ((G_GUINT64_CONSTANT (1) << 8 * n_bytes) - 1);
}

/* Returns the position of the first byte of @matches that is not 0. There is one. */
static inline guint
bd_swar_word_first_match (BdSwarWord matches)
{
  return (guint) __builtin_ctzll (matches) / 8;
}

/* Returns the highest bit of each byte that is no decimal digit. Only the first such byte is sure
 * to be right if there is one beyond ASCII.
 */
static inline BdSwarWord
bd_swar_word_find_non_digits (BdSwarWord word)
{
  BdSwarWord values = word ^ BD_SWAR_WORD_REPEAT ('0');

  return ((values + BD_SWAR_WORD_REPEAT (0x80 - 10)) | values) & BD_SWAR_WORD_REPEAT (0x80);
}

/* Counts the decimal digits that the word starts with. */
static inline guint
bd_swar_word_count_digits (BdSwarWord word)
{
  BdSwarWord others = bd_swar_word_find_non_digits (word);

  return others != 0 ? bd_swar_word_first_match (others) : BD_SWAR_WORD_BYTES;
}

/* Returns the value of the first @n_digits, of which there are 1 to 8. */
static inline guint64
bd_swar_word_parse_digits (BdSwarWord word, guint n_digits)
{
  /* The shift puts zeros before the number. Then neighbours are joined: in twos, fours, eights. */
  BdSwarWord value = (word & BD_SWAR_WORD_REPEAT (0x0f)) << 8 * (BD_SWAR_WORD_BYTES - n_digits);

  value = (value * 10 + (value >> 8)) & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  value = (value * 100 + (value >> 16)) & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  return (value * 10000 + (value >> 32)) & G_MAXUINT32;
}

/* Reads up to 16 digits at @pos and returns how many there were. */
G_ALWAYS_INLINE static inline guint
bd_swar_word_scan_decimal (const char *pos, guint64 *value)
{
  static const guint32 powers_of_ten[] = { 1,      10,      100,      1000,     10000,
                                           100000, 1000000, 10000000, 100000000 };
  BdSwarWord word = bd_swar_word_load (pos);
  guint n_digits = bd_swar_word_count_digits (word);

  *value = n_digits > 0 ? bd_swar_word_parse_digits (word, n_digits) : 0;
  if (n_digits < BD_SWAR_WORD_BYTES)
    return n_digits;

  word = bd_swar_word_load (pos + BD_SWAR_WORD_BYTES);
  n_digits = bd_swar_word_count_digits (word);
  if (n_digits > 0)
    *value = *value * powers_of_ten[n_digits] + bd_swar_word_parse_digits (word, n_digits);

  return BD_SWAR_WORD_BYTES + n_digits;
}
