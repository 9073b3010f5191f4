#include "formats/saved/bd-saved-writer.h"

#include "symbols/jit/bd-runtime-code.h"

/* A table to write: all of @items, or those that @kept lists. */
typedef struct
{
  gconstpointer items;
  guint32 n_rows;
  const guint32 *kept;
} Rows;

#define KEPT(table, renumbering) ((Rows){ table, (renumbering).kept.len, (renumbering).kept.items })
#define COLUMN(column) ((Rows){ (column).items, (column).len })

static void
write_time (BdJsonWriter *json, const char *key, gint64 time_ns, gint64 *previous_ns)
{
  if (time_ns == BD_TIME_NEVER)
    {
      bd_json_writer_add_null (json, key);
      return;
    }

  bd_json_writer_add_int (json, key, time_ns - *previous_ns);
  *previous_ns = time_ns;
}

static void
write_hex (BdJsonWriter *json, const char *key, guint64 value)
{
  char text[2 * sizeof value];
  char *start = text + sizeof text;

  for (; value > 0; value >>= 4)
    *--start = "0123456789abcdef"[value & 0xf];

  if (start < text + sizeof text)
    bd_json_writer_add_slice (json, key, bd_slice_between (start, text + sizeof text));
  else
    bd_json_writer_add_int (json, key, 0);
}

static const char *
get_word (const char *const *words, guint32 value)
{
  for (guint32 i = 0; words[i] != NULL; i++)
    if (i == value)
      return words[i];

  g_return_val_if_reached ("");
}

static void
write_reference (const BdFirefoxWriter *writer,
                 BdJsonWriter *json,
                 const char *key,
                 BdSavedType type,
                 guint32 index)
{
  if (type == BD_SAVED_STRING)
    index = bd_renumbering_get (&writer->strings, index);
  else if (type == BD_SAVED_STACK)
    index = bd_renumbering_get (&writer->reach.stacks, index);

  if (index == BD_NONE)
    bd_json_writer_add_null (json, key);
  else
    bd_json_writer_add_uint (json, key, index);
}

/* Returns the index of @text in `stringArray`, or BD_NONE. */
static guint32
find_text (const BdFirefoxWriter *writer, const char *text)
{
  guint32 index = bd_interner_find (&writer->texts, bd_slice_from_string (text));

  if (index != BD_NONE)
    return writer->strings.kept.len + index;

  return bd_renumbering_get (&writer->strings, bd_profile_find_string (writer->profile, text));
}

static inline void
write_cell (const BdFirefoxWriter *writer,
            BdJsonWriter *json,
            const char *key,
            const BdSavedField *field,
            gconstpointer cell,
            gint64 *previous_ns)
{
  switch (field->type)
    {
    case BD_SAVED_TIME:
      write_time (json, key, *(const gint64 *) cell, previous_ns);
      break;
    case BD_SAVED_INT64:
      bd_json_writer_add_int (json, key, *(const gint64 *) cell);
      break;
    case BD_SAVED_INT16:
      bd_json_writer_add_int (json, key, *(const gint16 *) cell);
      break;
    case BD_SAVED_BYTE:
      bd_json_writer_add_int (json, key, *(const guint8 *) cell != 0);
      break;
    case BD_SAVED_BOOLEAN:
      bd_json_writer_add_int (json, key, *(const gboolean *) cell != FALSE);
      break;
    case BD_SAVED_DOUBLE:
      bd_json_writer_add_double (json, key, *(const double *) cell);
      break;
    case BD_SAVED_HEX:
      write_hex (json, key, *(const guint64 *) cell);
      break;
    case BD_SAVED_TEXT:
      bd_json_writer_add_uint (json, key, find_text (writer, *(const char *const *) cell));
      break;
    case BD_SAVED_WORD:
      bd_json_writer_add_string (json, key, get_word (field->words, *(const guint32 *) cell));
      break;
    case BD_SAVED_UINT:
    case BD_SAVED_STRING:
    case BD_SAVED_STACK:
    case BD_SAVED_TRACK:
    case BD_SAVED_ROW:
    default:
      write_reference (writer, json, key, field->type, *(const guint32 *) cell);
      break;
    }
}

static gconstpointer
get_cell (const BdSavedTable *table, const BdSavedField *field, Rows rows, guint32 row)
{
  gsize position = rows.kept != NULL ? rows.kept[row] : row;

  return (const char *) rows.items + position * table->row_size + field->offset;
}

