#include "profile/bd-builder-private.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"

typedef BD_COLUMN (BdSeries) SeriesColumn;

typedef struct
{
  const BdBuilder *builder;
  const guint8 *idle_stacks; /* NULL if there are none */
  _Atomic gboolean has_unknown_stack;
} Settling;

static gboolean
has_known_stacks (const BdRows *rows, guint32 n_stacks)
{
  guint32 highest = 0;

  /* Adding one wraps BD_NONE round to 0. */
  for (guint32 row = 0; row < rows->stacks.len; row++)
    highest = MAX (highest, rows->stacks.items[row] + 1);

  return highest <= n_stacks;
}

/* Returns a flag for each stack, or NULL if none is idle. */
static guint8 *
find_idle_stacks (BdBuilder *self)
{
  const BdProfile *profile = self->profile;
  guint8 *idle = NULL;

  for (BdStackIndex stack = 0; stack < profile->n_stacks; stack++)
    if (profile->categories[profile->stack_categories[stack]].role == BD_ROLE_IDLE)
      {
        if (idle == NULL)
          idle = bd_allocator_new0 (&self->allocator, guint8, profile->n_stacks);
        if (idle != NULL)
          idle[stack] = TRUE;
      }

  return idle;
}

static void
mark_idle_rows (BdRows *rows, BdAllocator *allocator, const guint8 *idle_stacks)
{
  if (rows->idle.len == 0)
    {
      if (!bd_column_reserve (allocator, &rows->idle, rows->stacks.len))
        return;
      memset (rows->idle.items, 0, rows->stacks.len);
      rows->idle.len = rows->stacks.len;
    }

  for (guint32 row = 0; row < rows->stacks.len; row++)
    if (rows->stacks.items[row] != BD_NONE)
      rows->idle.items[row] |= idle_stacks[rows->stacks.items[row]];
}

static void
settle_track (guint32 index, BdAllocator *allocator, gpointer data)
{
  Settling *settling = data;
  const BdTrackBuilder *track = settling->builder->tracks->pdata[index];

  for (guint i = 0; i < track->rows->len; i++)
    {
      BdRows *rows = track->rows->pdata[i];

      if (!has_known_stacks (rows, settling->builder->profile->n_stacks))
        settling->has_unknown_stack = TRUE;
      else if (rows->stacks.len > 0)
        {
          bd_rows_settle (rows, allocator);
          if (rows->are_samples && settling->idle_stacks != NULL)
            mark_idle_rows (rows, allocator, settling->idle_stacks);
        }
    }
}

/* A column that was only reserved is absent too. */
#define keep_if_used(profile, column)                                                              \
  ((column)->len > 0 ? bd_profile_keep_column (profile, column) : NULL)

/* Returns the sum of the weights without their signs. */
static double
add_series (BdBuilder *self, BdRows *rows, SeriesColumn *out)
{
  BdProfile *profile = self->profile;
  BdSeries series = { .n_rows = rows->stacks.len };
  double magnitude = 0;

  series.times_ns = keep_if_used (profile, &rows->times_ns);
  series.stacks = keep_if_used (profile, &rows->stacks);
  series.durations_ns = keep_if_used (profile, &rows->durations_ns);
  series.idle = keep_if_used (profile, &rows->idle);
  series.classes = keep_if_used (profile, &rows->classes);
  series.freed_ns = keep_if_used (profile, &rows->freed_ns);

  for (guint i = 0; series.n_rows > 0 && i < rows->measures->len; i++)
    {
      BdMeasure *measure = rows->measures->pdata[i];

      if (measure->kind == BD_MEASURE_COLUMN && measure->weights.len == 0)
        continue;

      series.metric = measure->metric;
      series.weights = keep_if_used (profile, &measure->weights);
      series.uniform_weight = measure->uniform_weight;
      bd_column_append (&self->allocator, out, series);
      self->metrics.items[measure->metric].total += measure->total;
      self->metrics.items[measure->metric].magnitude += measure->magnitude;
      magnitude += measure->magnitude;
    }

  return magnitude;
}

