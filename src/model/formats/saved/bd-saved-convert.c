#include "formats/saved/bd-saved.h"

#include "base/bd-number.h"
#include "formats/firefox/bd-firefox-convert.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-gc-log.h"

typedef struct
{
  BdSaved *saved;
  BdFirefoxProcess *process;
  BdBuilder *builder;
  BdAllocator *allocator;

  /* From the file's indexes to the builder's. */
  BdIndexColumn categories, libraries, functions, frames, stacks, metrics;
} Conversion;

static BdStringId
get_string (const Conversion *self, guint32 index)
{
  return bd_cell_get_or_zero (&self->process->shared.strings, index);
}

/* Rewrites every cell of @type through @map, in the tables of @set or in all if that is NULL. */
static void
map_cells (const BdSaved *saved,
           const BdSideTables *set,
           BdSchemaType type,
           const BdIndexColumn *map)
{
  for (guint32 i = 0; i < saved->columns.len; i++)
    {
      const BdSavedColumn *column = &saved->columns.items[i];

      if (column->field->type == type && (set == NULL || column->set == set))
        for (guint32 row = 0; row < column->rows->len; row++)
          {
            guint32 *cell = bd_saved_column_get_cell (column, row);

            *cell = bd_cell_get_index (map, *cell);
          }
    }
}

/* An index that leads nowhere gives the empty text. Side tables outlive the key, so they get copies
 * of their own.
 */
static void
look_up_texts (const Conversion *self, const BdSavedColumn *column)
{
  for (guint32 row = 0; column->field->type == BD_SCHEMA_TEXT && row < column->rows->len; row++)
    {
      const char **cell = bd_saved_column_get_cell (column, row);
      guint64 index = BD_NONE;

      if (self->saved->version >= BD_SAVED_FIRST_VERSION_WITH_INDEXED_TEXTS)
        {
          bd_number_scan_decimal (bd_slice_from_string (*cell), &index);
          *cell = bd_builder_get_string (self->builder,
                                         get_string (self, (guint32) MIN (index, BD_NONE)))
                      .data;
        }

      *cell = column->set != NULL ? bd_side_tables_add_text (column->set, *cell)
                                  : g_string_chunk_insert_const (self->saved->texts, *cell);
    }
}

static void
add_functions (Conversion *self)
{
  const BdFirefoxTables *shared = &self->process->shared;
  const BdFirefoxFuncTable *funcs = &shared->funcs;
  BD_SAVED_ROWS (BdFunction, rows, &self->saved->top, BD_SAVED_FUNCTIONS);

  for (guint32 i = 0; i < n_rows; i++)
    {
      guint32 source = bd_cell_get_index (&funcs->source, i);
      guint32 resource = bd_cell_get_index (&funcs->resource, i);

      rows[i].name = get_string (self, bd_cell_get_index (&funcs->name, i));
      rows[i].file = get_string (self, bd_cell_get_index (&shared->source_file, source));
      rows[i].library = bd_cell_get_or_zero (&self->libraries,
                                             bd_cell_get_index (&shared->resource_lib, resource));
      rows[i].line = bd_cell_get_or_zero (&funcs->line, i);
      rows[i].column = bd_cell_get_or_zero (&funcs->column, i);
      bd_column_append (self->allocator, &self->functions,
                        bd_builder_add_function (self->builder, &rows[i]));
    }
}

static void
add_frames (Conversion *self)
{
  const BdFirefoxFrameTable *frames = &self->process->shared.frames;
  BD_SAVED_ROWS (const BdSavedFrame, rows, &self->saved->top, BD_SAVED_FRAMES);

  for (guint32 i = 0; i < n_rows; i++)
    {
      double address = bd_cell_get_number (&frames->address, i);
      BdFrame frame = {
        .address = address >= 0 && address <= G_MAXUINT32 ? (guint64) address : rows[i].address,
        .address_kind = rows[i].address_kind,
        .function = bd_cell_get_or_zero (&self->functions, frames->func.items[i]),
        .category = bd_cell_get_index (&self->categories, bd_cell_get_index (&frames->category, i)),
        .line = bd_cell_get_or_zero (&frames->line, i),
        .inline_depth = bd_cell_get_or_zero (&frames->inline_depth, i),
        .tier = rows[i].tier,
        .subcategory = bd_firefox_meta_get_subcategory (&self->process->meta, frames, i),
        .window = bd_firefox_add_window_id (self->builder, bd_cell_get_number (&frames->window, i)),
      };

      bd_column_append (self->allocator, &self->frames,
                        bd_builder_add_frame (self->builder, &frame));
    }
}

