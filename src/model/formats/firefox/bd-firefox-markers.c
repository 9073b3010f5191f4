#include "base/bd-id-map.h"
#include "formats/firefox/bd-firefox-document.h"
#include "formats/firefox/bd-firefox-payload.h"
#include "io/json/bd-json-path.h"

/* The marker table of one thread. Rows of @thread's markers serve as the column of payloads. */
typedef struct
{
  BdFirefoxThread *thread;
  BdBuilder *builder;
  BdAllocator *allocator;
  BdIndexColumn name, phase, category;
  BdTimeColumn start, end;
  BdByteColumn scratch;
  BdStringId last_type;

  /* For raw files, where each allocation is a marker: the row of each. */
  BdIndexColumn js_rows, native_rows;

  /* Markers that have started and not ended, as a chain for each name. */
  BdIdMap last_open;
  BdIndexColumn previous_open;
} MarkerTable;

#define MARKER_WITHOUT_PAYLOAD ((BdMarker){ .stack = BD_NONE })

/* Marks a row that became an allocation, until the markers are put together. */
#define TYPE_ALLOCATION BD_NONE

static void
add_allocation (MarkerTable *self,
                BdFirefoxAllocations *allocations,
                const BdFirefoxPayload *payload,
                gboolean is_js)
{
  guint32 row = allocations->n_rows++;
  double size = bd_json_path_get_double (payload->text, "size", NAN);

  bd_cells_store (self->allocator, &allocations->stack, row, BD_NONE, payload->stack);
  bd_cells_store (self->allocator, &allocations->size, row, NAN, size);

  if (is_js)
    {
      BdSlice class_name = bd_json_path_get_text (payload->text, "className");
      BdStringId id = bd_builder_add_slice (self->builder, class_name);

      bd_cells_store (self->allocator, &allocations->class_name, row, BD_NONE, id);
      return;
    }

  double address = bd_json_path_get_double (payload->text, "memoryAddress", NAN);

  if (!isnan (address))
    bd_cells_store (self->allocator, &allocations->address, row, NAN, address);
}

static void
read_payload (BdFirefoxReader *reader, guint32 row, gpointer data)
{
  MarkerTable *self = data;
  BdFirefoxThread *thread = self->thread;
  BdSlice text = bd_json_read_raw (reader->json);

  if (text.len == 0 || text.data[0] != '{')
    return;

  BdFirefoxPayload payload = bd_firefox_payload_parse (text);
  BdMarker marker = { .stack = payload.stack, .type = TYPE_ALLOCATION };

  if (bd_slice_is (payload.type, "JS allocation"))
    {
      bd_column_append (self->allocator, &self->js_rows, row);
      add_allocation (self, &thread->js_allocations, &payload, TRUE);
    }
  else if (bd_slice_is (payload.type, "Native allocation"))
    {
      bd_column_append (self->allocator, &self->native_rows, row);
      add_allocation (self, &thread->native_allocations, &payload, FALSE);
    }
  else
    {
      if (!bd_slice_equal (payload.type, bd_builder_get_string (self->builder, self->last_type)))
        self->last_type = bd_builder_add_slice (self->builder, payload.type);
      marker.type = self->last_type;
      marker.payload = bd_firefox_payload_add (&payload, self->builder, thread->payload_shift_ns,
                                               &self->scratch);
    }

  bd_cells_store (self->allocator, &thread->markers, row, MARKER_WITHOUT_PAYLOAD, marker);
}

static void
time_allocations (MarkerTable *self, BdFirefoxAllocations *allocations, const BdIndexColumn *rows)
{
  for (guint32 i = 0; i < rows->len; i++)
    bd_column_append (self->allocator, &allocations->time,
                      bd_cell_get_time (&self->start, rows->items[i]));
}

/* Before there were phases, a marker had one time and its payload said the rest. */
static BdFirefoxPhase
infer_phase (const MarkerTable *self, BdMarker *marker)
{
  BdSlice payload = bd_builder_get_payload (self->builder, marker->payload);
  BdSlice interval = bd_json_path_get_text (payload, "interval");
  gint64 start_ns = bd_json_path_get_scaled (payload, "startTime", 6, BD_NO_TIME);
  gint64 end_ns = bd_json_path_get_scaled (payload, "endTime", 6, BD_NO_TIME);

  marker->end_ns = marker->start_ns;
  if (bd_slice_is (interval, "start"))
    return BD_FIREFOX_START;
  if (bd_slice_is (interval, "end"))
    return BD_FIREFOX_END;
  if (start_ns <= -BD_TIME_LIMIT || end_ns < start_ns || end_ns >= BD_TIME_LIMIT)
    return BD_FIREFOX_INSTANT;

  BdSlice type = bd_builder_get_string (self->builder, marker->type);
  gint64 shift_ns = bd_firefox_payload_count_times (type) > 0 ? self->thread->payload_shift_ns : 0;

  marker->start_ns = CLAMP (start_ns - shift_ns, -BD_TIME_LIMIT, BD_TIME_LIMIT);
  marker->end_ns = CLAMP (end_ns - shift_ns, -BD_TIME_LIMIT, BD_TIME_LIMIT);
  return start_ns == end_ns ? BD_FIREFOX_INSTANT : BD_FIREFOX_INTERVAL;
}

