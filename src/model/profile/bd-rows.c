#include "profile/bd-rows-private.h"

#include <math.h>

#include "base/bd-time-sort.h"

static void
measure_free (gpointer data)
{
  BdMeasure *measure = data;

  bd_column_clear (&measure->weights);
  g_free (measure);
}

static BdMeasure *
ensure_measure (BdRows *self, BdMetricIndex metric, BdMeasureKind kind)
{
  BdMeasure *measure = NULL;

  for (guint i = 0; measure == NULL && i < self->measures->len; i++)
    if (((BdMeasure *) self->measures->pdata[i])->metric == metric)
      measure = self->measures->pdata[i];

  if (measure == NULL)
    {
      measure = g_new0 (BdMeasure, 1);
      measure->metric = metric;
      g_ptr_array_add (self->measures, measure);
    }

  if (kind != BD_MEASURE_COLUMN)
    bd_column_clear (&measure->weights);
  measure->kind = kind;
  return measure;
}

void
bd_rows_measure_uniformly (BdRows *self, BdMetricIndex metric, double weight)
{
  ensure_measure (self, metric, BD_MEASURE_UNIFORM)->uniform_weight = weight;
}

BdWeightColumn *
bd_rows_measure (BdRows *self, BdMetricIndex metric)
{
  return &ensure_measure (self, metric, BD_MEASURE_COLUMN)->weights;
}

void
bd_rows_measure_gaps (BdRows *self, BdMetricIndex metric, gint64 last_ns)
{
  ensure_measure (self, metric, BD_MEASURE_GAPS)->uniform_weight = (double) last_ns;
}

void
bd_rows_measure_durations (BdRows *self, BdMetricIndex metric)
{
  ensure_measure (self, metric, BD_MEASURE_DURATIONS);
}

gboolean
bd_rows_are_whole (const BdRows *self)
{
  guint32 n_rows = self->stacks.len;
  const guint32 lengths[] = {
    self->times_ns.len, self->durations_ns.len, self->idle.len,
    self->classes.len,  self->freed_ns.len,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lengths); i++)
    if (lengths[i] != 0 && lengths[i] != n_rows)
      return FALSE;

  for (guint i = 0; i < self->measures->len; i++)
    {
      const BdMeasure *measure = self->measures->pdata[i];

      if (measure->weights.len != 0 && measure->weights.len != n_rows)
        return FALSE;
    }

  return self->durations_ns.len <= self->times_ns.len;
}

#define sort_column(allocator, order, column)                                                      \
  bd_time_sort_apply (allocator, order, (column)->len, (column)->items, sizeof *(column)->items)

static void
sort_rows (BdRows *self, BdAllocator *allocator)
{
  g_autofree guint32 *order =
      bd_time_sort_order (allocator, self->times_ns.items, sizeof (gint64), self->times_ns.len);

  sort_column (allocator, order, &self->stacks);
  sort_column (allocator, order, &self->times_ns);
  sort_column (allocator, order, &self->durations_ns);
  sort_column (allocator, order, &self->idle);
  sort_column (allocator, order, &self->classes);
  sort_column (allocator, order, &self->freed_ns);
  for (guint i = 0; i < self->measures->len; i++)
    sort_column (allocator, order, &((BdMeasure *) self->measures->pdata[i])->weights);
}

static void
weigh_gaps (const BdRows *self, BdAllocator *allocator, BdMeasure *measure)
{
  const gint64 *times_ns = self->times_ns.items;
  guint32 n_rows = self->times_ns.len;

  if (n_rows == 0 || !bd_column_reserve (allocator, &measure->weights, n_rows))
    return;

  for (guint32 row = 0; row + 1 < n_rows; row++)
    measure->weights.items[row] = (double) (times_ns[row + 1] - times_ns[row]);
  measure->weights.items[n_rows - 1] = measure->uniform_weight;
  measure->weights.len = n_rows;
}

/* A series with durations and no weights is weighed by its durations, so others need weights. */
static void
spell_out_weights (const BdRows *self, BdAllocator *allocator, BdMeasure *measure)
{
  for (guint32 row = 0; row < self->stacks.len; row++)
    bd_column_append (allocator, &measure->weights, measure->uniform_weight);
}

