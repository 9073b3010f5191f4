#include "formats/common/perf/bd-perf-metrics.h"

#include "base/bd-id-map.h"

/* An event in parts has one for each kind of core and each mode, at most. */
#define MAX_PARTS 16

typedef BD_COLUMN (BdPerfStream) StreamColumn;

/* An event, or the parts of one, which share a base name. */
typedef struct
{
  const BdPerfEventSamples *parts[MAX_PARTS];
  guint n_parts;
  guint64 n_samples;
  gboolean overlaps; /* as `cycles` and `cycles:u` do, so that a sum would count things twice */
} Family;

static gboolean
is_cpu_event (const BdPerfEvent *event)
{
  return event->kind == BD_PERF_EVENT_CLOCK || event->kind == BD_PERF_EVENT_CYCLES;
}

/* Valid until the next string is added. */
static BdSlice
get_name (const BdPerfEventSamples *self)
{
  return bd_builder_get_string (self->builder, self->event.name);
}

static BdMetricIndex
add_event_metric (const BdPerfEventSamples *self, const char *name)
{
  BdPerfEventKind kind = self->event.kind;
  gboolean has_periods = bd_perf_event_has_periods (&self->event);
  gboolean is_time = has_periods && (kind == BD_PERF_EVENT_CLOCK || kind == BD_PERF_EVENT_OFF_CPU);
  gboolean is_taken = name[0] == '\0' || g_str_equal (name, BD_METRIC_SAMPLES) ||
                      g_str_equal (name, BD_METRIC_TIME);
  g_autofree char *id = g_strconcat (is_taken ? "event:" : "", name, NULL);
  BdMetricIndex metric =
      bd_builder_add_metric (self->builder, id, is_time ? BD_UNIT_NS : BD_UNIT_COUNT);

  if (has_periods)
    bd_perf_event_samples_measure_periods (self, metric);
  else
    bd_perf_event_samples_measure_uniformly (self, metric, 1);

  if (!has_periods && kind != BD_PERF_EVENT_TRACEPOINT)
    bd_builder_set_metric_note (self->builder, metric, BD_NOTE_SAMPLES_WITHOUT_PERIODS);
  return metric;
}

static void
add_samples (const BdPerfEventSamples *self)
{
  BdMetricIndex metric = bd_builder_add_metric (self->builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);

  bd_perf_event_samples_measure_uniformly (self, metric, 1);
  if (self->event.name != 0)
    bd_builder_take_metric_note (
        self->builder, metric, bd_diagnostic_new (BD_NOTE_SAMPLES_OF_EVENT, get_name (self).data));
}

/* Adds `time`, and the periods under @name unless that would repeat `time` or `samples`. */
static void
add_main_weights (const BdPerfEventSamples *self, const char *name, gboolean is_only_event)
{
  BdBuilder *builder = self->builder;
  BdMetricIndex samples = bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  BdMetricIndex time = bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS);
  gboolean has_periods = bd_perf_event_has_periods (&self->event);
  BdPerfTimeQuality quality = bd_perf_time_measure (self, time);
  BdMetricIndex chosen = quality >= BD_PERF_TIME_ESTIMATED ? time : samples;

  if (quality != BD_PERF_TIME_EXACT && (has_periods || (name[0] != '\0' && !is_only_event)))
    {
      BdMetricIndex own = add_event_metric (self, name);

      chosen = has_periods ? own : chosen;
    }

  bd_builder_set_default_metric (builder, chosen);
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

/* A track has one set of rows for each metric, so the parts' rows are copied into new sets. */
static StreamColumn
join_streams (const Family *self, BdAllocator *allocator)
{
  g_auto (BdIdMap) by_track = { 0 };
  StreamColumn joined = { 0 };

  for (guint part = 0; part < self->n_parts; part++)
    for (guint32 i = 0; i < self->parts[part]->n_streams; i++)
      {
        const BdPerfStream *stream = &self->parts[part]->streams[i];
        BdTrackBuilder *track = stream->track;

        if (bd_id_map_get (&by_track, 0, track->index) == BD_NONE)
          {
            bd_id_map_set (&by_track, allocator, 0, track->index, joined.len);
            bd_column_append (
                allocator, &joined,
                (BdPerfStream){ stream->event, track, bd_track_builder_add_samples (track) });
          }
        if (!bd_allocator_failed (allocator))
          append_stream (allocator, &joined.items[bd_id_map_get (&by_track, 0, track->index)],
                         stream);
      }

  return joined;
}

/* The result is named after all the parts. */
static BdPerfEvent
join_events (const Family *self)
{
  BdPerfEvent joined = { .kind = self->parts[0]->event.kind,
                         .frequency_hz = self->parts[0]->event.frequency_hz };
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < self->n_parts; i++)
    {
      const BdPerfEvent *part = &self->parts[i]->event;

      joined.n_samples += part->n_samples;
      joined.n_periods += part->n_periods;
      if (part->frequency_hz != joined.frequency_hz)
        joined.frequency_hz = 0;
      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", get_name (self->parts[i]).data);
    }

  joined.name = bd_builder_add_string (self->parts[0]->builder, names->str);
  return joined;
}

