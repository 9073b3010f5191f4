#include "analysis/chart/bd-box-rows.h"

#include "base/bd-time-sort.h"

/* Of the boxes in one pixel, this many are looked at. */
#define N_PROBES 3

/* With more boxes to a pixel than this, a search for the next pixel leaves the cache each time. */
#define DENSE_BOXES_PER_PIXEL 16
#define PREFETCH_PIXELS 8

typedef struct
{
  const BdBoxRows *rows;
  gint64 origin_ns;
  double pixels_per_ns;
  int width;
} Scale;

/* @get_row is given positions in @items, which is NULL for all the boxes. */
static BdBoxRows *
new_rows (BdAllocator *allocator,
          gconstpointer boxes,
          gsize box_size,
          const guint32 *items,
          guint32 n_boxes,
          BdBoxRowFunc get_row,
          gconstpointer data)
{
  g_autoptr (BdBoxRows) self = g_new0 (BdBoxRows, 1);
  g_auto (BdIndexColumn) places = { 0 };

  for (guint32 i = 0; i < n_boxes; i++)
    {
      guint32 row = get_row != NULL ? get_row (data, i) : 0;

      if (row == BD_NONE)
        continue;

      while (places.len <= row)
        {
          if (!bd_column_reserve (allocator, &places, 1))
            return NULL;
          places.items[places.len++] = 0;
        }
      places.items[row]++;
    }

  *self = (BdBoxRows){ boxes, box_size, places.len };
  self->row_starts = bd_allocator_new0 (allocator, guint32, (gsize) places.len + 1);
  self->items = bd_allocator_new0 (allocator, guint32, n_boxes);
  self->ranges = bd_allocator_new0 (allocator, BdRange, n_boxes);
  if (bd_allocator_failed (allocator))
    return NULL;

  for (guint32 row = 0; row < self->n_rows; row++)
    {
      self->row_starts[row + 1] = self->row_starts[row] + places.items[row];
      places.items[row] = self->row_starts[row];
    }

  for (guint32 i = 0; i < n_boxes; i++)
    {
      guint32 row = get_row != NULL ? get_row (data, i) : 0;

      if (row == BD_NONE)
        continue;

      guint32 item = items != NULL ? items[i] : i;

      self->ranges[places.items[row]] = bd_box_rows_get_range (self, item);
      self->items[places.items[row]++] = item;
    }

  return g_steal_pointer (&self);
}

BdBoxRows *
bd_box_rows_new (BdAllocator *allocator,
                 gconstpointer boxes,
                 gsize box_size,
                 guint32 n_boxes,
                 BdBoxRowFunc get_row,
                 gconstpointer data)
{
  return new_rows (allocator, boxes, box_size, NULL, n_boxes, get_row, data);
}

static guint32
get_listed_row (gconstpointer rows, guint32 item)
{
  return ((const guint32 *) rows)[item];
}

BdBoxRows *
bd_box_rows_new_packed (BdAllocator *allocator,
                        gconstpointer boxes,
                        gsize box_size,
                        const BdIndexColumn *items,
                        guint32 max_rows)
{
  const BdBoxRows all = { boxes, box_size };
  g_autofree guint32 *rows = bd_allocator_new0 (allocator, guint32, items->len);
  g_autofree gint64 *ends_ns = bd_allocator_new0 (allocator, gint64, max_rows);
  guint32 first_row = 0;
  guint32 n_left_out = 0;

  if (bd_allocator_failed (allocator))
    return NULL;

  for (guint32 row = 0; row < max_rows; row++)
    ends_ns[row] = G_MININT64;
  for (guint32 i = 0; i < items->len && first_row == 0; i++)
    {
      BdRange range = bd_box_rows_get_range (&all, items->items[i]);

      first_row = range.start_ns == range.end_ns;
    }

  for (guint32 i = 0; i < items->len; i++)
    {
      BdRange range = bd_box_rows_get_range (&all, items->items[i]);
      guint32 row = range.start_ns == range.end_ns ? 0 : first_row;

      while (row < max_rows && ends_ns[row] > range.start_ns)
        row++;
      if (row < max_rows)
        ends_ns[row] = range.end_ns;
      rows[i] = row < max_rows ? row : BD_NONE;
      n_left_out += row >= max_rows;
    }

  BdBoxRows *self =
      new_rows (allocator, boxes, box_size, items->items, items->len, get_listed_row, rows);

  if (self != NULL)
    self->n_left_out = n_left_out;

  return self;
}

