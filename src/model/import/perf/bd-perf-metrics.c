#include "config.h"

#include "import/perf/bd-perf-metrics.h"

#include "profile/bd-id-map.h"

#include <glib/gi18n.h>
#include <stdlib.h>

/* Enough for a steady median, and few enough to sort in no time. */
#define MAX_GAPS 16384

/* An event and the streams among which its samples are. */
typedef struct
{
  BdBuilder *builder;
  BdPerfEventIndex index;
  BdPerfEvent event;
  BdPerfStream *streams;
  guint32 n_streams;
} Samples;

typedef BD_COLUMN (BdPerfStream) StreamColumn;

static gboolean
is_cpu_event (const BdPerfEvent *event)
{
  return event->kind == BD_PERF_EVENT_CLOCK || event->kind == BD_PERF_EVENT_CYCLES;
}

static gboolean
has_periods (const BdPerfEvent *event)
{
  return event->n_periods == event->n_samples;
}

static gboolean
has_timed_periods (const BdPerfEvent *event)
{
  return event->kind == BD_PERF_EVENT_CLOCK && has_periods (event);
}

/* Valid until the next string is added. */
static const char *
get_name (const BdBuilder *builder, const BdPerfEvent *event)
{
  return bd_builder_get_string (builder, event->name).data;
}

static int
compare_times (const void *a, const void *b)
{
  gint64 first = *(const gint64 *) a;
  gint64 second = *(const gint64 *) b;

  return (first > second) - (first < second);
}

/* The median gap between a thread's samples, which leaves out the times when it slept. */
static gint64
estimate_interval_ns (const Samples *self)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  guint64 stride = 1 + self->event.n_samples / MAX_GAPS;
  BdTimeColumn gaps = { 0 };
  gint64 median_ns = 0;

  for (guint32 i = 0; i < self->n_streams; i++)
    {
      const BdPerfStream *stream = &self->streams[i];
      const BdTimeColumn *times = &stream->rows->times_ns;

      /* The idle task's samples come from all CPUs at once. */
      if (stream->event != self->index || stream->rows->idle.len > 0)
        continue;

      for (guint64 row = 1; row < times->len; row += stride)
        if (times->items[row] > times->items[row - 1])
          bd_column_append (allocator, &gaps, times->items[row] - times->items[row - 1]);
    }

  if (gaps.len > 0)
    {
      qsort (gaps.items, gaps.len, sizeof *gaps.items, compare_times);
      median_ns = gaps.items[gaps.len / 2];
    }
  bd_column_clear (&gaps);

  return median_ns;
}

/* A clock's period is time on the processor, while a gap includes the wait for one. */
static gint64
find_interval_ns (const Samples *self)
{
  double total_ns = 0;

  if (!has_timed_periods (&self->event))
    return is_cpu_event (&self->event) ? estimate_interval_ns (self) : 0;

  for (guint32 i = 0; i < self->n_streams; i++)
    if (self->streams[i].event == self->index)
      for (guint32 row = 0; row < self->streams[i].periods.len; row++)
        total_ns += self->streams[i].periods.items[row];

  return (gint64) MIN (total_ns / (double) self->event.n_samples, (double) BD_TIME_LIMIT);
}

static void
measure_uniformly (const Samples *self, BdMetricIndex metric, double weight)
{
  for (guint32 i = 0; i < self->n_streams; i++)
    if (self->streams[i].event == self->index)
      bd_rows_measure_uniformly (self->streams[i].rows, metric, weight);
}

/* Hands the periods over, so it works once for each event. */
static void
measure_periods (const Samples *self, BdMetricIndex metric)
{
  for (guint32 i = 0; i < self->n_streams; i++)
    {
      BdPerfStream *stream = &self->streams[i];

      if (stream->event == self->index)
        {
          *bd_rows_measure (stream->rows, metric) = stream->periods;
          stream->periods = (BdWeightColumn){ 0 };
        }
    }
}

static void
add_own_metric (const Samples *self)
{
  const char *name = get_name (self->builder, &self->event);
  gboolean is_taken = name[0] == '\0' || g_str_equal (name, BD_METRIC_SAMPLES) ||
                      g_str_equal (name, BD_METRIC_TIME);
  g_autofree char *id = g_strconcat (is_taken ? "event:" : "", name, NULL);
  BdUnit unit = has_timed_periods (&self->event) ? BD_UNIT_NS : BD_UNIT_COUNT;
  BdMetricIndex metric = bd_builder_add_metric (self->builder, id, unit);

  if (has_periods (&self->event))
    {
      measure_periods (self, metric);
      return;
    }

  measure_uniformly (self, metric, 1);
  if (self->event.kind != BD_PERF_EVENT_TRACEPOINT)
    bd_builder_set_metric_note (self->builder, metric,
                                _ ("Samples, not events: the file does not give their periods."));
}

static void
add_samples_and_time (const Samples *self)
{
  BdBuilder *builder = self->builder;
  BdMetricIndex samples = bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  BdMetricIndex time = bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS);
  gint64 interval_ns = find_interval_ns (self);

  measure_uniformly (self, samples, 1);
  bd_builder_set_interval (builder, interval_ns);
  if (self->event.name != 0)
    {
      /* Translators: %s is the name of a perf event, such as "cycles". */
      g_autofree char *note =
          g_strdup_printf (_ ("Samples of %s."), get_name (builder, &self->event));

      bd_builder_set_metric_note (builder, samples, note);
    }

  if (has_timed_periods (&self->event))
    measure_periods (self, time);
  else if (interval_ns > 0)
    {
      measure_uniformly (self, time, (double) interval_ns);
      bd_builder_set_metric_note (
          builder, time, _ ("An estimate: each sample counts for the usual gap between samples."));
    }
}