/* A table without rows is left out. */
static void
write_table (const BdFirefoxWriter *writer, BdJsonWriter *json, BdSavedTableId id, Rows rows)
{
  const BdSavedTable *table = &bd_saved_tables[id];
  gboolean is_array = table->fields->key == NULL;

  if (rows.items == NULL || rows.n_rows == 0)
    return;

  if (!is_array)
    bd_json_writer_begin_object (json, table->key);

  for (const BdSavedField *field = table->fields; field < table->fields + table->n_fields; field++)
    {
      gint64 previous_ns = 0;

      if (table->is_single)
        write_cell (writer, json, field->key, field, get_cell (table, field, rows, 0),
                    &previous_ns);
      else
        BD_WRITE_COLUMN (json, is_array ? table->key : field->key, rows.n_rows,
                         write_cell (writer, json, NULL, field, get_cell (table, field, rows, row),
                                     &previous_ns));
    }

  if (!is_array)
    bd_json_writer_end_object (json);
}

static void
mark_table (BdFirefoxWriter *writer, BdSavedTableId id, Rows rows)
{
  const BdSavedTable *table = &bd_saved_tables[id];

  for (const BdSavedField *field = table->fields; field < table->fields + table->n_fields; field++)
    for (guint32 row = 0; field->type == BD_SAVED_STRING && rows.items != NULL && row < rows.n_rows;
         row++)
      bd_renumbering_mark (&writer->strings, *(const guint32 *) get_cell (table, field, rows, row));
}

static BdSavedThread
describe_thread (const BdProfile *profile, const BdTrack *track)
{
  return (BdSavedThread){ track->kind, track->name, profile->processes[track->process].name,
                          track->n_markers, track->cut_ns };
}