BdBoxRows *
bd_box_rows_new_subset (BdAllocator *allocator,
                        const BdBoxRows *whole,
                        BdBoxFilterFunc filter,
                        gconstpointer data)
{
  g_autoptr (BdBoxRows) self = g_new0 (BdBoxRows, 1);
  BdIndexColumn items = { 0 };
  BD_COLUMN (BdRange) ranges = { 0 };

  *self = (BdBoxRows){ whole->boxes, whole->box_size, whole->n_rows };
  self->row_starts = bd_allocator_new0 (allocator, guint32, (gsize) whole->n_rows + 1);
  for (guint32 row = 0; row < self->n_rows && self->row_starts != NULL; row++)
    {
      for (guint32 at = whole->row_starts[row]; at < whole->row_starts[row + 1]; at++)
        if (filter (data, whole->items[at]))
          {
            bd_column_append (allocator, &items, whole->items[at]);
            bd_column_append (allocator, &ranges, whole->ranges[at]);
          }

      self->row_starts[row + 1] = items.len;
    }

  self->items = items.items;
  self->ranges = ranges.items;
  return bd_allocator_failed (allocator) ? NULL : g_steal_pointer (&self);
}

void
bd_box_rows_free (BdBoxRows *self)
{
  g_free (self->row_starts);
  g_free (self->items);
  g_free (self->ranges);
  g_free (self);
}

/* Returns the first position in @row whose box ends at @time_ns or later. */
static guint32
find_end (const BdBoxRows *self, guint32 row, gint64 time_ns)
{
  guint32 first = self->row_starts[row];
  guint32 n_boxes = self->row_starts[row + 1] - first;

  return first + (n_boxes > 0 ? bd_time_lower_bound (&self->ranges[first].end_ns, sizeof (BdRange),
                                                     n_boxes, time_ns)
                              : 0);
}

static int
to_pixel (const Scale *scale, gint64 time_ns)
{
  double x = (double) (time_ns - scale->origin_ns) * scale->pixels_per_ns;

  return (int) CLAMP (x, 0, scale->width);
}

static gboolean
ends_after_pixel (const Scale *scale, guint32 position, int x)
{
  return to_pixel (scale, scale->rows->ranges[position].end_ns) > x;
}

/* Returns the first position after @low whose box ends beyond pixel @x. Doubling the stride finds
 * it in time logarithmic in the boxes that are skipped.
 */
static guint32
skip_pixel (const Scale *scale, guint32 low, guint32 end, int x)
{
  guint64 stride = 1;

  for (; low + stride < end && !ends_after_pixel (scale, (guint32) (low + stride), x); stride *= 2)
    low += (guint32) stride;

  guint32 high = (guint32) MIN (low + stride, end);

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      if (ends_after_pixel (scale, middle, x))
        high = middle;
      else
        low = middle;
    }

  return high;
}

/* Does skip_pixel() for all pixels at once, among @n_boxes from @first. The bisections go in step,
 * so their waits for memory overlap. Free the result with g_free().
 */
static guint32 *
skip_all_pixels (const Scale *scale, guint32 first, guint32 n_boxes)
{
  guint32 *positions = g_new (guint32, scale->width);

  for (int x = 0; x < scale->width; x++)
    positions[x] = first;

  for (guint32 half; (half = n_boxes / 2) > 0; n_boxes -= half)
    for (int x = 0; x < scale->width; x++)
      {
        positions[x] += half * !ends_after_pixel (scale, positions[x] + half, x);
        __builtin_prefetch (&scale->rows->ranges[positions[x] + (n_boxes - half) / 2]);
      }

  for (int x = 0; x < scale->width; x++)
    positions[x] += !ends_after_pixel (scale, positions[x], x);

  return positions;
}