static void
add_stack_tables (Conversion *self)
{
  const BdFirefoxStackTable *stacks = &self->process->shared.stacks;
  BD_SAVED_ROWS (const BdCategory, categories, &self->saved->top, BD_SAVED_CATEGORIES);
  BD_SAVED_ROWS (const BdLibrary, libraries, &self->saved->top, BD_SAVED_LIBRARIES);

  for (guint32 i = 0; i < n_categories; i++)
    bd_column_append (
        self->allocator, &self->categories,
        bd_builder_add_category (self->builder, categories[i].name, categories[i].role));
  for (guint32 i = 0; i < n_libraries; i++)
    bd_column_append (self->allocator, &self->libraries,
                      bd_builder_add_library (self->builder, &libraries[i]));

  add_functions (self);
  add_frames (self);

  for (guint32 i = 0; i < stacks->n_rows; i++)
    {
      BdStackIndex parent =
          bd_cell_get_index (&self->stacks, bd_cell_get_index (&stacks->prefix, i));
      BdFrameIndex frame = bd_cell_get_or_zero (&self->frames, stacks->frame.items[i]);

      bd_column_append (self->allocator, &self->stacks,
                        bd_builder_add_stack (self->builder, parent, frame));
    }
}

static void
add_metrics (Conversion *self)
{
  BD_SAVED_ROWS (const BdMetric, rows, &self->saved->top, BD_SAVED_METRICS);

  for (guint32 i = 0; i < n_rows; i++)
    {
      g_autofree char *id = bd_slice_dup (bd_builder_get_string (self->builder, rows[i].id));
      g_autofree char *unit_name =
          bd_slice_dup (bd_builder_get_string (self->builder, rows[i].unit_name));
      g_autofree char *note =
          bd_slice_dup (bd_builder_get_string (self->builder, rows[i].note_json));
      g_autofree char *alias = bd_slice_dup (bd_builder_get_string (self->builder, rows[i].alias));
      BdMetricIndex metric = bd_builder_add_metric (self->builder, id, rows[i].unit);

      bd_builder_set_metric_unit_name (self->builder, metric, unit_name);
      bd_builder_take_metric_note (self->builder, metric, bd_diagnostic_parse (note));
      bd_builder_set_metric_alias (self->builder, metric, alias);
      bd_column_append (self->allocator, &self->metrics, metric);
    }
}

static void
describe_profile (Conversion *self)
{
  BdBuilder *builder = self->builder;
  const BdSavedSection *top = &self->saved->top;
  const BdSavedProfile *profile = top->tables[BD_SAVED_PROFILE].items;
  BD_SAVED_ROWS (const char *const, warnings, top, BD_SAVED_WARNINGS);
  BD_SAVED_ROWS (const BdSavedSchema, schemas, top, BD_SAVED_SCHEMAS);
  BD_SAVED_ROWS (const BdMarkerField, fields, top, BD_SAVED_FIELDS);

  bd_builder_set_product (builder, profile->product);
  bd_builder_set_clock (builder, profile->clock);
  bd_builder_set_interval (builder, profile->interval_ns);
  bd_builder_set_duration (builder, profile->duration_ns);
  bd_builder_set_has_baseline (builder, profile->has_baseline);
  bd_builder_set_default_metric (builder,
                                 bd_cell_get_index (&self->metrics, profile->default_metric));
  if (profile->has_time)
    {
      bd_builder_include_time (builder, profile->range.start_ns);
      bd_builder_include_time (builder, profile->open_end_ns);
      bd_builder_set_end (builder, profile->range.end_ns);
    }
  bd_builder_set_kernel_anchor (builder, profile->kernel_symbol, profile->kernel_address);

  for (guint32 i = 0; i < n_warnings; i++)
    bd_builder_take_warning (builder, bd_diagnostic_parse (warnings[i]));
  for (guint32 i = 0; i < n_fields; i++)
    bd_builder_add_marker_field (builder, &fields[i]);
  for (guint32 i = 0; i < n_schemas; i++)
    {
      BdSlice definition = bd_slice_from_string (schemas[i].definition);

      bd_builder_add_marker_schema (
          builder,
          &(BdMarkerSchema){ schemas[i].type, bd_builder_add_payload (builder, definition) });
    }
}