void
bd_saved_mark_strings (BdFirefoxWriter *writer)
{
  const BdProfile *profile = writer->profile;
  const BdIndexColumn *frames = &writer->reach.frames.kept;

  bd_renumbering_mark (&writer->strings, profile->product);
  mark_table (writer, BD_SAVED_CATEGORIES, (Rows){ profile->categories, profile->n_categories });
  mark_table (writer, BD_SAVED_LIBRARIES, KEPT (profile->libraries, writer->reach.libraries));
  mark_table (writer, BD_SAVED_METRICS, (Rows){ profile->metrics, profile->n_metrics });
  mark_table (writer, BD_SAVED_FIELDS, (Rows){ profile->marker_fields, profile->n_marker_fields });
  mark_table (writer, BD_SAVED_COUNTER, (Rows){ profile->counters, profile->n_counters });

  for (guint32 i = 0; i < profile->n_marker_schemas; i++)
    bd_renumbering_mark (&writer->strings, profile->marker_schemas[i].type);
  for (guint32 i = 0; i < frames->len; i++)
    bd_renumbering_mark (&writer->strings, profile->frames[frames->items[i]].tier);

  for (const BdTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    {
      BdSavedThread thread = describe_thread (profile, track);

      mark_table (writer, BD_SAVED_THREAD, (Rows){ &thread, 1 });
      mark_table (writer, BD_SAVED_FLOW_EVENTS, (Rows){ track->flow_events, track->n_flow_events });
      for (guint32 i = 0; i < track->n_series; i++)
        mark_table (writer, BD_SAVED_CLASSES,
                    (Rows){ track->series[i].classes, track->series[i].n_rows });
    }
}

static gint64
find_open_end (const BdProfile *profile)
{
  for (const BdTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    for (guint32 i = 0; i < track->n_markers; i++)
      if (track->markers[i].flags & BD_MARKER_NO_END)
        return track->markers[i].end_ns;

  return profile->range.start_ns;
}

static BdSavedProfile
describe_profile (const BdProfile *profile)
{
  const BdGcHook *hook = bd_profile_get_hook (profile, BD_GC_HOOK);
  const BdKernelAnchor *anchor = bd_runtime_code_get_kernel_anchor (profile);

  return (BdSavedProfile){
    .range = profile->range,
    .open_end_ns = find_open_end (profile),
    .interval_ns = profile->interval_ns,
    .duration_ns = profile->duration_ns,
    .has_time = profile->has_time,
    .has_baseline = profile->has_baseline,
    .clock = profile->clock,
    .product = profile->product,
    .default_metric = profile->default_metric,
    .has_collections = hook != NULL,
    .major_windows_span_minors = hook != NULL && hook->major_windows_span_minors,
    .heap_growth_is_allocation = hook != NULL && hook->heap_growth_is_allocation,
    .kernel_symbol = anchor != NULL ? anchor->symbol : "",
    .kernel_address = anchor != NULL ? anchor->address : 0,
  };
}

/* A diagnostic is saved as its JSON, which is the text that it points to. */
static Rows
list_diagnostics (const BdDiagnostic *const *list)
{
  return (Rows){ list, g_strv_length (bd_unconst (list)) };
}

void
bd_saved_write_profile (const BdFirefoxWriter *writer, BdJsonWriter *json, BdAllocator *allocator)
{
  const BdProfile *profile = writer->profile;
  const BdIndexColumn *kept_frames = &writer->reach.frames.kept;
  BdSavedProfile description = describe_profile (profile);
  g_autofree BdSavedFrame *frames = bd_allocator_new0 (allocator, BdSavedFrame, kept_frames->len);
  g_autofree BdSavedSchema *schemas =
      bd_allocator_new0 (allocator, BdSavedSchema, profile->n_marker_schemas);

  for (guint32 i = 0; frames != NULL && i < kept_frames->len; i++)
    {
      const BdFrame *frame = &profile->frames[kept_frames->items[i]];

      frames[i] = (BdSavedFrame){ bd_frame_has_firefox_address (frame) ? 0 : frame->address,
                                  frame->address_kind, frame->tier };
    }

  for (guint32 i = 0; schemas != NULL && i < profile->n_marker_schemas; i++)
    schemas[i] = (BdSavedSchema){
      profile->marker_schemas[i].type,
      bd_profile_get_payload (profile, profile->marker_schemas[i].definition).data,
    };

  bd_json_writer_add_int (json, "version", BD_SAVED_VERSION);
  write_table (writer, json, BD_SAVED_PROFILE, (Rows){ &description, 1 });
  write_table (writer, json, BD_SAVED_WARNINGS, list_diagnostics (profile->warnings));
  write_table (writer, json, BD_SAVED_CATEGORIES,
               (Rows){ profile->categories, profile->n_categories });
  write_table (writer, json, BD_SAVED_LIBRARIES,
               KEPT (profile->libraries, writer->reach.libraries));
  write_table (writer, json, BD_SAVED_FUNCTIONS,
               KEPT (profile->functions, writer->reach.functions));
  write_table (writer, json, BD_SAVED_FRAMES, (Rows){ frames, kept_frames->len });
  write_table (writer, json, BD_SAVED_METRICS, (Rows){ profile->metrics, profile->n_metrics });
  write_table (writer, json, BD_SAVED_SCHEMAS, (Rows){ schemas, profile->n_marker_schemas });
  write_table (writer, json, BD_SAVED_FIELDS,
               (Rows){ profile->marker_fields, profile->n_marker_fields });
}

/* Fills the elements of @tables that hold findings. */
static void
list_findings (const BdFindings *findings, Rows tables[BD_N_SAVED_TABLES])
{
  const BdCausalGraph *graph = findings->graph;

  tables[BD_SAVED_GCS] = COLUMN (findings->log.collections);
  tables[BD_SAVED_SLICES] = COLUMN (findings->log.slices);
  tables[BD_SAVED_JANKS] = COLUMN (findings->janks.rows);
  tables[BD_SAVED_REQUESTS] = COLUMN (findings->requests.rows);
  tables[BD_SAVED_GRAPH] = (Rows){ graph, 1 };
  tables[BD_SAVED_GRAPH_NAMES] = (Rows){ findings->names, bd_interner_get_size (&graph->names) };
  tables[BD_SAVED_GRAPH_WARNINGS] = list_diagnostics (graph->warnings);
  tables[BD_SAVED_TASKS] = (Rows){ graph->tasks, graph->n_tasks };
  tables[BD_SAVED_EDGES] = (Rows){ graph->edges, graph->n_edges };
  tables[BD_SAVED_WAITS] = (Rows){ graph->waits, graph->n_waits };
  tables[BD_SAVED_ORIGINS] = (Rows){ graph->origins, graph->n_origins };
  tables[BD_SAVED_OBJECTIVES] = (Rows){ graph->objectives, graph->n_objectives };
  tables[BD_SAVED_SUB_OBJECTIVES] = (Rows){ graph->sub_objectives, graph->n_sub_objectives };
  tables[BD_SAVED_GRAPH_REQUESTS] = (Rows){ graph->requests, graph->n_requests };
}

/* A graph also has the names of rows that were dropped, which must not reach the file. */
static void
keep_used_names (BdFindings *findings, BdSavedTableId id, Rows rows)
{
  const BdSavedTable *table = &bd_saved_tables[id];

  for (const BdSavedField *field = table->fields; field < table->fields + table->n_fields; field++)
    for (guint32 row = 0; field->target == BD_SAVED_GRAPH_NAMES && row < rows.n_rows; row++)
      {
        BdCausalName name = *(const guint32 *) get_cell (table, field, rows, row);

        findings->names[name] = bd_causal_graph_get_name (findings->graph, name);
      }
}

static void
add_text (BdFirefoxWriter *writer, const char *text, BdAllocator *allocator)
{
  if (find_text (writer, text) == BD_NONE)
    bd_interner_add (&writer->texts, allocator, bd_slice_from_string (text));
}

static void
add_texts_of_table (BdFirefoxWriter *writer, BdSavedTableId id, Rows rows, BdAllocator *allocator)
{
  const BdSavedTable *table = &bd_saved_tables[id];

  for (const BdSavedField *field = table->fields; field < table->fields + table->n_fields; field++)
    for (guint32 row = 0; field->type == BD_SAVED_TEXT && row < rows.n_rows; row++)
      add_text (writer, *(const char *const *) get_cell (table, field, rows, row), allocator);
}

void
bd_saved_add_texts (BdFirefoxWriter *writer, BdFindings *findings, BdAllocator *allocator)
{
  const BdProfile *profile = writer->profile;
  BdSavedProfile description = describe_profile (profile);
  guint32 n_names = bd_interner_get_size (&findings->graph->names);
  Rows tables[BD_N_SAVED_TABLES] = {
    [BD_SAVED_PROFILE] = { &description, 1 },
    [BD_SAVED_WARNINGS] = list_diagnostics (profile->warnings),
  };

  findings->names = bd_allocator_new0 (allocator, const char *, n_names);
  if (findings->names == NULL)
    return;

  list_findings (findings, tables);
  for (BdCausalName name = 0; name < n_names; name++)
    findings->names[name] = "";
  for (BdSavedTableId id = 0; id < BD_N_SAVED_TABLES; id++)
    keep_used_names (findings, id, tables[id]);

  for (BdSavedTableId id = 0; id < BD_N_SAVED_TABLES; id++)
    add_texts_of_table (writer, id, tables[id], allocator);
  for (guint32 i = 0; i < profile->n_marker_schemas; i++)
    add_text (writer, bd_profile_get_payload (profile, profile->marker_schemas[i].definition).data,
              allocator);
}

void
bd_saved_write_findings (const BdFirefoxWriter *writer,
                         BdJsonWriter *json,
                         const BdFindings *findings)
{
  Rows tables[BD_N_SAVED_TABLES] = { 0 };

  list_findings (findings, tables);
  for (BdSavedTableId id = 0; id < BD_N_SAVED_TABLES; id++)
    write_table (writer, json, id, tables[id]);
}

void
bd_saved_write_thread (const BdFirefoxWriter *writer,
                       BdJsonWriter *json,
                       BdTrackIndex index,
                       BdAllocator *allocator)
{
  const BdTrack *track = &writer->profile->tracks[index];
  BdSavedThread thread = describe_thread (writer->profile, track);
  BD_COLUMN (BdSavedOpenMarker) open = { 0 };

  for (guint32 i = 0; i < track->n_markers; i++)
    if (track->markers[i].flags & ~BD_MARKER_INSTANT)
      bd_column_append (allocator, &open, (BdSavedOpenMarker){ i, track->markers[i].flags });

  bd_json_writer_begin_object (json, NULL);
  write_table (writer, json, BD_SAVED_THREAD, (Rows){ &thread, 1 });
  write_table (writer, json, BD_SAVED_OPEN_MARKERS, COLUMN (open));
  write_table (writer, json, BD_SAVED_SPANS, (Rows){ track->spans, track->n_spans });
  write_table (writer, json, BD_SAVED_FLOW_EVENTS,
               (Rows){ track->flow_events, track->n_flow_events });
  bd_json_writer_end_object (json);
  bd_column_clear (&open);
}

static gboolean
weighs_gaps (const BdSeries *series)
{
  double last = series->weights[series->n_rows - 1];

  if (series->times_ns == NULL || !(last >= 0 && last < 0x1p53) || last != (double) (gint64) last)
    return FALSE;

  for (guint32 row = 0; row + 1 < series->n_rows; row++)
    if (series->weights[row] != (double) (series->times_ns[row + 1] - series->times_ns[row]))
      return FALSE;

  return TRUE;
}

/* @table is the series whose weights the Firefox table of these rows holds, if any. */
static BdSavedMeasure
describe_measure (const BdProfile *profile,
                  const BdSeries *series,
                  const BdSeries *table,
                  const BdThreadLayout *layout)
{
  BdMetricIndex metric = series->metric;

  if (series->weights == NULL && series->durations_ns != NULL)
    return (BdSavedMeasure){ metric, BD_SAVED_WEIGHTS_DURATIONS };
  if (series->weights == NULL)
    return (BdSavedMeasure){ metric, BD_SAVED_WEIGHTS_UNIFORM, series->uniform_weight };
  if (series == layout->cpu)
    return (BdSavedMeasure){ metric, BD_SAVED_WEIGHTS_CPU };

  /* Times are in milliseconds there, and would not come back exactly. */
  if (series == table && profile->metrics[metric].unit != BD_UNIT_NS)
    return (BdSavedMeasure){ metric, BD_SAVED_WEIGHTS_TABLE };
  if (weighs_gaps (series))
    return (BdSavedMeasure){ metric, BD_SAVED_WEIGHTS_GAPS, series->weights[series->n_rows - 1] };

  return (BdSavedMeasure){ metric, BD_SAVED_WEIGHTS_OWN };
}

/* @first and the @n_series from it measure the same rows. */
static void
write_rows (const BdFirefoxWriter *writer,
            BdJsonWriter *json,
            BdTrackIndex track,
            const BdSeries *first,
            guint32 n_series)
{
  const BdThreadLayout *layout = &writer->layouts[track];
  BdSavedSeries rows = { track, BD_SAVED_ROWS_OWN, first->times_ns != NULL };
  g_autofree BdSavedMeasure *measures = g_new (BdSavedMeasure, n_series);
  const BdSeries *table = NULL;
  guint32 n = first->n_rows;

  if (layout->samples >= first && layout->samples < first + n_series)
    table = layout->samples;
  else if (layout->js_allocations >= first && layout->js_allocations < first + n_series)
    table = layout->js_allocations;
  if (table != NULL)
    rows.source = table == layout->samples ? BD_SAVED_ROWS_SAMPLES : BD_SAVED_ROWS_JS_ALLOCATIONS;

  for (guint32 i = 0; i < n_series; i++)
    measures[i] = describe_measure (writer->profile, &first[i], table, layout);

  bd_json_writer_begin_object (json, NULL);
  write_table (writer, json, BD_SAVED_SERIES, (Rows){ &rows, 1 });
  write_table (writer, json, BD_SAVED_MEASURES, (Rows){ measures, n_series });
  write_table (writer, json, BD_SAVED_STACKS, (Rows){ first->stacks, table == NULL ? n : 0 });
  write_table (writer, json, BD_SAVED_TIMES, (Rows){ first->times_ns, table == NULL ? n : 0 });
  write_table (writer, json, BD_SAVED_DURATIONS, (Rows){ first->durations_ns, n });
  write_table (writer, json, BD_SAVED_IDLE, (Rows){ first->idle, n });
  write_table (writer, json, BD_SAVED_FREES, (Rows){ first->freed_ns, n });
  if (rows.source != BD_SAVED_ROWS_JS_ALLOCATIONS)
    write_table (writer, json, BD_SAVED_CLASSES, (Rows){ first->classes, n });

  bd_json_writer_begin_array (json, bd_saved_tables[BD_SAVED_VALUES].key);
  for (guint32 i = 0; i < n_series; i++)
    for (guint32 row = 0; measures[i].source == BD_SAVED_WEIGHTS_OWN && row < n; row++)
      bd_json_writer_add_double (json, NULL, first[i].weights[row]);
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}

static gboolean
have_same_rows (const BdSeries *a, const BdSeries *b)
{
  return a->stacks == b->stacks && a->n_rows == b->n_rows && a->times_ns == b->times_ns &&
         a->durations_ns == b->durations_ns && a->idle == b->idle && a->classes == b->classes &&
         a->freed_ns == b->freed_ns;
}

void
bd_saved_write_series (const BdFirefoxWriter *writer, BdJsonWriter *json, BdTrackIndex index)
{
  const BdTrack *track = &writer->profile->tracks[index];

  for (guint32 first = 0, end = 0; first < track->n_series; first = end)
    {
      while (end < track->n_series && have_same_rows (&track->series[first], &track->series[end]))
        end++;
      write_rows (writer, json, index, &track->series[first], end - first);
    }
}

void
bd_saved_write_counter (const BdFirefoxWriter *writer, BdJsonWriter *json, const BdCounter *counter)
{
  bd_json_writer_begin_object (json, NULL);
  write_table (writer, json, BD_SAVED_COUNTER, (Rows){ counter, 1 });
  write_table (writer, json, BD_SAVED_TIMES, (Rows){ counter->times_ns, counter->n_points });
  write_table (writer, json, BD_SAVED_VALUES, (Rows){ counter->values, counter->n_points });
  bd_json_writer_end_object (json);
}
