#include "analysis/chart/bd-chart.h"

#include "analysis/query/bd-matcher.h"

typedef struct
{
  const BdProfile *profile;
  BdMatcher *matcher;
  const guint64 *call_bits; /* whether each matches */
  const BdMarker *markers;
} Sieve;

/* Returns a bit for each call. Unlike the calls, these can be read row by row from the cache. */
static guint64 *
flag_calls (BdAllocator *allocator, const BdCallSequence *sequence, const guint8 *functions)
{
  guint64 *bits = bd_allocator_new0 (allocator, guint64, sequence->n_calls / 64 + 1);

  for (BdCallIndex call = 0; bits != NULL && call < sequence->n_calls; call++)
    if (functions[sequence->calls[call].function])
      bits[call / 64] |= G_GUINT64_CONSTANT (1) << call % 64;

  return bits;
}

static gboolean
call_matches (gconstpointer data, guint32 call)
{
  const Sieve *sieve = data;

  return sieve->call_bits[call / 64] >> call % 64 & 1;
}

static gboolean
marker_matches (gconstpointer data, guint32 marker)
{
  const Sieve *sieve = data;

  return bd_matcher_matches_string (sieve->matcher, sieve->profile, sieve->markers[marker].name);
}

BdChartMatches *
bd_chart_matches_new (const BdChart *chart, const char *text, GError **error)
{
  g_autoptr (BdMatcher) matcher = bd_matcher_new (text, error);

  if (matcher == NULL)
    return NULL;

  const BdProfile *profile = chart->profile;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdChartMatches) self = g_new0 (BdChartMatches, 1);
  g_autofree guint8 *functions = bd_allocator_new0 (&allocator, guint8, profile->n_functions);

  self->chart = bd_chart_ref (chart);
  self->calls = bd_allocator_new0 (&allocator, BdBoxRows *, profile->n_tracks);
  self->markers = bd_allocator_new0 (&allocator, BdBoxRows *, profile->n_tracks);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    functions[function] = (guint8) bd_matcher_matches_function (matcher, profile, function);

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdChartThread *thread = &chart->threads[track];
      g_autofree guint64 *call_bits = flag_calls (&allocator, thread->calls, functions);
      Sieve sieve = { profile, matcher, call_bits, profile->tracks[track].markers };

      if (call_bits == NULL)
        break;

      self->calls[track] =
          bd_box_rows_new_subset (&allocator, thread->call_rows, call_matches, &sieve);
      self->markers[track] =
          bd_box_rows_new_subset (&allocator, thread->marker_rows, marker_matches, &sieve);
    }

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

static void
free_rows (BdBoxRows **rows, guint32 n_tracks)
{
  for (BdTrackIndex track = 0; rows != NULL && track < n_tracks; track++)
    g_clear_pointer (&rows[track], bd_box_rows_free);

  g_free (rows);
}

void
bd_chart_matches_free (BdChartMatches *self)
{
  free_rows (self->calls, self->chart->profile->n_tracks);
  free_rows (self->markers, self->chart->profile->n_tracks);
  bd_chart_unref (self->chart);
  g_free (self);
}