/* Copies the string at @key of a payload to @text, since adding to the builder moves its payloads.
 */
static BdSlice
copy_member (BdBuilder *builder, BdPayloadId payload, const char *key, BdByteColumn *text)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input,
                           bd_json_path_find (bd_builder_get_payload (builder, payload), key));
  bd_json_init (&json, &input);

  BdSlice value =
      bd_json_peek (&json) == BD_JSON_STRING ? bd_json_read_string (&json) : BD_SLICE_EMPTY;

  text->len = 0;
  bd_column_extend (bd_builder_get_allocator (builder), text, value.data, value.len);
  return text->len > 0 ? (BdSlice){ (const char *) text->items, text->len } : BD_SLICE_EMPTY;
}

/* Gives @thread's markers back their own payloads. */
static void
restore_payloads (BdFirefoxThread *thread, BdBuilder *builder)
{
  BdStringId wrapper = bd_builder_add_string (builder, BD_SAVED_WRAPPER_TYPE);
  BdStringId major = bd_builder_add_string (builder, "GCMajor");
  BdStringId slice = bd_builder_add_string (builder, "GCSlice");
  BdByteColumn text = { 0 };

  for (guint32 i = 0; i < thread->markers.len; i++)
    {
      BdMarker *marker = &thread->markers.items[i];
      gboolean is_wrapped = marker->type == wrapper;

      if (!is_wrapped && marker->type != major && marker->type != slice)
        continue;

      if (is_wrapped)
        marker->type = bd_builder_add_slice (
            builder, copy_member (builder, marker->payload, BD_SAVED_TYPE_KEY, &text));

      BdSlice details = copy_member (builder, marker->payload, BD_SAVED_DETAILS_KEY, &text);

      /* A NUL would end the payload early. */
      if (memchr (details.data, '\0', details.len) == NULL && (is_wrapped || details.len > 0))
        marker->payload = bd_builder_add_payload (builder, details);
    }

  bd_column_clear (&text);
}

/* @markers has the times and payloads of the spans. */
static void
add_spans (BdTrackBuilder *track, BdSavedSection *section, const BdMarker *markers)
{
  BD_SAVED_ROWS (BdSpan, spans, section, BD_SAVED_SPANS);

  for (guint32 i = 0; i < n_spans; i++)
    {
      guint32 parent = i - 1;

      while (parent != BD_NONE && spans[parent].depth >= spans[i].depth)
        parent = spans[parent].parent;

      spans[i].start_ns = markers[i].start_ns;
      spans[i].end_ns = markers[i].end_ns;
      spans[i].payload = markers[i].payload;
      spans[i].parent = parent;
    }

  bd_firefox_move_column (&track->nested_spans, &section->tables[BD_SAVED_SPANS]);
}

static void
add_track (Conversion *self, BdSavedSection *section, BdFirefoxThread *thread)
{
  const BdSavedThread *row = section->tables[BD_SAVED_THREAD].items;
  BD_SAVED_ROWS (const BdSavedOpenMarker, open, section, BD_SAVED_OPEN_MARKERS);
  BdTrackBuilder *track = bd_builder_add_track (self->builder);
  BdMarker *markers = thread->markers.items;

  if (bd_allocator_failed (self->allocator))
    return;

  track->kind = row->kind;
  track->process = bd_builder_add_process (self->builder, thread->pid, row->process_name);
  bd_builder_get_process (self->builder, track->process)->is_browser = row->is_browser;
  track->tid = thread->tid;
  track->is_main = thread->is_main;
  track->is_private = thread->is_private;
  track->user_context = thread->user_context;
  track->name = row->name;
  track->nested_cut_ns = row->cut_ns;
  bd_firefox_move_column (&track->flow_events, &section->tables[BD_SAVED_FLOW_EVENTS]);

  restore_payloads (thread, self->builder);
  for (guint32 i = 0; i < row->n_markers; i++)
    {
      markers[i].name = get_string (self, markers[i].name);
      markers[i].category = bd_cell_get_or_zero (&self->categories, markers[i].category);
      markers[i].stack = bd_cell_get_index (&self->stacks, markers[i].stack);
    }
  for (guint32 i = 0; i < n_open; i++)
    markers[open[i].marker].flags = open[i].flags;

  if (thread->markers.len > row->n_markers)
    add_spans (track, section, markers + row->n_markers);

  bd_column_extend (self->allocator, &track->markers, markers, row->n_markers);
  bd_column_clear (&thread->markers);
}

