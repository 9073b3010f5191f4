#include "formats/firefox/writer/bd-firefox-writer.h"

#include <math.h>

#include "base/bd-time-sort.h"
#include "profile/bd-series-lookup.h"

#define NS_PER_MS 1000000

/* The longest number that every JSON reader keeps exactly. */
#define MAX_ID_DIGITS 15

BdThreadLayout
bd_firefox_lay_out_thread (const BdProfile *profile, const BdTrack *track, BdMetricIndex metric)
{
  BdThreadLayout layout = { bd_track_get_series (track, metric) };
  const BdSeries *cpu = bd_series_find (profile, track, BD_METRIC_CPU);

  /* In a trace, most threads have spans and no samples. */
  if (layout.samples == NULL && track->n_spans > 0)
    layout.samples = bd_series_find (profile, track, BD_METRIC_TIME);

  if (layout.samples != NULL && cpu != NULL && cpu->stacks == layout.samples->stacks &&
      cpu->durations_ns == NULL)
    layout.cpu = cpu;

  for (const BdSeries *series = track->series; series < track->series + track->n_series; series++)
    {
      const char *id = bd_profile_get_string (profile, profile->metrics[series->metric].id);

      if (!g_str_has_suffix (id, BD_METRIC_ALLOC_BYTES))
        continue;

      if (series->classes != NULL && series->freed_ns == NULL && layout.js_allocations == NULL)
        layout.js_allocations = series;
      else if (series != layout.samples || series->freed_ns != NULL)
        layout.native_allocations = series;
    }

  return layout;
}

/* The format cannot do without times, so rows that have none are a millisecond apart. */
static gint64
get_time (const BdFirefoxWriter *self, const BdSeries *series, guint32 row)
{
  return series->times_ns != NULL ? series->times_ns[row]
                                  : self->profile->range.start_ns + (gint64) row * NS_PER_MS;
}

static void
write_ms (BdJsonWriter *json, gint64 time_ns)
{
  bd_json_writer_add_scaled (json, NULL, time_ns, BD_MS_DECIMALS);
}

static void
write_weight (BdJsonWriter *json, const BdSeries *series, guint32 row, double divisor)
{
  bd_json_writer_add_double (json, NULL, bd_series_get_weight (series, row) / divisor);
}

static void
write_weights (const BdFirefoxWriter *self, BdJsonWriter *json, const BdSeries *series)
{
  BdUnit unit = self->profile->metrics[series->metric].unit;
  const char *type = unit == BD_UNIT_NS      ? "tracing-ms"
                     : unit == BD_UNIT_BYTES ? "bytes"
                                             : "samples";

  bd_json_writer_add_string (json, "weightType", type);
  if (g_str_equal (type, "samples") && series->weights == NULL && series->durations_ns == NULL &&
      series->uniform_weight == 1)
    bd_json_writer_add_null (json, "weight");
  else
    BD_WRITE_COLUMN (json, "weight", series->n_rows,
                     write_weight (json, series, row, unit == BD_UNIT_NS ? NS_PER_MS : 1));
}

static void
write_event_delays (BdJsonWriter *json, const BdSeries *samples, const BdCounter *delay)
{
  guint32 next = 0;

  bd_json_writer_begin_array (json, "eventDelay");
  for (guint32 row = 0; row < samples->n_rows; row++)
    {
      while (next < delay->n_points && delay->times_ns[next] <= samples->times_ns[row])
        next++;

      double delay_ns = next > 0 ? CLAMP (delay->values[next - 1], 0, 0x1p61) : 0;

      write_ms (json, (gint64) delay_ns);
    }
  bd_json_writer_end_array (json);
}

static void
write_samples (const BdFirefoxWriter *self, BdJsonWriter *json, const BdThreadLayout *layout)
{
  const BdSeries *series = layout->samples;

  if (series == NULL)
    {
      bd_json_writer_add_raw (
          json, "samples",
          bd_slice_from_string ("{\"stack\":[],\"timeDeltas\":[],\"weightType\":"
                                "\"samples\",\"weight\":null,\"length\":0}"));
      return;
    }

  bd_json_writer_begin_object (json, "samples");
  BD_WRITE_COLUMN (json, "stack", series->n_rows, bd_write_stack (self, json, series->stacks[row]));
  BD_WRITE_COLUMN (json, "timeDeltas", series->n_rows,
                   write_ms (json, get_time (self, series, row) -
                                       (row > 0 ? get_time (self, series, row - 1) : 0)));
  write_weights (self, json, series);

  if (layout->cpu != NULL)
    BD_WRITE_COLUMN (json, "threadCPUDelta", series->n_rows,
                     write_weight (json, layout->cpu, row, 1));
  if (layout->input_delay != NULL && series->times_ns != NULL)
    write_event_delays (json, series, layout->input_delay);

  bd_json_writer_add_uint (json, "length", series->n_rows);
  bd_json_writer_end_object (json);
}

