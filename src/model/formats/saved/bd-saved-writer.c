#include "formats/saved/bd-saved-writer.h"

/* A table to write: all of @items, or those that @kept lists. */
typedef struct
{
  gconstpointer items;
  guint32 n_rows;
  const guint32 *kept;
  guint32 first_name; /* where the names of its set start among those of all sets */
} Rows;

struct BdSavedTable
{
  const BdSchema *schema;
  Rows rows;
};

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

static guint32
renumber (const BdFirefoxWriter *writer, BdSchemaType type, Rows rows, guint32 index)
{
  if (type == BD_SCHEMA_STRING)
    return bd_renumbering_get (&writer->strings, index);
  if (type == BD_SCHEMA_STACK)
    return bd_renumbering_get (&writer->reach.stacks, index);

  return type == BD_SCHEMA_NAME ? rows.first_name + index : index;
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

/* Writes a cell that is no index. */
static inline void
write_value (const BdFirefoxWriter *writer,
             BdJsonWriter *json,
             const char *key,
             const BdSchemaField *field,
             gconstpointer cell,
             gint64 *previous_ns)
{
  if (field->type == BD_SCHEMA_TIME)
    write_time (json, key, *(const gint64 *) cell, previous_ns);
  else if (field->type == BD_SCHEMA_INT64)
    bd_json_writer_add_int (json, key, *(const gint64 *) cell);
  else if (field->type == BD_SCHEMA_INT16)
    bd_json_writer_add_int (json, key, *(const gint16 *) cell);
  else if (field->type == BD_SCHEMA_BYTE)
    bd_json_writer_add_int (json, key, *(const guint8 *) cell != 0);
  else if (field->type == BD_SCHEMA_BOOLEAN)
    bd_json_writer_add_int (json, key, *(const gboolean *) cell != FALSE);
  else if (field->type == BD_SCHEMA_DOUBLE)
    bd_json_writer_add_double (json, key, *(const double *) cell);
  else if (field->type == BD_SCHEMA_HEX)
    write_hex (json, key, *(const guint64 *) cell);
  else if (field->type == BD_SCHEMA_TEXT)
    bd_json_writer_add_uint (json, key, find_text (writer, *(const char *const *) cell));
  else
    bd_json_writer_add_string (json, key, get_word (field->words, *(const guint32 *) cell));
}

static gconstpointer
get_cell (const BdSchema *table, const BdSchemaField *field, Rows rows, guint32 row)
{
  return bd_schema_get_cell (table, field, rows.items, rows.kept != NULL ? rows.kept[row] : row);
}

static void
write_column (const BdFirefoxWriter *writer,
              BdJsonWriter *json,
              BdSavedTable table,
              const BdSchemaField *field)
{
  const char *cell_key = table.schema->is_single ? field->key : NULL;
  gint64 previous_ns = 0;

  if (!table.schema->is_single)
    bd_json_writer_begin_array (json, field->key != NULL ? field->key : table.schema->key);

  for (guint32 row = 0; row < table.rows.n_rows; row++)
    {
      gconstpointer cell = get_cell (table.schema, field, table.rows, row);
      guint32 index;

      if (field->type < BD_SCHEMA_UINT)
        write_value (writer, json, cell_key, field, cell, &previous_ns);
      else if ((index = renumber (writer, field->type, table.rows, *(const guint32 *) cell)) !=
               BD_NONE)
        bd_json_writer_add_uint (json, cell_key, index);
      else
        bd_json_writer_add_null (json, cell_key);
    }

  if (!table.schema->is_single)
    bd_json_writer_end_array (json);
}

/* A table without rows is left out. */
static void
write_columns (const BdFirefoxWriter *writer, BdJsonWriter *json, BdSavedTable table)
{
  gboolean is_object = table.schema->fields->key != NULL;

  if (table.rows.items == NULL || table.rows.n_rows == 0)
    return;

  if (is_object)
    bd_json_writer_begin_object (json, table.schema->key);
  BD_FOR_EACH_FIELD (field, table.schema)
    if (!(field->flags & BD_SCHEMA_RETIRED))
      write_column (writer, json, table, field);
  if (is_object)
    bd_json_writer_end_object (json);
}

static void
write_table (const BdFirefoxWriter *writer, BdJsonWriter *json, BdSavedTableId id, Rows rows)
{
  write_columns (writer, json, (BdSavedTable){ &bd_saved_tables[id], rows });
}

/* Marks in @marks what the cells of @type refer to. */
static void
mark_cells (BdRenumbering *marks, BdSchemaType type, const BdSchema *table, Rows rows)
{
  BD_FOR_EACH_FIELD (field, table)
    for (guint32 row = 0; field->type == type && rows.items != NULL && row < rows.n_rows; row++)
      bd_renumbering_mark (marks, *(const guint32 *) get_cell (table, field, rows, row));
}

void
bd_saved_mark_side_stacks (BdFirefoxWriter *writer, BdAllocator *allocator)
{
  BD_FOR_EACH_SIDE_TYPE (type)
    {
      const BdSideTables *tables =
          bd_profile_get_side_tables (writer->profile, *type, &allocator->error);

      if (tables == NULL)
        return;

      BD_FOR_EACH_SCHEMA (schema, tables)
        mark_cells (&writer->reach.stacks, BD_SCHEMA_STACK, schema,
                    COLUMN (*bd_side_tables_get_rows (tables, schema)));
    }
}

static void
mark_table (BdFirefoxWriter *writer, BdSavedTableId id, Rows rows)
{
  mark_cells (&writer->strings, BD_SCHEMA_STRING, &bd_saved_tables[id], rows);
}

static BdSavedThread
describe_thread (const BdProfile *profile, const BdTrack *track)
{
  return (BdSavedThread){
    track->kind,      track->name,   profile->processes[track->process].name,
    track->n_markers, track->cut_ns, profile->processes[track->process].is_browser
  };
}

static void
mark_strings (const BdSavedTop *self, BdFirefoxWriter *writer)
{
  const BdProfile *profile = writer->profile;

  for (guint32 i = 0; i < self->tables.len; i++)
    mark_cells (&writer->strings, BD_SCHEMA_STRING, self->tables.items[i].schema,
                self->tables.items[i].rows);
  mark_table (writer, BD_SAVED_COUNTER, (Rows){ profile->counters, profile->n_counters });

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
  const BdKernelAnchor *anchor = profile->kernel_anchor;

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
    .kernel_symbol = anchor != NULL ? anchor->symbol : "",
    .kernel_address = anchor != NULL ? anchor->address : 0,
  };
}

