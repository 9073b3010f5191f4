#include "formats/saved/bd-saved.h"

#include "base/bd-id-map.h"
#include "profile/bd-marker-ref.h"

static gboolean
is_time (gint64 time_ns)
{
  return time_ns >= -BD_TIME_LIMIT && time_ns <= BD_TIME_LIMIT;
}

/* Returns what the indexes of a column must stay below. */
static guint32
get_limit (const BdFirefoxProcess *process, const BdSavedColumn *column)
{
  const BdSchemaField *field = column->field;
  const BdSideTables *set = column->set;

  if (field->type == BD_SCHEMA_STRING)
    return process->shared.strings.len;
  if (field->type == BD_SCHEMA_NAME)
    return process->saved->top.tables[BD_SAVED_NAMES].len;
  if (field->type == BD_SCHEMA_STACK)
    return process->shared.stacks.n_rows;
  if (field->type == BD_SCHEMA_TRACK || field->type == BD_SCHEMA_MARKER_TRACK)
    return process->threads.len;
  if (field->type != BD_SCHEMA_ROW && field->type != BD_SCHEMA_FIRST_ROW)
    return BD_NONE;

  return set != NULL ? bd_side_tables_get_rows (set, &set->type->schemas[field->target])->len
                     : process->saved->top.tables[field->target].len;
}

/* Runs that together are longer than their table would make a copy grow without bound. */
static gboolean
check_runs (const BdSavedColumn *column, guint32 limit)
{
  guint64 total = 0;

  for (guint32 row = 0; row < column->rows->len; row++)
    {
      const guint32 *run = bd_saved_column_get_cell (column, row);

      total += run[1];
      if ((guint64) run[0] + run[1] > limit)
        return FALSE;
    }

  return total <= limit;
}

static gboolean
check_column (const BdFirefoxProcess *process, const BdSavedColumn *column)
{
  const BdSchemaField *field = column->field;
  const BdSchemaField *start =
      field->flags & BD_SCHEMA_END ? bd_schema_find_field (column->schema, BD_SCHEMA_START) : NULL;
  gboolean is_optional = (field->flags & BD_SCHEMA_OPTIONAL) != 0;
  guint32 limit = get_limit (process, column);
  gboolean is_fit = TRUE;

  if (field->type == BD_SCHEMA_FIRST_ROW)
    return check_runs (column, limit);

  for (guint32 row = 0; row < column->rows->len && is_fit; row++)
    {
      gconstpointer cell = bd_saved_column_get_cell (column, row);
      const guint32 *index = cell;
      const gint64 *number = cell;
      const BdMarkerRef *ref = cell;

      if (field->type >= BD_SCHEMA_UINT)
        is_fit = *index < limit || (is_optional && *index == BD_NONE);
      else if (field->type == BD_SCHEMA_TIME || field->type == BD_SCHEMA_INT64)
        is_fit = is_time (*number) || (is_optional && *number == BD_TIME_NEVER);

      if (is_fit && field->type == BD_SCHEMA_MARKER_TRACK)
        is_fit = ref->index < process->threads.items[ref->track]->markers.len;
      if (is_fit && start != NULL)
        is_fit = *number >=
                 *(gint64 *) bd_schema_get_cell (column->schema, start, column->rows->items, row);
    }

  return is_fit;
}

/* Null cells pass. */
static gboolean
are_below (const BdIndexColumn *cells, guint32 limit)
{
  for (guint32 row = 0; row < cells->len; row++)
    if (cells->items[row] != BD_NONE && cells->items[row] >= limit)
      return FALSE;

  return TRUE;
}