static void
write_js_allocations (const BdFirefoxWriter *self, BdJsonWriter *json, const BdSeries *series)
{
  guint32 n = series->n_rows;

  bd_json_writer_begin_object (json, "jsAllocations");
  BD_WRITE_COLUMN (json, "time", n, write_ms (json, get_time (self, series, row)));
  BD_WRITE_COLUMN (json, "stack", n, bd_write_stack (self, json, series->stacks[row]));
  BD_WRITE_COLUMN (json, "weight", n, write_weight (json, series, row, 1));
  BD_WRITE_COLUMN (json, "className", n, bd_write_text (self, json, NULL, series->classes[row]));
  BD_WRITE_COLUMN (json, "typeName", n, bd_json_writer_add_string (json, NULL, ""));
  BD_WRITE_COLUMN (json, "coarseType", n, bd_json_writer_add_string (json, NULL, ""));
  BD_WRITE_COLUMN (json, "inNursery", n, bd_json_writer_add_boolean (json, NULL, FALSE));
  bd_json_writer_add_string (json, "weightType", "bytes");
  bd_json_writer_add_uint (json, "length", n);
  bd_json_writer_end_object (json);
}

/* An allocation or its free. */
typedef struct
{
  gint64 time_ns;
  guint32 row;
  gboolean is_free;
} HeapEvent;

/* A free has a row of its own, with a negative size and the address of its allocation. The model
 * keeps no addresses, so the number of the allocation stands in.
 */
static void
write_native_allocations (const BdFirefoxWriter *self,
                          BdJsonWriter *json,
                          const BdSeries *series,
                          BdAllocator *allocator)
{
  BD_COLUMN (HeapEvent) events = { 0 };

  for (guint32 row = 0; row < series->n_rows; row++)
    bd_column_append (allocator, &events, (HeapEvent){ get_time (self, series, row), row, FALSE });
  for (guint32 row = 0; series->freed_ns != NULL && row < series->n_rows; row++)
    if (series->freed_ns[row] != BD_TIME_NEVER)
      bd_column_append (allocator, &events, (HeapEvent){ series->freed_ns[row], row, TRUE });
  bd_time_sort_rows (allocator, events.items, events.len, sizeof (HeapEvent));

  const HeapEvent *rows = events.items;

  bd_json_writer_begin_object (json, "nativeAllocations");
  BD_WRITE_COLUMN (json, "time", events.len, write_ms (json, rows[row].time_ns));
  BD_WRITE_COLUMN (json, "stack", events.len,
                   bd_write_stack (self, json, series->stacks[rows[row].row]));
  BD_WRITE_COLUMN (json, "weight", events.len,
                   write_weight (json, series, rows[row].row, rows[row].is_free ? -1 : 1));
  if (series->freed_ns != NULL)
    {
      BD_WRITE_COLUMN (json, "memoryAddress", events.len, bd_write_index (json, rows[row].row + 1));
      BD_WRITE_COLUMN (json, "threadId", events.len, bd_write_index (json, 0));
    }
  bd_json_writer_add_string (json, "weightType", "bytes");
  bd_json_writer_add_uint (json, "length", events.len);
  bd_json_writer_end_object (json);
  bd_column_clear (&events);
}

static void
write_tid (BdJsonWriter *json, const char *tid)
{
  gsize len = strlen (tid);

  if (len > 0 && len <= MAX_ID_DIGITS && strspn (tid, "0123456789") == len &&
      (tid[0] != '0' || len == 1))
    bd_json_writer_add_raw (json, "tid", (BdSlice){ tid, len });
  else
    bd_json_writer_add_string (json, "tid", tid);
}

