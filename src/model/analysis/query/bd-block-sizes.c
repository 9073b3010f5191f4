#include "config.h"

#include "analysis/query/bd-block-sizes.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-tokens.h"

#define LARGEST_SIZE 0x1p63
#define ALL_SIZES ((BdSizeRange){ 0, G_MAXUINT64 })

BdBlockSizes
bd_block_sizes_find (const BdProfile *profile, BdTrackIndex track, BdMetricIndex metric)
{
  const BdTrack *thread = &profile->tracks[track];
  const BdSeries *wanted = bd_track_get_series (thread, metric);
  gboolean follows_blocks = FALSE;
  BdBlockSizes self = { NULL };

  /* Backwards, since the first two series of some rows weigh all of them and later ones a part. */
  for (guint32 i = thread->n_series; wanted != NULL && i-- > 0;)
    {
      const BdSeries *series = &thread->series[i];
      BdUnit unit = profile->metrics[series->metric].unit;

      follows_blocks |= series->freed_ns != NULL;
      if (series->stacks == wanted->stacks && unit == BD_UNIT_BYTES)
        self.bytes = series;
      else if (series->stacks == wanted->stacks && unit == BD_UNIT_COUNT)
        self.counts = series;
    }

  return follows_blocks && self.bytes != NULL && self.counts != NULL ? self
                                                                     : (BdBlockSizes){ NULL };
}

gboolean
bd_block_sizes_require (const BdProfile *profile, BdMetricIndex metric, GError **error)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_block_sizes_find (profile, track, metric).bytes != NULL)
      return TRUE;

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                       _ ("This profile does not record the sizes of single blocks."));
  return FALSE;
}

guint64
bd_block_sizes_get (BdBlockSizes self, guint32 row)
{
  double count = bd_series_get_weight (self.counts, row);
  double size_bytes = count > 0 ? bd_series_get_weight (self.bytes, row) / count : 0;

  return (guint64) CLAMP (size_bytes + 0.5, 0, LARGEST_SIZE);
}

gboolean
bd_size_range_parse (const char *text, BdSizeRange *range, GError **error)
{
  const char *dots = strstr (text, "..");
  BdSlice low = dots != NULL ? bd_slice_between (text, dots) : bd_slice_from_string (text);
  BdSlice high = dots != NULL ? bd_slice_from_string (dots + 2) : low;

  *range = ALL_SIZES;
  if ((low.len == 0 || bd_tokens_parse_decimal (low, &range->min_bytes)) &&
      (high.len == 0 || bd_tokens_parse_decimal (high, &range->max_bytes)) &&
      range->min_bytes <= range->max_bytes)
    return TRUE;

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                       _ ("Give sizes in bytes, as in “64”, “65..128” or “1024..”."));
  return FALSE;
}

void
bd_query_set_block_sizes (BdQuery *query, const BdSizeRange *range)
{
  for (guint i = bd_query_get_n_transforms (query); i-- > 0;)
    if (bd_query_get_transform (query, i)->kind == BD_TRANSFORM_BLOCK_SIZE)
      bd_query_remove_transform (query, i);

  if (range == NULL)
    return;

  g_autofree char *text = g_strdup_printf ("%" G_GUINT64_FORMAT "..%" G_GUINT64_FORMAT,
                                           range->min_bytes, range->max_bytes);
  g_autoptr (BdTransform) transform =
      bd_transform_new_for_text (BD_TRANSFORM_BLOCK_SIZE, query->frames, text);

  bd_query_add_transform (query, transform);
}

BdSizeRange
bd_query_get_block_sizes (const BdQuery *query)
{
  BdSizeRange kept = ALL_SIZES;

  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    {
      const BdTransform *transform = bd_query_get_transform (query, i);
      BdSizeRange range;

      if (transform->kind == BD_TRANSFORM_BLOCK_SIZE &&
          bd_size_range_parse (transform->text, &range, NULL))
        kept = (BdSizeRange){ MAX (kept.min_bytes, range.min_bytes),
                              MIN (kept.max_bytes, range.max_bytes) };
    }

  return kept;
}

static guint8 *
flag_rows_outside (BdBlockSizes sizes, BdSizeRange range, BdAllocator *allocator)
{
  guint8 *flags = bd_allocator_new0 (allocator, guint8, sizes.bytes->n_rows);

  for (guint32 row = 0; flags != NULL && row < sizes.bytes->n_rows; row++)
    {
      guint64 size_bytes = bd_block_sizes_get (sizes, row);

      flags[row] = size_bytes < range.min_bytes || size_bytes > range.max_bytes;
    }

  return flags;
}

gboolean
bd_block_sizes_find_hidden (const BdProfile *profile,
                            const BdQuery *query,
                            GHashTable **hidden,
                            GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  BdSizeRange kept = bd_query_get_block_sizes (query);

  if (bd_size_range_equal (kept, ALL_SIZES))
    return TRUE;

  *hidden = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    for (guint32 i = 0; i < profile->tracks[track].n_series; i++)
      {
        const BdSeries *series = &profile->tracks[track].series[i];
        BdBlockSizes sizes = bd_block_sizes_find (profile, track, series->metric);

        if (sizes.bytes == series)
          g_hash_table_insert (*hidden, bd_unconst (series->stacks),
                               flag_rows_outside (sizes, kept, &allocator));
      }

  return bd_allocator_check (&allocator, error);
}
