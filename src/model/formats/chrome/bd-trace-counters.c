#include "formats/chrome/bd-trace-reader.h"

#include "base/bd-number.h"
#include "io/json/bd-json-path.h"

/* Tells an owner that is a track's index from one that is a process's. */
#define OWNED_BY_THREAD (G_GUINT64_CONSTANT (1) << 32)

static const struct
{
  const char *key;
  const char *name;
  BdCounterKind kind;
  BdUnit unit;
} page_counters[BD_TRACE_N_PAGE_COUNTERS] = {
  { "jsHeapSizeUsed", "JS heap", BD_COUNTER_MEMORY, BD_UNIT_BYTES },
  { "documents", "Documents", BD_COUNTER_OTHER, BD_UNIT_COUNT },
  { "nodes", "DOM nodes", BD_COUNTER_OTHER, BD_UNIT_COUNT },
  { "jsEventListeners", "Event listeners", BD_COUNTER_OTHER, BD_UNIT_COUNT },
};

/* @model gives the fields of a counter that is new. */
static void
add_point (BdTraceReader *self,
           guint64 owner,
           const BdCounterBuilder *model,
           const BdTraceEvent *event,
           double value)
{
  BdAllocator *allocator = self->allocator;
  guint32 index = bd_id_map_get (&self->counter_indexes, owner, model->name);

  if (index == BD_NONE)
    {
      BdCounterBuilder *added = bd_builder_add_counter (self->builder);

      if (bd_allocator_failed (allocator) || !bd_column_reserve (allocator, &self->counters, 1))
        return;

      *added = *model;
      index = self->counters.len++;
      self->counters.items[index] = added;
      bd_id_map_set (&self->counter_indexes, allocator, owner, model->name, index);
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

/* Returns FALSE for a member of `UpdateCounters` that is of no interest. */
static gboolean
describe_page_counter (BdTraceReader *self, BdSlice key, BdCounterBuilder *model)
{
  for (gsize i = 0; i < G_N_ELEMENTS (page_counters); i++)
    if (bd_slice_is (key, page_counters[i].key))
      {
        if (self->page_counter_names[i] == 0)
          self->page_counter_names[i] =
              bd_builder_add_string (self->builder, page_counters[i].name);
        model->name = self->page_counter_names[i];
        model->kind = page_counters[i].kind;
        model->unit = page_counters[i].unit;
        return TRUE;
      }

  return FALSE;
}

void
bd_trace_reader_add_counters (BdTraceReader *self, BdTraceThread *thread, const BdTraceEvent *event)
{
  const BdTrackBuilder *track = bd_trace_reader_ensure_track (self, thread);
  gboolean is_update = bd_trace_event_get_phase (event) != 'C';
  guint64 owner = is_update ? OWNED_BY_THREAD | track->index : track->process;
  BdSlice args = bd_trace_event_get_text (event, BD_FIELD_ARGS);
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice key;

  bd_input_init_for_slice (&input, is_update ? bd_json_path_find (args, "data") : args);
  bd_json_init (&json, &input);
  if (bd_json_peek (&json) != BD_JSON_OBJECT || !bd_json_enter_object (&json))
    return;

  while (bd_json_next_member (&json, &key))
    {
      BdCounterBuilder model = { .track = track->index };
      gboolean is_wanted = !is_update || describe_page_counter (self, key, &model);
      double value;

      if (!is_update)
        model.name = add_series_name (self->builder, event, key);
      if (read_number (&json, &value) && is_wanted)
        add_point (self, owner, &model, event, value);
    }
}