static gboolean
is_variant (const Samples *self, const BdPerfEvent *other)
{
  return other->n_samples > 0 && is_cpu_event (&self->event) &&
         bd_perf_event_name_is_variant (bd_builder_get_string (self->builder, self->event.name),
                                        bd_builder_get_string (self->builder, other->name));
}

static void
append_stream (BdAllocator *allocator, BdPerfStream *self, const BdPerfStream *other)
{
  const BdRows *rows = other->rows;

  bd_column_extend (allocator, &self->periods, other->periods.items, other->periods.len);
  bd_column_extend (allocator, &self->rows->stacks, rows->stacks.items, rows->stacks.len);
  bd_column_extend (allocator, &self->rows->times_ns, rows->times_ns.items, rows->times_ns.len);
  bd_column_extend (allocator, &self->rows->idle, rows->idle.items, rows->idle.len);
}

/* A track has one set of rows for each metric, so the variants' rows are copied into new sets. */
static StreamColumn
join_variants (const Samples *self, const BdPerfEvent *events)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  g_auto (BdIdMap) by_track = { 0 };
  StreamColumn joined = { 0 };

  for (guint32 i = 0; i < self->n_streams; i++)
    {
      const BdPerfStream *stream = &self->streams[i];
      BdTrackBuilder *track = stream->track;

      if (!is_variant (self, &events[stream->event]))
        continue;

      if (bd_id_map_get (&by_track, 0, track->index) == BD_NONE)
        {
          bd_id_map_set (&by_track, allocator, 0, track->index, joined.len);
          bd_column_append (
              allocator, &joined,
              (BdPerfStream){ self->index, track, bd_track_builder_add_samples (track) });
        }
      if (!bd_allocator_failed (allocator))
        append_stream (allocator, &joined.items[bd_id_map_get (&by_track, 0, track->index)],
                       stream);
    }

  return joined;
}

static void
add_samples_and_time_of_variants (const Samples *self, const BdPerfEvent *events, guint32 n_events)
{
  StreamColumn streams = join_variants (self, events);
  Samples joined = {
    self->builder, self->index, { .kind = self->event.kind }, streams.items, streams.len
  };
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint32 i = 0; i < n_events; i++)
    if (is_variant (self, &events[i]))
      {
        joined.event.n_samples += events[i].n_samples;
        joined.event.n_periods += events[i].n_periods;
        g_string_append (names, names->len > 0 ? ", " : "");
        g_string_append (names, get_name (self->builder, &events[i]));
      }

  joined.event.name = bd_builder_add_string (self->builder, names->str);
  add_samples_and_time (&joined);
  bd_builder_warn (
      self->builder,
      /* Translators: %s is a list such as "cycles:u, cycles:k". */
      _ ("Variants of one event count together as samples: %s. Each has its own metric too."),
      names->str);

  for (guint32 i = 0; i < streams.len; i++)
    bd_column_clear (&streams.items[i].periods);
  bd_column_clear (&streams);
}

static gboolean
is_better_main_event (const BdPerfEvent *event, const BdPerfEvent *best)
{
  return is_cpu_event (event) && (!is_cpu_event (best) || event->n_samples > best->n_samples);
}

/* Returns BD_NONE if no sample has a stack. */
static BdPerfEventIndex
choose_main_event (const BdPerfEvent *events, guint32 n_events)
{
  BdPerfEventIndex best = BD_NONE;

  for (BdPerfEventIndex i = 0; i < n_events; i++)
    if (events[i].n_samples > 0 &&
        (best == BD_NONE || is_better_main_event (&events[i], &events[best])))
      best = i;

  return best;
}

void
bd_perf_metrics_add (BdBuilder *builder,
                     const BdPerfEvent *events,
                     guint32 n_events,
                     BdPerfStream *streams,
                     guint32 n_streams)
{
  BdPerfEventIndex main_index = choose_main_event (events, n_events);

  if (main_index == BD_NONE)
    return;

  Samples main_samples = { builder, main_index, events[main_index], streams, n_streams };
  const BdPerfEvent *main_event = &events[main_index];
  guint32 n_variants = 0;

  for (BdPerfEventIndex i = 0; i < n_events; i++)
    n_variants += (guint32) is_variant (&main_samples, &events[i]);

  if (n_variants > 1)
    add_samples_and_time_of_variants (&main_samples, events, n_events);
  else
    add_samples_and_time (&main_samples);

  /* The main event needs no metric of its own where that would repeat `time` or `samples`. */
  gboolean is_repeat =
      n_variants <= 1 && (main_event->name == 0 || has_timed_periods (main_event) ||
                          (n_events == 1 && !has_periods (main_event)));

  for (BdPerfEventIndex i = 0; i < n_events; i++)
    if (events[i].n_samples > 0 && !(i == main_index && is_repeat))
      add_own_metric (&(Samples){ builder, i, events[i], streams, n_streams });
}