void
bd_firefox_write_thread (const BdFirefoxWriter *self,
                         BdJsonWriter *json,
                         BdTrackIndex index,
                         BdAllocator *allocator)
{
  const BdTrack *track = &self->profile->tracks[index];
  const BdProcess *process = bd_profile_get_track_process (self->profile, index);
  const BdThreadLayout *layout = &self->layouts[index];

  bd_write_text (self, json, "name", track->name != 0 ? track->name : track->tid);
  if (process->name != 0)
    bd_write_text (self, json, "processName", process->name);
  bd_json_writer_add_string (json, "processType", "default");
  bd_json_writer_add_boolean (json, "isMainThread", track->is_main);
  if (track->is_private)
    bd_json_writer_add_boolean (json, "isPrivateBrowsing", TRUE);
  if (track->user_context != 0)
    bd_json_writer_add_uint (json, "userContextId", track->user_context);
  bd_write_text (self, json, "pid", process->pid);
  write_tid (json, bd_profile_get_string (self->profile, track->tid));
  bd_json_writer_add_int (json, "processStartupTime", 0);
  bd_json_writer_add_null (json, "processShutdownTime");
  bd_json_writer_add_int (json, "registerTime", 0);
  bd_json_writer_add_null (json, "unregisterTime");
  bd_json_writer_add_raw (json, "pausedRanges", bd_slice_from_string ("[]"));

  write_samples (self, json, layout);
  if (layout->js_allocations != NULL)
    write_js_allocations (self, json, layout->js_allocations);
  if (layout->native_allocations != NULL)
    write_native_allocations (self, json, layout->native_allocations, allocator);
}

/* The format has the change since the point before; for CPU, the time used since then. */
static double
get_count (const BdCounter *counter, guint32 row)
{
  if (counter->kind != BD_COUNTER_CPU)
    return counter->values[row] - (row > 0 ? counter->values[row - 1] : 0);
  if (row == 0)
    return 0;

  return round (counter->values[row - 1] *
                (double) (counter->times_ns[row] - counter->times_ns[row - 1]));
}

/* Without this, an unknown kind of counter would be drawn as a rate. */
static void
write_level_display (const BdFirefoxWriter *self, BdJsonWriter *json, const BdCounter *counter)
{
  bd_json_writer_begin_object (json, "display");
  bd_json_writer_add_string (json, "graphType", "line-accumulated");
  bd_json_writer_add_string (json, "unit", counter->unit == BD_UNIT_BYTES ? "bytes" : "");
  bd_json_writer_add_string (json, "color", "grey");
  bd_json_writer_add_null (json, "markerSchemaLocation");
  bd_json_writer_add_int (json, "sortWeight", 50);
  bd_write_text (self, json, "label", counter->name);
  bd_json_writer_add_raw (
      json, "tooltipRows",
      bd_slice_from_string ("[{\"type\":\"value\",\"source\":\"accumulated\","
                            "\"format\":{\"unit\":\"number\"},\"label\":\"Value\"}]"));
  bd_json_writer_end_object (json);
}

static void
write_counter (const BdFirefoxWriter *self, BdJsonWriter *json, const BdCounter *counter)
{
  BdTrackIndex track = counter->track != BD_NONE ? counter->track : 0;
  const char *category = counter->kind == BD_COUNTER_MEMORY ? "Memory"
                         : counter->kind == BD_COUNTER_CPU  ? "CPU"
                                                            : "Other";

  bd_json_writer_begin_object (json, NULL);
  bd_write_text (self, json, "name", counter->name);
  bd_json_writer_add_string (json, "category", category);
  bd_write_text (self, json, "description", counter->name);
  bd_write_text (self, json, "pid", bd_profile_get_track_process (self->profile, track)->pid);
  bd_json_writer_add_uint (json, "mainThreadIndex", track);
  if (counter->kind == BD_COUNTER_OTHER)
    write_level_display (self, json, counter);

  bd_json_writer_begin_object (json, "samples");
  BD_WRITE_COLUMN (
      json, "timeDeltas", counter->n_points,
      write_ms (json, counter->times_ns[row] - (row > 0 ? counter->times_ns[row - 1] : 0)));
  BD_WRITE_COLUMN (json, "count", counter->n_points,
                   bd_json_writer_add_double (json, NULL, get_count (counter, row)));
  bd_json_writer_add_uint (json, "length", counter->n_points);
  bd_json_writer_end_object (json);
  bd_json_writer_end_object (json);
}

void
bd_firefox_write_counters (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdProfile *profile = self->profile;

  bd_json_writer_begin_array (json, "counters");
  for (guint32 i = 0; i < profile->n_counters && profile->n_tracks > 0; i++)
    if (profile->counters[i].kind != BD_COUNTER_INPUT_DELAY)
      write_counter (self, json, &profile->counters[i]);
  bd_json_writer_end_array (json);
}