static void
add_measures (Conversion *self, BdSavedSection *section, const BdSavedSource *source, BdRows *rows)
{
  BD_SAVED_ROWS (const BdSavedMeasure, measures, section, BD_SAVED_MEASURES);
  const double *next_values = section->tables[BD_SAVED_VALUES].items;
  guint32 n_rows = rows->stacks.len;

  for (guint32 i = 0; i < n_measures && n_rows > 0; i++)
    {
      BdMetricIndex metric = self->metrics.items[measures[i].metric];
      BdSavedWeightSource from = measures[i].source;

      if (from == BD_SAVED_WEIGHTS_UNIFORM)
        bd_rows_measure_uniformly (rows, metric, measures[i].weight);
      else if (from == BD_SAVED_WEIGHTS_DURATIONS)
        bd_rows_measure_durations (rows, metric);
      else if (from == BD_SAVED_WEIGHTS_GAPS)
        bd_rows_measure_gaps (rows, metric, (gint64) measures[i].weight);
      else
        {
          BdWeightColumn *weights = bd_rows_measure (rows, metric);
          const double *values = from == BD_SAVED_WEIGHTS_TABLE ? source->weights->items
                                 : from == BD_SAVED_WEIGHTS_CPU ? source->cpu->items
                                                                : next_values;

          bd_column_extend (self->allocator, weights, values, n_rows);
          if (from == BD_SAVED_WEIGHTS_OWN)
            next_values += n_rows;
        }
    }
}

static void
add_series (Conversion *self, BdSavedSection *section)
{
  BdRowColumn *tables = section->tables;
  const BdSavedSeries *series = tables[BD_SAVED_SERIES].items;
  BdSavedSource source =
      bd_saved_find_source (self->process->threads.items[series->track], series->source);
  BdRows *rows = bd_track_builder_add_rows (bd_builder_get_track (self->builder, series->track));

  if (source.stacks != NULL)
    {
      bd_cells_pad (self->allocator, source.stacks, source.n_rows, BD_NONE);
      for (guint32 row = 0; row < source.stacks->len; row++)
        source.stacks->items[row] = bd_cell_get_index (&self->stacks, source.stacks->items[row]);
      bd_firefox_move_column (&rows->stacks, source.stacks);
    }
  else
    bd_firefox_move_column (&rows->stacks, &tables[BD_SAVED_STACKS]);

  if (source.times != NULL && series->has_times)
    bd_firefox_move_column (&rows->times_ns, source.times);
  else
    bd_firefox_move_column (&rows->times_ns, &tables[BD_SAVED_TIMES]);

  if (source.classes != NULL)
    bd_firefox_move_column (&rows->classes, source.classes);
  else
    bd_firefox_move_column (&rows->classes, &tables[BD_SAVED_CLASSES]);

  bd_firefox_move_column (&rows->durations_ns, &tables[BD_SAVED_DURATIONS]);
  bd_firefox_move_column (&rows->idle, &tables[BD_SAVED_IDLE]);
  bd_firefox_move_column (&rows->freed_ns, &tables[BD_SAVED_FREES]);
  add_measures (self, section, &source, rows);

  if (source.cpu != NULL)
    bd_column_clear (source.cpu);
  bd_saved_section_clear (section);
}

