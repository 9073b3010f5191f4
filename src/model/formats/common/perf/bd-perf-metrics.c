#include "formats/common/perf/bd-perf-metrics.h"

/* An event in parts has one for each kind of core and each mode, at most. */
#define MAX_PARTS 16

/* An event, or the parts of one, which share a base name. */
typedef struct
{
  const BdPerfEvent *parts[MAX_PARTS];
  guint n_parts;
  guint64 n_samples;
  gboolean overlaps; /* as `cycles` and `cycles:u` do, so that a sum would count things twice */
} Family;

BdPerfStream *
bd_perf_event_ensure_stream (BdPerfEvent *self, BdTrackBuilder *track)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  guint32 index = bd_id_map_get (&self->stream_indexes, 0, track->index);

  if (index == BD_NONE)
    {
      index = self->streams.len;
      bd_column_append (allocator, &self->streams,
                        (BdPerfStream){ track, bd_track_builder_add_samples (track) });
      bd_id_map_set (&self->stream_indexes, allocator, 0, track->index, index);
    }

  return bd_allocator_failed (allocator) ? NULL : &self->streams.items[index];
}

void
bd_perf_event_clear (BdPerfEvent *self)
{
  for (guint32 i = 0; i < self->streams.len; i++)
    bd_column_clear (&self->streams.items[i].periods);

  bd_column_clear (&self->streams);
  bd_id_map_clear (&self->stream_indexes);
}

/* Valid until the next string is added. */
static BdSlice
get_name (const BdPerfEvent *self)
{
  return bd_builder_get_string (self->builder, self->name);
}

static BdMetricIndex
add_event_metric (const BdPerfEvent *self, const char *name)
{
  BdPerfEventKind kind = self->kind;
  gboolean has_periods = bd_perf_event_has_periods (self);
  gboolean is_time = has_periods && (kind == BD_PERF_EVENT_CLOCK || kind == BD_PERF_EVENT_OFF_CPU);
  gboolean is_taken = name[0] == '\0' || g_str_equal (name, BD_METRIC_SAMPLES) ||
                      g_str_equal (name, BD_METRIC_TIME);
  g_autofree char *id = g_strconcat (is_taken ? "event:" : "", name, NULL);
  BdMetricIndex metric =
      bd_builder_add_metric (self->builder, id, is_time ? BD_UNIT_NS : BD_UNIT_COUNT);

  if (has_periods)
    bd_perf_event_measure_periods (self, metric);
  else
    bd_perf_event_measure_uniformly (self, metric, 1);

  if (!has_periods && kind != BD_PERF_EVENT_TRACEPOINT)
    bd_builder_set_metric_note (self->builder, metric, BD_NOTE_SAMPLES_WITHOUT_PERIODS);
  return metric;
}

static void
add_samples (const BdPerfEvent *self)
{
  BdMetricIndex metric = bd_builder_add_metric (self->builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);

  bd_perf_event_measure_uniformly (self, metric, 1);
  if (self->name != 0)
    bd_builder_take_metric_note (
        self->builder, metric, bd_diagnostic_new (BD_NOTE_SAMPLES_OF_EVENT, get_name (self).data));
}

/* Adds `time`, and the periods under @name unless that would repeat `time` or `samples`. */
static void
add_main_weights (const BdPerfEvent *self, const char *name, gboolean is_only_event)
{
  BdBuilder *builder = self->builder;
  BdMetricIndex samples = bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  BdMetricIndex time = bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS);
  gboolean has_periods = bd_perf_event_has_periods (self);
  BdPerfTimeQuality quality = bd_perf_time_measure (self, time);
  BdMetricIndex chosen = quality >= BD_PERF_TIME_ESTIMATED ? time : samples;

  if (quality != BD_PERF_TIME_EXACT && (has_periods || (name[0] != '\0' && !is_only_event)))
    {
      BdMetricIndex own = add_event_metric (self, name);

      chosen = has_periods ? own : chosen;
    }

  bd_builder_set_default_metric (builder, chosen);
}