static void
add_joint_metrics (const Family *self, gboolean is_main)
{
  BdBuilder *builder = self->parts[0]->builder;
  StreamColumn streams = join_streams (self, bd_builder_get_allocator (builder));
  BdPerfEventSamples joined = { builder, join_events (self), streams.items, streams.len };
  g_autofree char *name = bd_slice_dup (bd_perf_event_name_get_base (get_name (self->parts[0])));

  if (is_main)
    add_samples (&joined);

  if (!self->overlaps && is_main)
    add_main_weights (&joined, name, FALSE);
  else if (!self->overlaps)
    add_event_metric (&joined, name);

  for (guint32 i = 0; i < streams.len; i++)
    bd_column_clear (&streams.items[i].periods);
  bd_column_clear (&streams);
}

static const BdPerfEventSamples *
find_largest_part (const Family *self)
{
  const BdPerfEventSamples *largest = self->parts[0];

  for (guint i = 1; i < self->n_parts; i++)
    if (bd_perf_event_samples_sum_periods (self->parts[i]) >
        bd_perf_event_samples_sum_periods (largest))
      largest = self->parts[i];

  return largest;
}

static void
add_family_metrics (const Family *self, gboolean is_main, gboolean is_only_event)
{
  /* The part that stands for the whole, if the parts cannot be added up. */
  const BdPerfEventSamples *lead =
      self->n_parts == 1 || self->overlaps ? find_largest_part (self) : NULL;

  if (self->n_parts > 1)
    add_joint_metrics (self, is_main);
  else if (is_main)
    add_samples (lead);

  for (guint i = 0; i < self->n_parts; i++)
    {
      g_autofree char *name = bd_slice_dup (get_name (self->parts[i]));

      if (is_main && self->parts[i] == lead)
        add_main_weights (lead, name, is_only_event);
      else
        add_event_metric (self->parts[i], name);
    }
}

/* Returns the family that @event leads, which has no parts if an earlier event leads it. */
static Family
find_family (const BdPerfEventSamples *event, const BdPerfEventSamples *all, guint32 n_events)
{
  const Family alone = { { event }, 1, event->event.n_samples };
  BdSlice base = bd_perf_event_name_get_base (get_name (event));
  Family family = { 0 };

  if (event->event.kind == BD_PERF_EVENT_TRACEPOINT)
    return alone;

  for (const BdPerfEventSamples *other = all; other < all + n_events; other++)
    {
      if (!bd_slice_equal (bd_perf_event_name_get_base (get_name (other)), base))
        continue;

      for (guint i = 0; i < family.n_parts; i++)
        family.overlaps |=
            !bd_perf_event_names_are_disjoint (get_name (family.parts[i]), get_name (other));

      /* Other events that overlap may differ in terms that change what they count. */
      if (family.n_parts == MAX_PARTS || (family.overlaps && !is_cpu_event (&event->event)))
        return alone;

      family.parts[family.n_parts++] = other;
      family.n_samples += other->event.n_samples;
    }

  return family.parts[0] == event ? family : (Family){ 0 };
}

static gboolean
is_better_main_family (const Family *self, const Family *best)
{
  const BdPerfEvent *event = &self->parts[0]->event;
  const BdPerfEvent *best_event = &best->parts[0]->event;

  if (is_cpu_event (event))
    return !is_cpu_event (best_event) || self->n_samples > best->n_samples;

  return best_event->kind == BD_PERF_EVENT_OFF_CPU;
}

static int
compare_streams (gconstpointer a, gconstpointer b, gpointer data)
{
  const BdPerfStream *first = a;
  const BdPerfStream *second = b;

  return (first->event > second->event) - (first->event < second->event);
}

/* Returns the events that have samples. */
static GArray *
group_streams (BdBuilder *builder,
               const BdPerfEvent *events,
               BdPerfStream *streams,
               guint32 n_streams)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (BdPerfEventSamples));

  g_qsort_with_data (streams, (int) n_streams, sizeof *streams, compare_streams, NULL);
  for (guint32 start = 0, end = 0; start < n_streams; start = end)
    {
      while (end < n_streams && streams[end].event == streams[start].event)
        end++;

      BdPerfEventSamples group = { builder, events[streams[start].event], streams + start,
                                   end - start };

      g_array_append_val (groups, group);
    }

  return groups;
}

void
bd_perf_metrics_add (BdBuilder *builder,
                     const BdPerfEvent *events,
                     BdPerfStream *streams,
                     guint32 n_streams)
{
  g_autoptr (GArray) groups = group_streams (builder, events, streams, n_streams);
  const BdPerfEventSamples *all = (gconstpointer) groups->data;
  g_autofree Family *families = g_new (Family, groups->len);
  const Family *main_family = NULL;

  for (guint i = 0; i < groups->len; i++)
    {
      families[i] = find_family (&all[i], all, groups->len);
      if (families[i].n_parts > 0 &&
          (main_family == NULL || is_better_main_family (&families[i], main_family)))
        main_family = &families[i];
    }

  if (main_family != NULL)
    add_family_metrics (main_family, TRUE, groups->len == 1);
  for (guint i = 0; i < groups->len; i++)
    if (&families[i] != main_family)
      add_family_metrics (&families[i], FALSE, FALSE);
}