static void
list_profile_tables (BdSavedTop *self, const BdFirefoxWriter *writer, BdAllocator *allocator)
{
  const BdProfile *profile = writer->profile;

  self->profile = describe_profile (profile);
  for (guint32 i = 0; i < writer->reach.frames.kept.len; i++)
    {
      const BdFrame *frame = &profile->frames[writer->reach.frames.kept.items[i]];

      bd_column_append (allocator, &self->frames,
                        (BdSavedFrame){ bd_frame_has_firefox_address (frame) ? 0 : frame->address,
                                        frame->address_kind, frame->tier });
    }

  for (guint32 i = 0; i < profile->n_marker_schemas; i++)
    {
      const BdMarkerSchema *schema = &profile->marker_schemas[i];

      bd_column_append (
          allocator, &self->schemas,
          (BdSavedSchema){ schema->type,
                           bd_profile_get_payload (profile, schema->definition).data });
    }

  /* A diagnostic is saved as its JSON, which is the text that it points to. */
  const Rows rows[] = {
    [BD_SAVED_PROFILE] = { &self->profile, 1 },
    [BD_SAVED_WARNINGS] = { profile->warnings, g_strv_length (bd_unconst (profile->warnings)) },
    [BD_SAVED_CATEGORIES] = { profile->categories, profile->n_categories },
    [BD_SAVED_LIBRARIES] = KEPT (profile->libraries, writer->reach.libraries),
    [BD_SAVED_FUNCTIONS] = KEPT (profile->functions, writer->reach.functions),
    [BD_SAVED_FRAMES] = COLUMN (self->frames),
    [BD_SAVED_METRICS] = { profile->metrics, profile->n_metrics },
    [BD_SAVED_SCHEMAS] = COLUMN (self->schemas),
    [BD_SAVED_FIELDS] = { profile->marker_fields, profile->n_marker_fields },
    [BD_SAVED_NAMES] = COLUMN (self->names),
  };

  for (BdSavedTableId id = 0; id < G_N_ELEMENTS (rows); id++)
    bd_column_append (allocator, &self->tables, (BdSavedTable){ &bd_saved_tables[id], rows[id] });
}

/* Names that no row has, such as those of rows that were dropped, must not reach the file. */
static void
list_side_tables (BdSavedTop *self, const BdSideTables *tables, BdAllocator *allocator)
{
  g_autofree guint16 *uses = bd_side_tables_find_name_uses (tables, allocator);
  guint32 n_names = uses != NULL ? bd_interner_get_size (&tables->names) : 0;

  BD_FOR_EACH_SCHEMA (schema, tables)
    {
      const BdRowColumn *rows = bd_side_tables_get_rows (tables, schema);

      bd_column_append (
          allocator, &self->tables,
          (BdSavedTable){ schema, { rows->items, rows->len, .first_name = self->names.len } });
    }

  while (n_names > 0 && uses[n_names - 1] == 0)
    n_names--;
  for (guint32 name = 0; name < n_names; name++)
    bd_column_append (allocator, &self->names,
                      uses[name] != 0 ? bd_interner_get (&tables->names, name).data : "");
}

static void
add_texts (BdFirefoxWriter *writer, BdSavedTable table, BdAllocator *allocator)
{
  BD_FOR_EACH_FIELD (field, table.schema)
    for (guint32 row = 0; field->type == BD_SCHEMA_TEXT && row < table.rows.n_rows; row++)
      {
        const char *text = *(const char *const *) get_cell (table.schema, field, table.rows, row);

        if (find_text (writer, text) == BD_NONE)
          bd_interner_add (&writer->texts, allocator, bd_slice_from_string (text));
      }
}

void
bd_saved_top_init (BdSavedTop *self, BdFirefoxWriter *writer, BdAllocator *allocator)
{
  BD_FOR_EACH_SIDE_TYPE (type)
    list_side_tables (self, bd_profile_get_side_tables (writer->profile, *type, NULL), allocator);
  list_profile_tables (self, writer, allocator);

  mark_strings (self, writer);
  bd_renumbering_seal (&writer->strings, allocator);
  for (guint32 i = 0; i < self->tables.len && !bd_allocator_failed (allocator); i++)
    add_texts (writer, self->tables.items[i], allocator);
}

void
bd_saved_top_clear (BdSavedTop *self)
{
  bd_column_clear (&self->tables);
  bd_column_clear (&self->frames);
  bd_column_clear (&self->schemas);
  bd_column_clear (&self->names);
}

void
bd_saved_top_write (const BdSavedTop *self, const BdFirefoxWriter *writer, BdJsonWriter *json)
{
  bd_json_writer_add_int (json, "version", BD_SAVED_VERSION);
  for (guint32 i = 0; i < self->tables.len; i++)
    write_columns (writer, json, self->tables.items[i]);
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