static void
sum_weights (const BdRows *self, BdMeasure *measure)
{
  const BdSeries series = {
    .weights = measure->weights.len > 0 ? measure->weights.items : NULL,
    .uniform_weight = measure->uniform_weight,
    .durations_ns = self->durations_ns.len > 0 ? self->durations_ns.items : NULL,
  };
  double total = 0;
  double magnitude = 0;

  for (guint32 row = 0; row < self->stacks.len; row++)
    {
      double weight = self->stacks.items[row] != BD_NONE ? bd_series_get_weight (&series, row) : 0;

      total += weight;
      magnitude += fabs (weight);
    }

  measure->total = total;
  measure->magnitude = magnitude;
}

void
bd_rows_settle (BdRows *self, BdAllocator *allocator)
{
  sort_rows (self, allocator);
  if (bd_allocator_failed (allocator))
    return;

  for (guint32 row = 0; row < self->durations_ns.len; row++)
    {
      const gint64 *time_ns = &self->times_ns.items[row];
      gint64 room_ns = (row + 1 < self->times_ns.len ? time_ns[1] : BD_TIME_LIMIT) - time_ns[0];

      self->durations_ns.items[row] = CLAMP (self->durations_ns.items[row], 0, room_ns);
    }

  for (guint i = 0; i < self->measures->len; i++)
    {
      BdMeasure *measure = self->measures->pdata[i];

      if (measure->kind == BD_MEASURE_GAPS)
        weigh_gaps (self, allocator, measure);
      if (measure->kind == BD_MEASURE_UNIFORM && self->durations_ns.len > 0)
        spell_out_weights (self, allocator, measure);
      if (!bd_allocator_failed (allocator))
        sum_weights (self, measure);
    }
}

static void
rows_free (gpointer data)
{
  BdRows *self = data;

  bd_column_clear (&self->stacks);
  bd_column_clear (&self->times_ns);
  bd_column_clear (&self->durations_ns);
  bd_column_clear (&self->idle);
  bd_column_clear (&self->classes);
  bd_column_clear (&self->freed_ns);
  g_ptr_array_unref (self->measures);
  g_free (self);
}

BdTrackBuilder *
bd_track_builder_new (BdTrackIndex index)
{
  BdTrackBuilder *self = g_new0 (BdTrackBuilder, 1);

  self->index = index;
  self->rows = g_ptr_array_new_with_free_func (rows_free);
  return self;
}

void
bd_track_builder_free (BdTrackBuilder *self)
{
  bd_column_clear (&self->spans);
  bd_column_clear (&self->nested_spans);
  bd_column_clear (&self->markers);
  bd_column_clear (&self->flow_events);
  bd_column_clear (&self->event_stacks);
  bd_column_clear (&self->payload_strings);
  g_ptr_array_unref (self->rows);
  g_free (self);
}

BdRows *
bd_track_builder_add_rows (BdTrackBuilder *self)
{
  BdRows *rows = g_new0 (BdRows, 1);

  rows->measures = g_ptr_array_new_with_free_func (measure_free);
  g_ptr_array_add (self->rows, rows);
  return rows;
}

BdRows *
bd_track_builder_add_samples (BdTrackBuilder *self)
{
  BdRows *rows = bd_track_builder_add_rows (self);

  rows->are_samples = TRUE;
  return rows;
}

BdRange
bd_track_builder_find_row_times (const BdTrackBuilder *self)
{
  BdRange range = { BD_TIME_LIMIT, -BD_TIME_LIMIT };

  for (guint r = 0; r < self->rows->len; r++)
    {
      const BdTimeColumn *times_ns = &((const BdRows *) self->rows->pdata[r])->times_ns;

      for (guint32 i = 0; i < times_ns->len; i++)
        {
          range.start_ns = MIN (range.start_ns, times_ns->items[i]);
          range.end_ns = MAX (range.end_ns, times_ns->items[i]);
        }
    }

  return range;
}
