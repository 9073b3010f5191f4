#include "analysis/query/bd-text-clue.h"

/* Setting this bit makes a letter lower case. */
#define CASE_BIT 0x20

/* The compiler maps this to the machine's vectors, or to plain words where it has none. */
typedef signed char Bytes __attribute__ ((vector_size (16)));

/* Without regard to case, k and s also match the Kelvin sign and the long s. */
static gboolean
stands_for_itself (char c, gboolean ignores_case)
{
  if (ignores_case && strchr ("kKsS", c) != NULL)
    return FALSE;

  return g_ascii_isalnum (c) || strchr (" !\"#%&',-/:;<=>@_~", c) != NULL;
}

/* Takes the longest run of plain characters before the first group, class, escape or count. */
char *
bd_text_clue_for_expression (const char *expression, gboolean ignores_case)
{
  BdSlice longest = BD_SLICE_EMPTY;
  const char *end = expression + strcspn (expression, "([\\{");
  const char *start = expression;

  /* A quantifier reaches back across a comment or an empty quotation. */
  if (strchr (expression, '|') != NULL || strstr (expression, "(?") != NULL ||
      strstr (expression, "\\E") != NULL)
    return NULL;

  for (const char *pos = expression; pos < end; pos++)
    {
      gboolean may_be_absent = pos[1] == '?' || pos[1] == '*' || pos[1] == '{';

      if (may_be_absent || !stands_for_itself (*pos, ignores_case))
        start = pos + 1;
      else if ((gsize) (pos + 1 - start) > longest.len)
        longest = bd_slice_between (start, pos + 1);
    }

  return longest.len > 0 ? g_ascii_strdown (longest.data, (gssize) longest.len) : NULL;
}

static inline Bytes
load (const char *text)
{
  Bytes bytes;

  memcpy (&bytes, text, sizeof bytes);
  return bytes;
}

static inline gboolean
is_any_set (Bytes bytes)
{
  guint64 halves[2];

  memcpy (halves, &bytes, sizeof halves);
  return (halves[0] | halves[1]) != 0;
}

static gboolean
holds_clue (BdSlice text, const char *clue, gsize len)
{
  if (text.len < len)
    return FALSE;

  const char *last_start = bd_slice_end (text) - len;
  signed char first = (signed char) (clue[0] | CASE_BIT);
  signed char last = (signed char) (clue[len - 1] | CASE_BIT);

  /* Few places have both the first and the last character in the right spot. */
  for (const char *pos = text.data; pos <= last_start; pos += sizeof (Bytes))
    {
      Bytes hits = ((load (pos) | CASE_BIT) == first) & ((load (pos + len - 1) | CASE_BIT) == last);

      if (!is_any_set (hits))
        continue;

      for (guint i = 0; i < sizeof (Bytes) && pos + i <= last_start; i++)
        if (hits[i] != 0 && g_ascii_strncasecmp (pos + i, clue, len) == 0)
          return TRUE;
    }

  return FALSE;
}

/* An escape may stand for any character. */
gboolean
bd_text_clue_may_be_in_json (const char *clue, BdSlice json)
{
  return holds_clue (json, clue, strlen (clue)) || memchr (json.data, '\\', json.len) != NULL;
}
