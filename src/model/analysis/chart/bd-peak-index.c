#include "analysis/chart/bd-peak-index.h"

#include "base/bd-time-sort.h"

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

/* Of the points from @start up to @end, which is BD_NONE if @end is 0. */
static guint32
find_peak (const BdPeakIndex *self, guint32 start, guint32 end)
{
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

/* At least @known points are before @time_ns. Doubling the stride is quick when few more are. */
static guint32
count_points_before (const BdCounter *counter, guint32 known, gint64 time_ns)
{
  const gint64 *times_ns = counter->times_ns + known;
  guint32 n_rest = counter->n_points - known;
  guint64 stride = 0;

  while (stride < n_rest && times_ns[stride] < time_ns)
    stride = 2 * stride + 1;

  return known +
         bd_time_lower_bound (times_ns, sizeof *times_ns, (guint32) MIN (stride, n_rest), time_ns);
}

static guint32
find_from (const BdPeakIndex *self, guint32 *known, BdRange range)
{
  guint32 n_begun = count_points_before (self->counter, *known, range.start_ns + 1);

  *known = count_points_before (self->counter, n_begun, range.end_ns);
  return find_peak (self, MAX (n_begun, 1) - 1, *known);
}

guint32
bd_peak_index_find (const BdPeakIndex *self, BdRange range)
{
  return find_from (self, &(guint32){ 0 }, range);
}

void
bd_peak_index_find_for_pixels (const BdPeakIndex *self, const BdTimeAxis *axis, guint32 *points)
{
  BdRange range = { .end_ns = axis->visible.start_ns };
  guint32 known = 0;

  for (int x = 0; x < (int) axis->width; x++)
    {
      range = (BdRange){ range.end_ns, bd_time_axis_to_time (axis, x + 1) };
      points[x] = find_from (self, &known, range);
    }
}
