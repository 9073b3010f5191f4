#include "formats/chrome/bd-trace-counters.h"

#include "base/bd-number.h"
#include "io/json/bd-json-path.h"

/* Tells an owner that is a track's index from one that is a process's. */
#define OWNED_BY_THREAD (G_GUINT64_CONSTANT (1) << 32)

typedef struct
{
  const char *key;
  const char *name;
  BdCounterKind kind;
  BdUnit unit;
} PageCounter;

static const PageCounter page_counters[] = {
  { "jsHeapSizeUsed", "JS heap", BD_COUNTER_MEMORY, BD_UNIT_BYTES },
  { "documents", "Documents", BD_COUNTER_OTHER, BD_UNIT_COUNT },
  { "nodes", "DOM nodes", BD_COUNTER_OTHER, BD_UNIT_COUNT },
  { "jsEventListeners", "Event listeners", BD_COUNTER_OTHER, BD_UNIT_COUNT },
};

/* @model gives the fields of a counter that is new. */
static void
add_point (BdTraceCounters *self,
           BdBuilder *builder,
           guint64 owner,
           const BdCounterBuilder *model,
           const BdTraceEvent *event,
           double value)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  guint32 index = bd_id_map_get (&self->indexes, owner, model->name);

  if (index == BD_NONE)
    {
      BdCounterBuilder *added = bd_builder_add_counter (builder);

      if (bd_allocator_failed (allocator) || !bd_column_reserve (allocator, &self->counters, 1))
        return;

      *added = *model;
      index = self->counters.len++;
      self->counters.items[index] = added;
      bd_id_map_set (&self->indexes, allocator, owner, model->name, index);
    }

  BdCounterBuilder *counter = self->counters.items[index];

  bd_column_append (allocator, &counter->times_ns,
                    bd_trace_event_get_time (event, BD_FIELD_TIME, 0));
  bd_column_append (allocator, &counter->values, value);
}

/* Gives "name[id] key", less the parts that say nothing. */
static BdStringId
add_series_name (BdBuilder *builder, const BdTraceEvent *event, BdSlice key)
{
  BdSlice name = bd_trace_event_get_text (event, BD_FIELD_NAME);
  BdSlice id = bd_trace_event_get_text (event, BD_FIELD_ID);
  gboolean needs_key = key.len > 0 && !bd_slice_is (key, "value") && !bd_slice_equal (key, name);

  if (id.len == 0 && !needs_key)
    return bd_builder_add_slice (builder, name);

  g_autoptr (GString) text = g_string_new_len (name.data, (gssize) name.len);

  if (id.len > 0)
    g_string_append_printf (text, "[%.*s]", (int) id.len, id.data);
  if (needs_key)
    g_string_append_len (g_string_append_c (text, ' '), key.data, (gssize) key.len);

  return bd_builder_add_slice (builder, (BdSlice){ text->str, text->len });
}

/* Consumes a value of any kind, and returns FALSE unless it is a number or a string of one. */
static gboolean
read_number (BdJson *json, double *value)
{
  BdSlice text =
      bd_json_peek (json) == BD_JSON_STRING ? bd_json_read_string (json) : bd_json_read_raw (json);

  return text.len > 0 && bd_number_scan_double (text, value) == text.len;
}

void
bd_trace_counters_add_event (BdTraceCounters *self,
                             BdBuilder *builder,
                             const BdTrackBuilder *track,
                             const BdTraceEvent *event)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice key;

  bd_input_init_for_slice (&input, bd_trace_event_get_text (event, BD_FIELD_ARGS));
  bd_json_init (&json, &input);
  if (!bd_trace_event_has (event, BD_FIELD_ARGS) || !bd_json_enter_object (&json))
    return;

  while (bd_json_next_member (&json, &key))
    {
      BdCounterBuilder model = { .name = add_series_name (builder, event, key),
                                 .track = track->index };
      double value;

      if (read_number (&json, &value))
        add_point (self, builder, track->process, &model, event, value);
    }
}

static const PageCounter *
find_page_counter (BdSlice key)
{
  for (gsize i = 0; i < G_N_ELEMENTS (page_counters); i++)
    if (bd_slice_is (key, page_counters[i].key))
      return &page_counters[i];

  return NULL;
}

void
bd_trace_counters_add_update (BdTraceCounters *self,
                              BdBuilder *builder,
                              const BdTrackBuilder *track,
                              const BdTraceEvent *event)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice key;

  bd_input_init_for_slice (
      &input, bd_json_path_find (bd_trace_event_get_text (event, BD_FIELD_ARGS), "data"));
  bd_json_init (&json, &input);
  if (bd_json_peek (&json) != BD_JSON_OBJECT || !bd_json_enter_object (&json))
    return;

  while (bd_json_next_member (&json, &key))
    {
      const PageCounter *known = find_page_counter (key);
      double value;

      if (!read_number (&json, &value) || known == NULL)
        continue;

      BdCounterBuilder model = {
        .name = bd_builder_add_string (builder, known->name),
        .kind = known->kind,
        .unit = known->unit,
        .track = track->index,
      };

      add_point (self, builder, OWNED_BY_THREAD | track->index, &model, event, value);
    }
}

static void
start_counter_at (BdCounterBuilder *counter, gint64 start_ns)
{
  gint64 *times_ns = counter->times_ns.items;
  guint32 n_points = MIN (counter->times_ns.len, counter->values.len);
  gint64 holding_ns = G_MININT64;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < n_points; i++)
    if (times_ns[i] <= start_ns)
      holding_ns = MAX (holding_ns, times_ns[i]);

  for (guint32 i = 0; i < n_points; i++)
    if (times_ns[i] >= holding_ns)
      {
        times_ns[n_kept] = MAX (times_ns[i], start_ns);
        counter->values.items[n_kept++] = counter->values.items[i];
      }

  counter->times_ns.len = counter->values.len = n_kept;
}

void
bd_trace_counters_start_at (BdTraceCounters *self, gint64 start_ns)
{
  for (guint32 i = 0; i < self->counters.len; i++)
    start_counter_at (self->counters.items[i], start_ns);
}

void
bd_trace_counters_clear (BdTraceCounters *self)
{
  bd_id_map_clear (&self->indexes);
  bd_column_clear (&self->counters);
}
