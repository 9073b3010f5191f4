#include "config.h"

#include <glib/gi18n.h>

#include "formats/firefox/bd-firefox-pace.h"

static gboolean
are_all_timed (const BdFirefoxSamples *samples)
{
  for (guint32 row = 0; row < samples->time.len; row++)
    if (samples->time.items[row] == BD_NO_TIME)
      return FALSE;

  return samples->time.len == samples->n_rows;
}

static void
read_samples (BdFirefoxSamples *samples, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = {
    { "duration", BD_CELL_NUMBER, &samples->weight },
    { "stack", BD_CELL_INDEX, &samples->stack, .is_required = TRUE },
    { "time", BD_CELL_TIME, &samples->time, .is_required = TRUE, .or_next = TRUE },
    { "timeDeltas", BD_CELL_TIME, &samples->time },
    { "weight", BD_CELL_NUMBER, &samples->weight },
    { "threadCPUDelta", BD_CELL_NUMBER, &samples->cpu },
    { "eventDelay", BD_CELL_NUMBER, &samples->event_delay },
    { "responsiveness", BD_CELL_NUMBER, &samples->event_delay },
    { NULL },
  };
  const BdFirefoxColumn *duration = &columns[0], *time = &columns[2];

  samples->n_rows = bd_firefox_read_table (reader, columns, &samples->weight_type);
  if (time->n_cells == 0)
    bd_cells_accumulate_times (&samples->time);
  if (duration->n_cells > 0 && samples->weight.len > 0)
    samples->weight_type = BD_FIREFOX_WEIGHT_MS;
  samples->are_all_timed = are_all_timed (samples);
}

/* Samples are half of a large file, and need nothing of the builder, so any thread can read them.
 */
static void
read_samples_alone (BdJson *json, gpointer samples)
{
  g_auto (BdAllocator) allocator = { 0 };
  BdFirefoxReader reader = { .json = json, .allocator = &allocator };

  read_samples (samples, &reader);
  if (bd_allocator_failed (&allocator))
    bd_input_take_error (json->input, g_steal_pointer (&allocator.error));
}

static void
start_reading_samples (BdFirefoxThread *self, BdFirefoxReader *reader)
{
  if (self->has_samples)
    bd_input_fail (reader->json->input, BD_ERROR_MALFORMED, _ ("a thread has two sample tables"));
  else if (reader->offload != NULL)
    bd_json_offload_read (reader->offload, reader->json, read_samples_alone, &self->samples);
  else
    read_samples (&self->samples, reader);

  self->has_samples = TRUE;
}

static void
read_allocations (BdFirefoxAllocations *allocations, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = {
    { "time", BD_CELL_TIME, &allocations->time, .is_required = TRUE },
    { "stack", BD_CELL_INDEX, &allocations->stack, .is_required = TRUE },
    { "weight", BD_CELL_NUMBER, &allocations->size, .is_required = TRUE, .or_next = TRUE },
    { "duration", BD_CELL_NUMBER, &allocations->size }, /* its name before version 29 */
    { "className", BD_CELL_STRING, &allocations->class_name },
    { "memoryAddress", BD_CELL_NUMBER, &allocations->address },
    { NULL },
  };

  allocations->n_rows = bd_firefox_read_table (reader, columns, NULL);
}

void
bd_firefox_thread_read (BdFirefoxThread *self, BdFirefoxReader *reader)
{
  self->offset = bd_input_get_offset (reader->json->input);

  BD_FOR_EACH_MEMBER (key, reader)
    if (bd_slice_is (key, "name"))
      self->name = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "processName"))
      self->process_name = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "processType"))
      self->process_type = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "eTLD+1"))
      self->site = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "pid"))
      self->pid = bd_firefox_read_id (reader);
    else if (bd_slice_is (key, "tid"))
      self->tid = bd_firefox_read_id (reader);
    else if (bd_slice_is (key, "isPrivateBrowsing"))
      self->is_private = bd_json_read_boolean (reader->json);
    else if (bd_slice_is (key, "userContextId"))
      self->user_context = (guint32) bd_json_read_int (reader->json, 0);
    else if (bd_slice_is (key, "samples"))
      start_reading_samples (self, reader);
    else if (bd_slice_is (key, "pausedRanges"))
      bd_firefox_pauses_read (&self->pauses_ns, reader);
    else if (bd_slice_is (key, "markers"))
      bd_firefox_thread_read_markers (self, reader);
    else if (bd_slice_is (key, "jsAllocations"))
      read_allocations (&self->js_allocations, reader);
    else if (bd_slice_is (key, "nativeAllocations"))
      read_allocations (&self->native_allocations, reader);
    else if (bd_slice_is (key, "libs"))
      bd_firefox_libraries_read (&self->libraries, reader);
    else if (bd_slice_is (key, "isMainThread"))
      {
        self->is_main = bd_json_read_boolean (reader->json);
        self->says_if_main = TRUE;
      }
    else
      bd_firefox_tables_read_member (&self->tables, reader, key);

  self->is_whole = !bd_json_failed (reader->json);
}

static void
map_string (BdStringId *id, const BdIndexColumn *strings)
{
  if (*id != BD_NONE)
    *id = bd_cell_get_or_zero (strings, *id);
}

static void
map_string_column (BdIndexColumn *ids, const BdIndexColumn *strings)
{
  for (guint32 i = 0; i < ids->len; i++)
    map_string (&ids->items[i], strings);
}

static void
map_library_strings (BdLibrary *library, const BdIndexColumn *strings)
{
  map_string (&library->name, strings);
  map_string (&library->path, strings);
  map_string (&library->debug_name, strings);
  map_string (&library->debug_path, strings);
  map_string (&library->build_id, strings);
  map_string (&library->breakpad_id, strings);
}

void
bd_firefox_thread_map_strings (BdFirefoxThread *self, const BdIndexColumn *strings)
{
  map_string (&self->name, strings);
  map_string (&self->process_name, strings);
  map_string (&self->process_type, strings);
  map_string (&self->pid, strings);
  map_string (&self->tid, strings);
  map_string_column (&self->js_allocations.class_name, strings);
  map_string_column (&self->native_allocations.class_name, strings);
  map_string_column (&self->tables.strings, strings);

  for (guint32 i = 0; i < self->markers.len; i++)
    map_string (&self->markers.items[i].type, strings);
  for (guint32 i = 0; i < self->libraries.rows.len; i++)
    map_library_strings (&self->libraries.rows.items[i].row, strings);
}

static void
clear_allocations (BdFirefoxAllocations *allocations)
{
  bd_column_clear (&allocations->stack);
  bd_column_clear (&allocations->time);
  bd_column_clear (&allocations->size);
  bd_column_clear (&allocations->address);
  bd_column_clear (&allocations->class_name);
}

void
bd_firefox_thread_free (BdFirefoxThread *self)
{
  bd_column_clear (&self->samples.stack);
  bd_column_clear (&self->samples.time);
  bd_column_clear (&self->samples.weight);
  bd_column_clear (&self->samples.cpu);
  bd_column_clear (&self->samples.event_delay);
  clear_allocations (&self->js_allocations);
  clear_allocations (&self->native_allocations);
  bd_column_clear (&self->pauses_ns);
  bd_column_clear (&self->markers);
  bd_firefox_libraries_clear (&self->libraries);
  bd_firefox_tables_clear (&self->tables);
  g_free (self);
}
