#include "analysis/bd-peak-index.h"

#include "profile/bd-time-sort.h"

#define BLOCK_SIZE 16

static guint32
get_higher (const BdPeakIndex *self, guint32 point, guint32 other)
{
  return self->counter->values[other] > self->counter->values[point] ? other : point;
}

static guint32
scan (const BdPeakIndex *self, guint32 peak, guint32 start, guint32 end)
{
  for (guint32 point = start; point < end; point++)
    peak = get_higher (self, peak, point);

  return peak;
}

BdPeakIndex *
bd_peak_index_new (BdAllocator *allocator, const BdCounter *counter)
{
  g_autoptr (BdPeakIndex) self = g_new0 (BdPeakIndex, 1);
  guint32 n_blocks = counter->n_points / BLOCK_SIZE;

  self->counter = counter;
  self->n_blocks = n_blocks;
  self->peaks = bd_allocator_new0 (allocator, guint32, 2 * n_blocks);
  if (bd_allocator_failed (allocator))
    return NULL;

  for (guint32 block = 0; block < n_blocks; block++)
    self->peaks[n_blocks + block] =
        scan (self, block * BLOCK_SIZE, block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE);
  for (guint32 node = n_blocks; node-- > 1;)
    self->peaks[node] = get_higher (self, self->peaks[2 * node], self->peaks[2 * node + 1]);

  for (guint32 point = 0; point < counter->n_points; point++)
    {
      double value = counter->values[point];

      self->lowest = point > 0 ? MIN (self->lowest, value) : value;
      self->highest = point > 0 ? MAX (self->highest, value) : value;
    }

  return g_steal_pointer (&self);
}

void
bd_peak_index_free (BdPeakIndex *self)
{
  g_free (self->peaks);
  g_free (self);
}

static guint32
count_points_before (const BdCounter *counter, gint64 time_ns)
{
  return bd_time_lower_bound (counter->times_ns, sizeof (gint64), counter->n_points, time_ns);
}

guint32
bd_peak_index_find (const BdPeakIndex *self, BdRange range)
{
  guint32 start = MAX (count_points_before (self->counter, range.start_ns + 1), 1) - 1;
  guint32 end = count_points_before (self->counter, MAX (range.end_ns, range.start_ns + 1));
  guint32 low = start / BLOCK_SIZE + 1;
  guint32 high = end / BLOCK_SIZE;

  if (end == 0)
    return BD_NONE;
  if (low >= high)
    return scan (self, start, start, end);

  guint32 peak = scan (self, scan (self, start, start, low * BLOCK_SIZE), high * BLOCK_SIZE, end);

  for (low += self->n_blocks, high += self->n_blocks; low < high; low /= 2, high /= 2)
    {
      if (low % 2 == 1)
        peak = get_higher (self, peak, self->peaks[low++]);
      if (high % 2 == 1)
        peak = get_higher (self, peak, self->peaks[--high]);
    }

  return peak;
}