/* Ends the latest open marker of the same name. Returns FALSE if there is none. */
static gboolean
close_marker (MarkerTable *self, const BdMarker *end)
{
  guint32 index = bd_id_map_get (&self->last_open, 0, end->name);

  if (index == BD_NONE)
    return FALSE;

  BdMarker *marker = &self->thread->markers.items[index];

  bd_id_map_set (&self->last_open, self->allocator, 0, end->name,
                 bd_cell_get_index (&self->previous_open, index));

  marker->flags = 0;
  marker->end_ns = MAX (marker->start_ns, end->end_ns);
  marker->payload = bd_builder_join_payloads (self->builder, marker->payload, end->payload);
  if (marker->type == 0)
    marker->type = end->type;
  if (marker->stack == BD_NONE)
    marker->stack = end->stack;

  return TRUE;
}

/* Sets the flags, and replaces the time that @phase leaves unused. Returns FALSE if one that it
 * needs is missing.
 */
static gboolean
apply_phase (BdMarker *marker, guint32 phase)
{
  if (phase == BD_FIREFOX_END)
    {
      marker->start_ns = marker->end_ns;
      marker->flags = BD_MARKER_NO_START;
    }
  else if (phase != BD_FIREFOX_INTERVAL)
    {
      marker->end_ns = marker->start_ns;
      marker->flags = phase == BD_FIREFOX_START ? BD_MARKER_NO_END : BD_MARKER_INSTANT;
    }

  if (marker->start_ns == BD_NO_TIME || marker->end_ns == BD_NO_TIME)
    return FALSE;

  marker->end_ns = MAX (marker->start_ns, marker->end_ns);
  return TRUE;
}

/* Fills in the other columns and joins starts to their ends, in place. */
static void
assemble (MarkerTable *self, guint32 n_rows)
{
  BdFirefoxThread *thread = self->thread;
  guint32 n_markers = 0;

  bd_cells_pad (self->allocator, &thread->markers, n_rows, MARKER_WITHOUT_PAYLOAD);

  for (guint32 row = 0; row < thread->markers.len; row++)
    {
      BdMarker marker = thread->markers.items[row];
      guint32 phase = bd_cell_get_index (&self->phase, row);

      if (marker.type == TYPE_ALLOCATION)
        continue;

      marker.name = bd_cell_get_index (&self->name, row);
      marker.category = bd_cell_get_index (&self->category, row);
      marker.start_ns = bd_cell_get_time (&self->start, row);
      marker.end_ns = bd_cell_get_time (&self->end, row);
      if (phase == BD_NONE)
        phase = infer_phase (self, &marker);

      if (!apply_phase (&marker, phase))
        thread->n_untimed_markers++;
      else if (phase != BD_FIREFOX_END || !close_marker (self, &marker))
        {
          if (phase == BD_FIREFOX_START)
            {
              bd_cells_store (self->allocator, &self->previous_open, n_markers, BD_NONE,
                              bd_id_map_get (&self->last_open, 0, marker.name));
              bd_id_map_set (&self->last_open, self->allocator, 0, marker.name, n_markers);
            }
          thread->markers.items[n_markers++] = marker;
        }
    }

  thread->markers.len = n_markers;
  bd_cells_trim (&thread->markers);
}

static void
marker_table_clear (MarkerTable *self)
{
  bd_column_clear (&self->name);
  bd_column_clear (&self->phase);
  bd_column_clear (&self->category);
  bd_column_clear (&self->start);
  bd_column_clear (&self->end);
  bd_column_clear (&self->scratch);
  bd_column_clear (&self->js_rows);
  bd_column_clear (&self->native_rows);
  bd_column_clear (&self->previous_open);
  bd_id_map_clear (&self->last_open);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MarkerTable, marker_table_clear)

void
bd_firefox_thread_read_markers (BdFirefoxThread *self, BdFirefoxReader *reader)
{
  g_auto (MarkerTable) table = { self, reader->builder, reader->allocator };
  BdFirefoxColumn columns[] = {
    { "name", BD_CELL_INDEX, &table.name, .is_required = TRUE },
    { "startTime", BD_CELL_TIME, &table.start },
    { "time", BD_CELL_TIME, &table.start },
    { "endTime", BD_CELL_TIME, &table.end },
    { "phase", BD_CELL_INDEX, &table.phase },
    { "category", BD_CELL_INDEX, &table.category },
    { "data", BD_CELL_CUSTOM, &table, .read = read_payload },
    { NULL },
  };

  self->markers.len = 0;

  guint32 n_rows = bd_firefox_read_table (reader, columns, NULL);

  time_allocations (&table, &self->js_allocations, &table.js_rows);
  time_allocations (&table, &self->native_allocations, &table.native_rows);
  assemble (&table, n_rows);
}