/* Leaves out the metrics that no series has, and renumbers the rest. */
static void
keep_metrics_in_use (BdBuilder *self, SeriesColumn *series)
{
  BdProfile *profile = self->profile;
  g_autofree gboolean *in_use = g_new0 (gboolean, self->metrics.len);
  g_autofree BdMetricIndex *indexes = g_new0 (BdMetricIndex, self->metrics.len);

  for (guint32 i = 0; i < series->len; i++)
    in_use[series->items[i].metric] = TRUE;
  if (series->len == 0)
    in_use[bd_builder_add_metric (self, BD_METRIC_SAMPLES, BD_UNIT_COUNT)] = TRUE;

  profile->default_metric = BD_NONE;
  for (BdMetricIndex metric = 0; metric < self->metrics.len; metric++)
    if (in_use[metric])
      {
        if (metric == self->default_metric)
          profile->default_metric = profile->n_metrics;
        indexes[metric] = profile->n_metrics;
        self->metrics.items[profile->n_metrics++] = self->metrics.items[metric];
      }

  for (guint32 i = 0; i < series->len; i++)
    series->items[i].metric = indexes[series->items[i].metric];
  profile->metrics = bd_profile_keep_column (profile, &self->metrics);
}

/* A time that adds up to nothing, as that of a lone sample may, would show an empty profile. */
static void
choose_default_metric (BdProfile *profile)
{
  static const char *const ids[] = { BD_METRIC_SAMPLE_TIME, BD_METRIC_TIME, BD_METRIC_SAMPLES };

  for (gsize i = 0; profile->default_metric == BD_NONE && i < G_N_ELEMENTS (ids); i++)
    {
      BdMetricIndex metric = bd_profile_find_metric (profile, ids[i]);

      if (metric != BD_NONE && profile->metrics[metric].total != 0)
        profile->default_metric = metric;
    }

  if (profile->default_metric == BD_NONE)
    profile->default_metric = 0;
}

static gboolean
collect_series (BdBuilder *self, BdTrack *tracks, SeriesColumn *series, GError **error)
{
  g_autofree guint8 *idle_stacks = find_idle_stacks (self);
  Settling settling = { self, idle_stacks };
  double magnitude = 0;

  /* This is the metric of a profile that has no rows. */
  bd_builder_add_metric (self, BD_METRIC_SAMPLES, BD_UNIT_COUNT);

  bd_builder_for_each_track (self, settle_track, &settling);
  if (!bd_allocator_check (&self->allocator, error))
    return FALSE;

  if (settling.has_unknown_stack)
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                           _ ("a sample refers to a stack that is not in the file"));
      return FALSE;
    }

  for (guint t = 0; t < self->tracks->len; t++)
    {
      const BdTrackBuilder *track = self->tracks->pdata[t];
      guint32 n_before = series->len;

      for (guint r = 0; r < track->rows->len; r++)
        magnitude += add_series (self, track->rows->pdata[r], series);
      tracks[t].n_series = series->len - n_before;
    }

  /* Below this, no sum, square or difference that an analysis takes can overflow. */
  if (!(magnitude < 1e100))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                           _ ("the weights are too large to add up"));
      return FALSE;
    }

  return bd_allocator_check (&self->allocator, error);
}

gboolean
bd_builder_finish_series (BdBuilder *self, BdTrack *tracks, GError **error)
{
  SeriesColumn series = { 0 };

  if (!collect_series (self, tracks, &series, error))
    {
      bd_column_clear (&series);
      return FALSE;
    }

  keep_metrics_in_use (self, &series);
  choose_default_metric (self->profile);

  const BdSeries *all = bd_profile_keep_column (self->profile, &series);

  for (guint i = 0, first = 0; all != NULL && i < self->tracks->len; first += tracks[i++].n_series)
    tracks[i].series = all + first;

  return TRUE;
}