/* A track has one set of rows for each metric, so the rows of a part are copied into new sets. */
static void
append_stream (BdPerfEvent *joined, const BdPerfStream *other)
{
  BdAllocator *allocator = bd_builder_get_allocator (joined->builder);
  BdPerfStream *self = bd_perf_event_ensure_stream (joined, other->track);
  const BdRows *rows = other->rows;

  if (self == NULL)
    return;

  bd_column_extend (allocator, &self->periods, other->periods.items, other->periods.len);
  bd_column_extend (allocator, &self->rows->stacks, rows->stacks.items, rows->stacks.len);
  bd_column_extend (allocator, &self->rows->times_ns, rows->times_ns.items, rows->times_ns.len);
  bd_column_extend (allocator, &self->rows->idle, rows->idle.items, rows->idle.len);
}

/* The result is named after all the parts. */
static BdPerfEvent
join_events (const Family *self)
{
  BdPerfEvent joined = { self->parts[0]->builder, .kind = self->parts[0]->kind,
                         .frequency_hz = self->parts[0]->frequency_hz };
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < self->n_parts; i++)
    {
      const BdPerfEvent *part = self->parts[i];

      for (guint32 k = 0; k < part->streams.len; k++)
        append_stream (&joined, &part->streams.items[k]);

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
  BdPerfEvent joined = join_events (self);
  g_autofree char *name = bd_slice_dup (bd_perf_event_name_get_base (get_name (self->parts[0])));

  if (is_main)
    add_samples (&joined);

  if (!self->overlaps && is_main)
    add_main_weights (&joined, name, FALSE);
  else if (!self->overlaps)
    add_event_metric (&joined, name);

  bd_perf_event_clear (&joined);
}

static const BdPerfEvent *
find_largest_part (const Family *self)
{
  const BdPerfEvent *largest = self->parts[0];

  for (guint i = 1; i < self->n_parts; i++)
    if (bd_perf_event_sum_periods (self->parts[i]) > bd_perf_event_sum_periods (largest))
      largest = self->parts[i];

  return largest;
}

static void
add_family_metrics (const Family *self, gboolean is_main, gboolean is_only_event)
{
  /* The part that stands for the whole, if the parts cannot be added up. */
  const BdPerfEvent *lead = self->n_parts == 1 || self->overlaps ? find_largest_part (self) : NULL;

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

/* Returns the family that @event leads, which is empty if it has no samples or is led by another.
 */
static Family
find_family (const BdPerfEvent *event, const BdPerfEvent *all, guint32 n_events)
{
  const Family alone = { { event }, 1, event->n_samples };
  BdSlice base = bd_perf_event_name_get_base (get_name (event));
  Family family = { 0 };

  if (event->n_samples == 0)
    return family;
  if (event->kind == BD_PERF_EVENT_TRACEPOINT)
    return alone;

  for (const BdPerfEvent *other = all; other < all + n_events; other++)
    {
      if (other->n_samples == 0 ||
          !bd_slice_equal (bd_perf_event_name_get_base (get_name (other)), base))
        continue;

      for (guint i = 0; i < family.n_parts; i++)
        family.overlaps |=
            !bd_perf_event_names_are_disjoint (get_name (family.parts[i]), get_name (other));

      /* Other events that overlap may differ in terms that change what they count. */
      if (family.n_parts == MAX_PARTS || (family.overlaps && !bd_perf_event_is_of_cpu (event)))
        return alone;

      family.parts[family.n_parts++] = other;
      family.n_samples += other->n_samples;
    }

  return family.parts[0] == event ? family : (Family){ 0 };
}

static gboolean
is_better_main_family (const Family *self, const Family *best)
{
  const BdPerfEvent *event = self->parts[0];
  const BdPerfEvent *best_event = best->parts[0];

  if (bd_perf_event_is_of_cpu (event))
    return !bd_perf_event_is_of_cpu (best_event) || self->n_samples > best->n_samples;

  return best_event->kind == BD_PERF_EVENT_OFF_CPU;
}

void
bd_perf_metrics_add (const BdPerfEvent *events, guint32 n_events)
{
  g_autofree Family *families = g_new (Family, n_events);
  const Family *main_family = NULL;
  guint n_sampled = 0;

  for (guint i = 0; i < n_events; i++)
    {
      n_sampled += events[i].n_samples > 0;
      families[i] = find_family (&events[i], events, n_events);
      if (families[i].n_parts > 0 &&
          (main_family == NULL || is_better_main_family (&families[i], main_family)))
        main_family = &families[i];
    }

  if (main_family != NULL)
    add_family_metrics (main_family, TRUE, n_sampled == 1);
  for (guint i = 0; i < n_events; i++)
    if (&families[i] != main_family)
      add_family_metrics (&families[i], FALSE, FALSE);
}
