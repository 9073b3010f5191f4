#include "edit/bd-copier-private.h"

/* One metric of one track of the copy. */
typedef struct
{
  BdMetricIndex metric;
  const BdSeries **series; /* of each part; NULL where it has none */
  BdWeightColumn *weights; /* NULL if they need no column */
  gboolean is_done;
} Measure;

/* Measures that share their rows, and the columns that any part of them has. */
typedef struct
{
  BdRows *rows;
  Measure **measures;
  guint n_measures;
  BdSeries columns;
} Group;

static gboolean
have_same_rows (const Measure *first, const Measure *second, guint32 n_parts)
{
  for (guint32 part = 0; part < n_parts; part++)
    {
      const BdSeries *a = first->series[part];
      const BdSeries *b = second->series[part];

      if (a == NULL || b == NULL ? a != b : a->stacks != b->stacks)
        return FALSE;
    }

  return TRUE;
}

static void
choose_weights (Measure *measure, BdRows *rows, guint32 n_parts)
{
  const BdSeries *first = NULL;
  gboolean is_implied = TRUE;

  for (guint32 part = 0; part < n_parts; part++)
    {
      const BdSeries *series = measure->series[part];

      if (series == NULL)
        continue;

      first = first != NULL ? first : series;
      is_implied = is_implied && series->weights == NULL &&
                   (series->durations_ns == NULL) == (first->durations_ns == NULL) &&
                   series->uniform_weight == first->uniform_weight;
    }

  if (first == NULL || !is_implied)
    measure->weights = bd_rows_measure (rows, measure->metric);
  else if (first->durations_ns != NULL)
    bd_rows_measure_durations (rows, measure->metric);
  else
    bd_rows_measure_uniformly (rows, measure->metric, first->uniform_weight);
}

static void
note_columns (BdSeries *columns, const BdSeries *series)
{
  columns->times_ns = series->times_ns != NULL ? series->times_ns : columns->times_ns;
  columns->durations_ns =
      series->durations_ns != NULL ? series->durations_ns : columns->durations_ns;
  columns->idle = series->idle != NULL ? series->idle : columns->idle;
  columns->classes = series->classes != NULL ? series->classes : columns->classes;
  columns->freed_ns = series->freed_ns != NULL ? series->freed_ns : columns->freed_ns;
}

static void
copy_times (const Group *group,
            BdCopySource *source,
            const BdSeries *series,
            guint32 row,
            BdRange window)
{
  BdAllocator *allocator = source->copier->allocator;
  gint64 time_ns =
      series->times_ns != NULL ? series->times_ns[row] : source->profile->range.start_ns;
  gint64 end_ns = time_ns + (series->durations_ns != NULL ? series->durations_ns[row] : 0);
  gint64 freed_ns = series->freed_ns != NULL ? series->freed_ns[row] : BD_TIME_NEVER;

  time_ns = MAX (time_ns, window.start_ns);
  if (group->columns.times_ns != NULL)
    bd_column_append (allocator, &group->rows->times_ns, bd_copy_time (source, time_ns));
  if (group->columns.durations_ns != NULL)
    bd_column_append (allocator, &group->rows->durations_ns, MIN (end_ns, window.end_ns) - time_ns);
  if (group->columns.freed_ns != NULL)
    bd_column_append (allocator, &group->rows->freed_ns,
                      freed_ns < source->query->range.end_ns ? bd_copy_time (source, freed_ns)
                                                             : BD_TIME_NEVER);
}

/* Copies the share of @row that lies in @window. */
static void
copy_row (const Group *group, BdCopySource *source, guint32 part, guint32 row, BdRange window)
{
  BdAllocator *allocator = source->copier->allocator;
  const BdSeries *series = group->measures[0]->series[part];
  BdStackIndex stack = bd_copy_stack (source, series->stacks[row]);

  bd_column_append (allocator, &group->rows->stacks, stack);
  copy_times (group, source, series, row, window);
  if (group->columns.idle != NULL)
    bd_column_append (allocator, &group->rows->idle, series->idle != NULL && series->idle[row]);
  if (group->columns.classes != NULL)
    bd_column_append (allocator, &group->rows->classes,
                      series->classes != NULL ? bd_copy_string (source, series->classes[row]) : 0);

  for (guint i = 0; i < group->n_measures; i++)
    {
      const Measure *measure = group->measures[i];
      const BdSeries *own = measure->series[part];

      if (measure->weights != NULL)
        bd_column_append (allocator, measure->weights,
                          own->durations_ns != NULL ? bd_series_clip_weight (own, row, window)
                                                    : bd_series_get_weight (own, row));
    }
}

static void
copy_part (const Group *group, BdCopyParts parts, guint32 part)
{
  const BdSeries *series = group->measures[0]->series[part];
  BdCopySource *source = parts.items[part].source;
  const BdQuery *query = source->query;

  /* A cursor passes over the rows that have no stack, which are worth keeping for their times. */
  if (!bd_query_has_range (query) && !query->hide_idle && source->paths == NULL)
    {
      for (guint32 row = 0; row < series->n_rows; row++)
        copy_row (group, source, part, row, BD_RANGE_ALL);
      return;
    }

  BdSeriesCursor cursor =
      bd_row_filter_walk (source->filter, parts.items[part].track, series->metric, query->range);

  while (bd_series_cursor_next (&cursor))
    copy_row (group, source, part, cursor.row, cursor.range);
}

/* Copies the first of @measures, and with it all others that have the same rows. */
static void
copy_group (BdTrackBuilder *target, BdCopyParts parts, Measure *measures, guint n_measures)
{
  g_autofree Measure **members = g_new (Measure *, n_measures);
  const Measure *leader = measures;
  Group group = { bd_track_builder_add_rows (target), members };

  for (Measure *measure = measures; measure < measures + n_measures; measure++)
    if (have_same_rows (leader, measure, parts.len))
      {
        members[group.n_measures++] = measure;
        measure->is_done = TRUE;
        choose_weights (measure, group.rows, parts.len);
      }

  for (guint32 part = 0; part < parts.len; part++)
    if (leader->series[part] != NULL)
      note_columns (&group.columns, leader->series[part]);
  for (guint32 part = 0; part < parts.len; part++)
    if (leader->series[part] != NULL)
      copy_part (&group, parts, part);
}

void
bd_copy_series (BdCopier *self, BdTrackBuilder *target)
{
  BdCopyParts parts = bd_copier_get_parts (self, target->index);
  g_autofree Measure *measures = g_new (Measure, self->n_metrics);
  guint n_measures = 0;

  for (guint32 part = 0; part < parts.len; part++)
    {
      const BdTrack *track = bd_copy_part_get_track (&parts.items[part]);

      for (guint32 i = 0; i < track->n_series; i++)
        {
          BdMetricIndex metric = parts.items[part].source->metrics[track->series[i].metric];
          guint known = 0;

          while (known < n_measures && measures[known].metric != metric)
            known++;
          if (known == n_measures)
            measures[n_measures++] = (Measure){ metric, g_new0 (const BdSeries *, parts.len) };
          measures[known].series[part] = &track->series[i];
        }
    }

  for (guint i = 0; i < n_measures; i++)
    {
      if (!measures[i].is_done)
        copy_group (target, parts, measures + i, n_measures - i);
      g_free (measures[i].series);
    }
}