static gboolean
check_shared_tables (const BdFirefoxProcess *process)
{
  const BdFirefoxTables *shared = &process->shared;
  const BdRowColumn *tables = process->saved->top.tables;

  if (tables[BD_SAVED_FUNCTIONS].len != shared->funcs.n_rows ||
      tables[BD_SAVED_FRAMES].len != shared->frames.n_rows ||
      tables[BD_SAVED_METRICS].len > BD_BUILDER_MAX_METRICS)
    return FALSE;

  for (guint32 frame = 0; frame < shared->frames.n_rows; frame++)
    if (bd_cell_get_index (&shared->frames.func, frame) >= shared->funcs.n_rows)
      return FALSE;

  for (guint32 stack = 0; stack < shared->stacks.n_rows; stack++)
    if (bd_cell_get_index (&shared->stacks.frame, stack) >= shared->frames.n_rows ||
        bd_cell_get_index (&shared->stacks.prefix, stack) + 1 > stack)
      return FALSE;

  return TRUE;
}

/* @spans has the depths, and @markers the times. */
static gboolean
check_nesting (const BdSpan *spans, const BdMarker *markers, guint32 n_spans, BdRange range)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdIndexColumn) open = { 0 };

  for (guint32 i = 0; i < n_spans; i++)
    {
      guint32 depth = spans[i].depth;

      if (depth > open.len)
        return FALSE;

      const BdMarker *parent = depth > 0 ? &markers[open.items[depth - 1]] : NULL;
      gint64 earliest_ns = depth < open.len ? markers[open.items[depth]].end_ns
                           : parent != NULL ? parent->start_ns
                                            : range.start_ns;

      if (markers[i].start_ns < earliest_ns ||
          markers[i].end_ns > (parent != NULL ? parent->end_ns : range.end_ns))
        return FALSE;

      open.len = depth;
      bd_column_append (&allocator, &open, i);
    }

  return TRUE;
}

static gboolean
check_thread (const BdFirefoxProcess *process,
              const BdSavedSection *section,
              const BdFirefoxThread *thread)
{
  const BdSavedProfile *profile = process->saved->top.tables[BD_SAVED_PROFILE].items;
  BD_SAVED_ROWS (const BdSavedThread, track, section, BD_SAVED_THREAD);
  BD_SAVED_ROWS (const BdSpan, spans, section, BD_SAVED_SPANS);
  BD_SAVED_ROWS (const BdSavedOpenMarker, open, section, BD_SAVED_OPEN_MARKERS);

  if (n_track != 1 || !thread->is_whole ||
      (guint64) track->n_markers + n_spans != thread->markers.len)
    return FALSE;

  for (guint32 i = 0; i < n_open; i++)
    if (open[i].marker >= track->n_markers)
      return FALSE;

  for (guint32 i = 0; i < thread->markers.len; i++)
    if (thread->markers.items[i].stack + 1 > process->shared.stacks.n_rows)
      return FALSE;

  return n_spans == 0 ||
         check_nesting (spans, thread->markers.items + track->n_markers, n_spans, profile->range);
}

static gboolean
has_numbers (const BdWeightColumn *cells, guint32 n_rows)
{
  if (cells == NULL || cells->len != n_rows)
    return FALSE;

  for (guint32 row = 0; row < n_rows; row++)
    if (isnan (cells->items[row]))
      return FALSE;

  return TRUE;
}

static gboolean
check_source (const BdFirefoxProcess *process, const BdSavedSource *source)
{
  if (source->times->len != source->n_rows || source->stacks->len > source->n_rows ||
      !are_below (source->stacks, process->shared.stacks.n_rows))
    return FALSE;

  for (guint32 row = 0; row < source->n_rows; row++)
    if (source->times->items[row] == BD_NO_TIME ||
        (source->classes != NULL && bd_cell_get_index (source->classes, row) == BD_NONE))
      return FALSE;

  return TRUE;
}

