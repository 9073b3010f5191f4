#include "analysis/memory/bd-size-histogram.h"

#include "analysis/query/bd-row-filter.h"

#define FIRST_BIN_BITS 3

static guint
find_bin (guint64 size_bytes)
{
  return g_bit_storage ((MAX (size_bytes, 1) - 1) | ((1 << FIRST_BIN_BITS) - 1)) - FIRST_BIN_BITS;
}

static void
add_weights (BdSizeBin *bins, BdBlockSizes sizes, BdSeriesCursor cursor, gboolean are_counts)
{
  while (sizes.bytes != NULL && bd_series_cursor_next (&cursor))
    {
      BdSizeBin *bin = &bins[find_bin (bd_block_sizes_get (sizes, cursor.row))];

      *(are_counts ? &bin->count : &bin->bytes) += cursor.weight;
    }
}

BdSizeHistogram *
bd_size_histogram_new (const BdProfile *profile,
                       const BdQuery *query,
                       BdMetricPair pair,
                       GError **error)
{
  g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, error);
  BdSizeBin bins[BD_SIZE_HISTOGRAM_MAX_BINS] = { 0 };

  if (filter == NULL)
    return NULL;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      {
        add_weights (bins, bd_block_sizes_find (profile, track, pair.bytes),
                     bd_row_filter_walk (filter, track, pair.bytes, query->range), FALSE);
        add_weights (bins, bd_block_sizes_find (profile, track, pair.count),
                     bd_row_filter_walk (filter, track, pair.count, query->range), TRUE);
      }

  BdSizeHistogram *self = g_new0 (BdSizeHistogram, 1);
  guint n_added = 0;

  for (guint bin = 0; bin < BD_SIZE_HISTOGRAM_MAX_BINS; bin++)
    {
      guint64 max_bytes = (guint64) 1 << (bin + FIRST_BIN_BITS);

      if (n_added == 0 && bins[bin].count == 0)
        continue;

      bins[bin].sizes = (BdSizeRange){ bin > 0 ? max_bytes / 2 + 1 : 0, max_bytes };
      self->bins[n_added++] = bins[bin];
      self->count += bins[bin].count;
      self->largest_count = MAX (self->largest_count, bins[bin].count);
      self->bytes += bins[bin].bytes;
      if (bins[bin].count != 0)
        self->n_bins = n_added;
    }

  return self;
}