static BdBoxPiece
merge_boxes (const Scale *scale, guint32 first, guint32 n_boxes, int x)
{
  BdBoxPiece piece = { .x = x, .width = 1 };
  guint32 n_probes = MIN (n_boxes, N_PROBES);
  gint64 longest_ns = -1;
  double sum_ns = 0;

  for (guint32 i = 0; i < n_probes; i++)
    {
      guint32 position = first + i * (n_boxes / n_probes);
      BdRange range = scale->rows->ranges[position];
      gint64 length_ns = range.end_ns - range.start_ns;

      sum_ns += (double) length_ns;
      if (length_ns > longest_ns)
        {
          longest_ns = length_ns;
          piece.item = scale->rows->items[position];
        }
    }

  piece.coverage = (float) MIN (1, sum_ns * scale->pixels_per_ns * n_boxes / n_probes);
  return piece;
}

/* Fetches what merge_boxes() will look at for the boxes from @first up to @end. */
G_ALWAYS_INLINE static inline void
prefetch_probes (const BdBoxRows *self, guint32 first, guint32 end)
{
  for (guint32 i = 0; i < N_PROBES; i++)
    {
      guint32 position = first + i * ((end - first) / N_PROBES);

      __builtin_prefetch (&self->ranges[position]);
      __builtin_prefetch (&self->items[position]);
    }
}

guint
bd_box_rows_get_pieces (const BdBoxRows *self,
                        guint32 row,
                        const BdTimeAxis *axis,
                        BdBoxPiece *pieces)
{
  BdRange visible = axis->visible;
  Scale scale = { self, visible.start_ns,
                  axis->width / (double) (visible.end_ns - visible.start_ns), (int) axis->width };
  guint32 end = self->row_starts[row + 1];
  guint32 position = find_end (self, row, visible.start_ns);
  guint n_pieces = 0;

  /* A box excludes its end, unless it is empty. */
  if (position < end && self->ranges[position].start_ns < visible.start_ns &&
      self->ranges[position].end_ns == visible.start_ns)
    position++;

  guint32 n_visible = MAX (find_end (self, row, visible.end_ns), position) - position;
  g_autofree guint32 *skips = n_visible / DENSE_BOXES_PER_PIXEL > (guint32) scale.width
                                  ? skip_all_pixels (&scale, position, n_visible)
                                  : NULL;

  for (int x = 0; position < end && x < scale.width;)
    {
      BdRange range = self->ranges[position];
      int right = to_pixel (&scale, range.end_ns);
      guint32 next = position + 1;

      if (range.start_ns >= visible.end_ns)
        break;

      x = CLAMP (to_pixel (&scale, range.start_ns), x, scale.width - 1);
      if (skips != NULL && x + PREFETCH_PIXELS < scale.width)
        prefetch_probes (self, skips[x + PREFETCH_PIXELS - 1], skips[x + PREFETCH_PIXELS]);
      if (right <= x)
        next = skips != NULL ? MAX (skips[x], next) : skip_pixel (&scale, position, end, x);

      pieces[n_pieces] = right > x + 1 ? (BdBoxPiece){ self->items[position], x, right - x, 1 }
                                       : merge_boxes (&scale, position, next - position, x);
      x += pieces[n_pieces++].width;
      position = next;
    }

  return n_pieces;
}

guint32
bd_box_rows_find_nearest (const BdBoxRows *self, guint32 row, gint64 time_ns, BdRange within)
{
  guint32 after = find_end (self, row, time_ns + 1);
  guint32 nearest = BD_NONE;
  gint64 nearest_ns = G_MAXINT64;

  for (guint32 at = after - (after > self->row_starts[row]);
       at <= after && at < self->row_starts[row + 1]; at++)
    {
      BdRange range = self->ranges[at];
      gint64 distance_ns = MAX (0, MAX (range.start_ns - time_ns, time_ns - range.end_ns));
      gboolean touches = range.start_ns == range.end_ns
                             ? range.start_ns >= within.start_ns && range.start_ns <= within.end_ns
                             : range.start_ns < within.end_ns && range.end_ns > within.start_ns;

      if (touches && distance_ns <= nearest_ns)
        {
          nearest = self->items[at];
          nearest_ns = distance_ns;
        }
    }

  return nearest;
}

guint32
bd_box_rows_step (const BdBoxRows *self, guint32 row, guint32 item, int step)
{
  guint32 end = self->row_starts[row + 1];
  guint32 at = find_end (self, row, bd_box_rows_get_range (self, item).end_ns);

  /* Empty boxes may end at the same time. */
  while (at < end && self->items[at] < item)
    at++;

  at += (guint32) step;
  return at >= self->row_starts[row] && at < end ? self->items[at] : BD_NONE;
}