static gboolean
check_measures (const BdSavedSection *section, const BdSavedSource *source, guint32 n_rows)
{
  const BdSavedSeries *series = section->tables[BD_SAVED_SERIES].items;
  BD_SAVED_ROWS (const BdSavedMeasure, measures, section, BD_SAVED_MEASURES);
  guint64 n_values = 0;

  for (guint32 i = 0; i < n_measures; i++)
    {
      BdSavedWeightSource from = measures[i].source;

      n_values += from == BD_SAVED_WEIGHTS_OWN ? n_rows : 0;
      if ((from == BD_SAVED_WEIGHTS_TABLE && !has_numbers (source->weights, n_rows)) ||
          (from == BD_SAVED_WEIGHTS_CPU && !has_numbers (source->cpu, n_rows)) ||
          (from == BD_SAVED_WEIGHTS_GAPS &&
           !(series->has_times && fabs (measures[i].weight) < 0x1p62)))
        return FALSE;
    }

  return n_values == section->tables[BD_SAVED_VALUES].len;
}

/* Fails for a second use of the same thing by a track. */
static gboolean
claim (BdIdMap *claims, BdTrackIndex track, guint64 thing)
{
  g_auto (BdAllocator) allocator = { 0 };

  if (bd_id_map_get (claims, track, thing) != BD_NONE)
    return FALSE;

  bd_id_map_set (claims, &allocator, track, thing, 0);
  return !bd_allocator_failed (&allocator);
}

static gboolean
check_series (const BdFirefoxProcess *process, const BdSavedSection *section, BdIdMap *claims)
{
  const BdMetric *metrics = process->saved->top.tables[BD_SAVED_METRICS].items;
  BD_SAVED_ROWS (const BdSavedSeries, series, section, BD_SAVED_SERIES);
  BD_SAVED_ROWS (const BdSavedMeasure, measures, section, BD_SAVED_MEASURES);

  if (n_series != 1)
    return FALSE;

  BdSavedSource source =
      bd_saved_find_source (process->threads.items[series->track], series->source);
  gboolean is_own = series->source == BD_SAVED_ROWS_OWN;
  guint32 n_rows = is_own ? section->tables[BD_SAVED_STACKS].len : source.n_rows;

  if (!is_own && (!claim (claims, series->track, (guint64) series->source << 32) ||
                  !check_source (process, &source)))
    return FALSE;

  for (guint32 i = 0; i < n_measures; i++)
    if (!claim (claims, series->track,
                process->shared.strings.items[metrics[measures[i].metric].id]))
      return FALSE;

  for (BdSavedTableId id = BD_SAVED_TIMES; id <= BD_SAVED_FREES; id++)
    if (section->tables[id].len != 0 && section->tables[id].len != n_rows)
      return FALSE;

  return check_measures (section, &source, n_rows);
}

static gboolean
check_sections (const BdFirefoxProcess *process)
{
  const BdSaved *saved = process->saved;
  g_auto (BdIdMap) claims = { 0 };

  for (guint32 i = 0; i < saved->threads.len; i++)
    if (!check_thread (process, &saved->threads.items[i], process->threads.items[i]))
      return FALSE;

  for (guint32 i = 0; i < saved->series.len; i++)
    if (!check_series (process, &saved->series.items[i], &claims))
      return FALSE;

  /* Samples that no set of rows accounts for would be dropped without a word. */
  for (guint32 i = 0; i < saved->threads.len; i++)
    if (process->threads.items[i]->samples.n_rows > 0 &&
        claim (&claims, i, (guint64) BD_SAVED_ROWS_SAMPLES << 32))
      return FALSE;

  for (guint32 i = 0; i < saved->counters.len; i++)
    {
      const BdRowColumn *tables = saved->counters.items[i].tables;

      if (tables[BD_SAVED_COUNTER].len != 1 ||
          tables[BD_SAVED_TIMES].len != tables[BD_SAVED_VALUES].len)
        return FALSE;
    }

  return TRUE;
}

gboolean
bd_saved_check (const BdFirefoxProcess *process)
{
  const BdSaved *saved = process->saved;

  for (guint32 i = 0; i < saved->columns.len; i++)
    if (!check_column (process, &saved->columns.items[i]))
      return FALSE;

  return !saved->is_irregular && process->shared_is_whole &&
         saved->threads.len == process->threads.len &&
         saved->top.tables[BD_SAVED_PROFILE].len == 1 && check_shared_tables (process) &&
         check_sections (process);
}
