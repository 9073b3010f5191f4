#include "io/json/bd-json-scanner.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Square brackets differ from curly ones in this bit alone. */
#define BRACKET_SHAPE_BIT 0x20

static const char *
find_quote_portable (const char *pos, const char *end)
{
  while (pos < end && *pos != '"' && *pos != '\\')
    pos++;

  return pos;
}

static const char *
close_brackets_portable (const char *pos, const char *end, BdJsonNesting *nesting)
{
  while (pos < end && nesting->depth > 0)
    {
      char c = *pos++;

      if (nesting->escaped)
        nesting->escaped = FALSE;
      else if (c == '\\')
        nesting->escaped = TRUE;
      else if (c == '"')
        nesting->in_string = !nesting->in_string;
      else if (!nesting->in_string && (c | BRACKET_SHAPE_BIT) == '{')
        nesting->depth++;
      else if (!nesting->in_string && (c | BRACKET_SHAPE_BIT) == '}')
        nesting->depth--;
    }

  return pos;
}

static const BdJsonScanner portable_scanner = { "portable", find_quote_portable,
                                                close_brackets_portable };

#ifdef __x86_64__

#define BLOCK_BYTES 64

/* One bit for each byte of a block. */
typedef struct
{
  guint64 quotes;
  guint64 backslashes;
  guint64 openers;
  guint64 closers;
} BlockMasks;

/* Returns the bytes that follow an unescaped backslash. */
G_ALWAYS_INLINE static inline guint64
find_escaped (guint64 backslashes, BdJsonNesting *nesting)
{
  guint64 escaped = nesting->escaped ? 1 : 0;

  nesting->escaped = FALSE;
  for (backslashes &= ~escaped; backslashes != 0;)
    {
      guint64 lowest = backslashes & -backslashes;

      escaped |= lowest << 1;
      nesting->escaped = lowest << 1 == 0;
      backslashes &= ~(lowest | lowest << 1);
    }

  return escaped;
}

/* Each bit becomes the parity of the bits up to it: set from an opening quote to its partner. */
G_ALWAYS_INLINE static inline guint64
prefix_parity (guint64 bits)
{
#pragma GCC unroll 6
  for (guint shift = 1; shift < 64; shift *= 2)
    bits ^= bits << shift;

  return bits;
}

G_ALWAYS_INLINE static inline const char *
close_brackets_by_blocks (const char *pos,
                          const char *end,
                          BdJsonNesting *state,
                          BlockMasks (*classify) (const char *block))
{
  BdJsonNesting nesting = *state;

  for (; end - pos >= BLOCK_BYTES; pos += BLOCK_BYTES)
    {
      BlockMasks masks = classify (pos);
      guint64 escaped = find_escaped (masks.backslashes, &nesting);
      guint64 quoted =
          prefix_parity (masks.quotes & ~escaped) ^ (nesting.in_string ? G_MAXUINT64 : 0);
      guint64 brackets = (masks.openers | masks.closers) & ~(quoted | escaped);

      for (; brackets != 0; brackets &= brackets - 1)
        {
          int index = __builtin_ctzll (brackets);

          nesting.depth += (masks.openers >> index & 1) * 2;
          if (--nesting.depth == 0)
            {
              *state = (BdJsonNesting){ 0 };
              return pos + index + 1;
            }
        }

      nesting.in_string = quoted >> 63 != 0;
    }

  *state = nesting;
  return close_brackets_portable (pos, end, state);
}

static inline guint64
match_sse2 (__m128i bytes, char c)
{
  return (guint64) _mm_movemask_epi8 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 (c)));
}

G_ALWAYS_INLINE static inline BlockMasks
classify_sse2 (const char *block)
{
  BlockMasks masks = { 0 };

#pragma GCC unroll 4
  for (guint i = 0; i < BLOCK_BYTES; i += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) (block + i));
      __m128i curly = _mm_or_si128 (bytes, _mm_set1_epi8 (BRACKET_SHAPE_BIT));

      masks.quotes |= match_sse2 (bytes, '"') << i;
      masks.backslashes |= match_sse2 (bytes, '\\') << i;
      masks.openers |= match_sse2 (curly, '{') << i;
      masks.closers |= match_sse2 (curly, '}') << i;
    }

  return masks;
}

/* Most strings are short, so wider vectors gain nothing here. */
static const char *
find_quote_sse2 (const char *pos, const char *end)
{
  for (; pos < end; pos += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) pos);
      guint64 found = match_sse2 (bytes, '"') | match_sse2 (bytes, '\\');

      if (found != 0)
        return MIN (pos + __builtin_ctzll (found), end);
    }

  return end;
}

static const char *
close_brackets_sse2 (const char *pos, const char *end, BdJsonNesting *nesting)
{
  return close_brackets_by_blocks (pos, end, nesting, classify_sse2);
}

#define TARGET_AVX2 __attribute__ ((target ("avx2,bmi")))

TARGET_AVX2 static inline guint64
match_avx2 (__m256i bytes, char c)
{
  return (guint32) _mm256_movemask_epi8 (_mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 (c)));
}

TARGET_AVX2 static inline BlockMasks
classify_avx2 (const char *block)
{
  BlockMasks masks = { 0 };

#pragma GCC unroll 2
  for (guint i = 0; i < BLOCK_BYTES; i += sizeof (__m256i))
    {
      __m256i bytes = _mm256_loadu_si256 ((const __m256i *) (block + i));
      __m256i curly = _mm256_or_si256 (bytes, _mm256_set1_epi8 (BRACKET_SHAPE_BIT));

      masks.quotes |= match_avx2 (bytes, '"') << i;
      masks.backslashes |= match_avx2 (bytes, '\\') << i;
      masks.openers |= match_avx2 (curly, '{') << i;
      masks.closers |= match_avx2 (curly, '}') << i;
    }

  return masks;
}

TARGET_AVX2 static const char *
close_brackets_avx2 (const char *pos, const char *end, BdJsonNesting *nesting)
{
  return close_brackets_by_blocks (pos, end, nesting, classify_avx2);
}

static const BdJsonScanner sse2_scanner = { "sse2", find_quote_sse2, close_brackets_sse2 };
static const BdJsonScanner avx2_scanner = { "avx2", find_quote_sse2, close_brackets_avx2 };

#endif

const BdJsonScanner *const *
bd_json_scanner_list (void)
{
#ifdef __x86_64__
  static const BdJsonScanner *const scanners[] = { &avx2_scanner, &sse2_scanner, &portable_scanner,
                                                   NULL };

  return __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi") ? scanners
                                                                           : scanners + 1;
#else
  static const BdJsonScanner *const scanners[] = { &portable_scanner, NULL };

  return scanners;
#endif
}
