#include "profile/bd-sample-gaps.h"

#include <stdlib.h>

#define N_PROBES 255

static int
compare_gaps (const void *a, const void *b)
{
  gint64 first = *(const gint64 *) a;
  gint64 second = *(const gint64 *) b;

  return (first > second) - (first < second);
}

static gint64
get_time (const gint64 *times, gsize stride, gsize row)
{
  return *(const gint64 *) (gconstpointer) ((const char *) times + row * stride);
}

BdSampleGaps
bd_sample_gaps_probe (const gint64 *times, gsize stride, guint32 n_rows)
{
  gint64 gaps_ns[N_PROBES];
  guint n_probes = MIN (N_PROBES, MAX (n_rows, 1) - 1);
  guint n_gaps = 0;

  for (guint i = 0; i < n_probes; i++)
    {
      gsize row = (guint64) i * (n_rows - 1) / n_probes;
      gint64 gap_ns;

      if (!__builtin_sub_overflow (get_time (times, stride, row + 1), get_time (times, stride, row),
                                   &gap_ns) &&
          gap_ns > 0)
        gaps_ns[n_gaps++] = gap_ns;
    }

  if (n_gaps == 0)
    return (BdSampleGaps){ 0 };

  qsort (gaps_ns, n_gaps, sizeof *gaps_ns, compare_gaps);
  return (BdSampleGaps){ gaps_ns[(n_gaps - 1) / 4], gaps_ns[(n_gaps - 1) / 2],
                         gaps_ns[n_gaps * 3 / 4] };
}