static void
add_counter (Conversion *self, BdSavedSection *section)
{
  const BdCounter *row = section->tables[BD_SAVED_COUNTER].items;
  BdCounterBuilder *counter = bd_builder_add_counter (self->builder);

  if (bd_allocator_failed (self->allocator))
    return;

  *counter = (BdCounterBuilder){ row->name, row->kind, row->unit, row->track };
  bd_firefox_move_column (&counter->times_ns, &section->tables[BD_SAVED_TIMES]);
  bd_firefox_move_column (&counter->values, &section->tables[BD_SAVED_VALUES]);
}

/* Takes @set. */
static void
add_side_tables (Conversion *self, BdSideTables *set)
{
  BD_SAVED_ROWS (const char *const, texts, &self->saved->top, BD_SAVED_NAMES);
  g_auto (BdIndexColumn) names = { 0 };
  gboolean has_names = FALSE;

  BD_FOR_EACH_SCHEMA (schema, set)
    has_names = has_names || bd_schema_has_type (schema, BD_SCHEMA_NAME);
  for (guint32 i = 0; has_names && i < n_texts; i++)
    bd_column_append (self->allocator, &names,
                      bd_side_tables_add_name (set, bd_slice_from_string (texts[i])));
  map_cells (self->saved, set, BD_SCHEMA_NAME, &names);

  const BdSavedProfile *profile = self->saved->top.tables[BD_SAVED_PROFILE].items;
  BdGcLog *log = set->type == &bd_gc_log_type ? (BdGcLog *) set : NULL;

  for (guint32 i = 0; log != NULL && i < log->gcs.len; i++)
    {
      log->gcs.items[i].window_spans_minors |= profile->major_windows_span_minors;
      log->gcs.items[i].growth_is_allocation |= profile->heap_growth_is_allocation;
    }

  bd_builder_take_side_tables (self->builder, set);
}

static void
convert (Conversion *self)
{
  BdSaved *saved = self->saved;

  for (guint32 i = 0; i < saved->columns.len; i++)
    look_up_texts (self, &saved->columns.items[i]);
  map_cells (saved, NULL, BD_SCHEMA_STRING, &self->process->shared.strings);
  add_stack_tables (self);
  add_metrics (self);
  if (bd_builder_should_stop (self->builder))
    return;

  map_cells (saved, NULL, BD_SCHEMA_STACK, &self->stacks);
  describe_profile (self);

  for (guint32 i = 0; i < saved->threads.len && !bd_builder_should_stop (self->builder); i++)
    add_track (self, &saved->threads.items[i], self->process->threads.items[i]);
  for (guint32 i = 0; i < saved->series.len && !bd_builder_should_stop (self->builder); i++)
    add_series (self, &saved->series.items[i]);
  for (guint32 i = 0; i < saved->counters.len && !bd_builder_should_stop (self->builder); i++)
    add_counter (self, &saved->counters.items[i]);

  bd_firefox_move_column (bd_builder_get_payload_strings (self->builder),
                          &self->process->shared.strings);
  while (saved->sets->len > 0 && !bd_builder_should_stop (self->builder))
    add_side_tables (self, g_ptr_array_steal_index (saved->sets, 0));
}

gboolean
bd_saved_convert (BdFirefoxProcess *process, BdBuilder *builder)
{
  Conversion self = { process->saved, process, builder, bd_builder_get_allocator (builder) };
  gboolean is_newer = self.saved->version > BD_SAVED_VERSION;

  if (bd_allocator_failed (self.allocator))
    return FALSE;

  if (is_newer || !self.saved->is_whole ||
      process->meta.processed_version != BD_SAVED_PROCESSED_VERSION ||
      process->document->processes.len != 1 || !bd_saved_check (process))
    {
      bd_builder_take_warning (builder,
                               bd_diagnostic_new_plain (is_newer ? BD_WARN_SAVED_BY_NEWER_RELEASE
                                                                 : BD_WARN_SAVED_FILE_CHANGED));
      return FALSE;
    }

  convert (&self);

  bd_column_clear (&self.categories);
  bd_column_clear (&self.libraries);
  bd_column_clear (&self.functions);
  bd_column_clear (&self.frames);
  bd_column_clear (&self.stacks);
  bd_column_clear (&self.metrics);
  return TRUE;
}
