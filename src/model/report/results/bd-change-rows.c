#include "config.h"

#include "report/results/bd-change-rows.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-comparison-text.h"

#define MIN_PATH_SHARE 0.005

BdChangeRows *
bd_change_rows_new (const BdComparison *comparison)
{
  BdChangeRows *self = g_atomic_rc_box_new0 (BdChangeRows);

  self->comparison = bd_comparison_ref (comparison);
  self->strings = g_string_chunk_new (4096);
  return self;
}

BdChangeRows *
bd_change_rows_ref (BdChangeRows *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
rows_clear (gpointer data)
{
  BdChangeRows *self = data;

  bd_column_clear (&self->rows);
  bd_allocator_clear (&self->allocator);
  g_string_chunk_free (self->strings);
  bd_comparison_unref (self->comparison);
}

void
bd_change_rows_unref (BdChangeRows *self)
{
  g_atomic_rc_box_release_full (self, rows_clear);
}

static const char *
keep_string (BdChangeRows *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

static double
get_size (const BdChange *change)
{
  return MAX (fabs (change->before), fabs (change->after));
}

void
bd_change_rows_add (BdChangeRows *self, BdChangeRow row)
{
  if (bd_verdict_is_noise (row.change.verdict) ? self->filter.hides_noise
                                               : self->filter.keeps_only_noise)
    return;

  row.name = keep_string (self, row.name);
  row.thread = keep_string (self, row.thread);
  row.subject = keep_string (self, row.subject);

  self->largest = MAX (self->largest, fabs (bd_change_get_difference (&row.change)));
  self->largest_costs[row.unit] = MAX (self->largest_costs[row.unit], get_size (&row.change));
  self->has_fractions |= row.change.before != round (row.change.before) ||
                         row.change.after != round (row.change.after);
  if (row.source != NULL)
    self->largest_total = MAX (self->largest_total, get_size (&row.source->total));
  self->has_margins |= !isnan (row.change.p) && self->comparison->judge.method == BD_METHOD_RUNS;
  self->has_corrections |= row.change.correction != 0;
  self->has_threads |= row.thread != NULL;
  bd_column_append (&self->allocator, &self->rows, row);
}

void
bd_change_rows_reset (BdChangeRows *self)
{
  *self = (BdChangeRows){ self->comparison,
                          self->filter,
                          { self->rows.items, 0, self->rows.capacity },
                          .allocator = self->allocator,
                          .strings = self->strings };
}

static int
compare_sizes (gconstpointer first, gconstpointer second, gpointer data)
{
  double size = fabs (bd_change_get_difference (&((const BdChangeRow *) first)->change));
  double other = fabs (bd_change_get_difference (&((const BdChangeRow *) second)->change));

  return (size < other) - (size > other);
}

void
bd_change_rows_sort (BdChangeRows *self)
{
  g_qsort_with_data (self->rows.items, (int) self->rows.len, sizeof (BdChangeRow), compare_sizes,
                     NULL);
}

/* Cuts the rows from @first on down to the limit. */
static void
apply_limit (BdChangeRows *self, guint32 first)
{
  BdChangeRow *rows = self->rows.items;
  guint32 limit = self->filter.limit > 0 ? self->filter.limit : G_MAXUINT32;
  guint32 room_for_noise = limit;
  guint32 end = first;

  for (guint32 i = first; i < self->rows.len && room_for_noise > 0; i++)
    room_for_noise -= !bd_verdict_is_noise (rows[i].change.verdict);

  for (guint32 i = first; i < self->rows.len && end - first < limit; i++)
    if (!bd_verdict_is_noise (rows[i].change.verdict) || room_for_noise > 0)
      {
        room_for_noise -= bd_verdict_is_noise (rows[i].change.verdict);
        rows[end++] = rows[i];
      }

  self->rows.len = end;
}

static void
add_cost (BdChangeRows *self, BdChangeRow row)
{
  row.unit = bd_comparison_get_unit (self->comparison);
  if (!self->filter.hides_small || bd_verdict_get_direction (row.change.verdict) != 0 ||
      fabs (bd_change_get_difference (&row.change)) >= self->comparison->options.threshold)
    bd_change_rows_add (self, row);
}

void
bd_change_rows_add_functions (BdChangeRows *self)
{
  const BdFunctionChange *functions = self->comparison->functions;
  guint32 first = self->rows.len;

  for (const BdFunctionChange *row = functions; row < functions + self->comparison->n_functions;
       row++)
    if (self->filter.search == NULL || self->filter.search->matches[row->function])
      add_cost (self, (BdChangeRow){ row->self, .kind = "function", .function = row->function,
                                     .source = row });
  apply_limit (self, first);
}

void
bd_change_rows_add_groups (BdChangeRows *self, const BdGroupChanges *groups)
{
  guint32 first = self->rows.len;

  for (const BdGroupChange *group = groups->rows; group < groups->rows + groups->n_rows; group++)
    add_cost (self, (BdChangeRow){ group->change, .kind = bd_grouping_get_id (groups->grouping),
                                   .name = group->name[0] != '\0' ? group->name : _ ("(none)"),
                                   .id = group->name[0] != '\0' ? NULL : "", .function = BD_NONE });
  apply_limit (self, first);
}

void
bd_change_rows_add_objectives (BdChangeRows *self)
{
  for (guint32 i = 0; i < self->comparison->objectives.len; i++)
    {
      const BdObjectiveChange *objective = &self->comparison->objectives.items[i];

      bd_change_rows_add (self, (BdChangeRow){ objective->time_ns, BD_UNIT_NS, "objective",
                                               objective->name, objective->name, BD_NONE });
    }
}

void
bd_change_rows_add_gcs (BdChangeRows *self)
{
  if (!bd_comparison_has_gcs (self->comparison))
    return;

  bd_change_rows_add (self, (BdChangeRow){ self->comparison->gc_count, BD_UNIT_COUNT, "collections",
                                           _ ("Count"), "count", BD_NONE });
  bd_change_rows_add (self, (BdChangeRow){ self->comparison->gc_pause_ns, BD_UNIT_NS, "collections",
                                           _ ("Pause"), "pause", BD_NONE });

  /* Bars would set a count against a time. */
  self->largest = 0;
}

void
bd_change_rows_add_kinds (BdChangeRows *self, const BdCriticalPathComparison *paths)
{
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (!self->filter.hides_small || paths->by_kind_ns[kind].before != 0 ||
        paths->by_kind_ns[kind].after != 0)
      bd_change_rows_add (self, (BdChangeRow){ paths->by_kind_ns[kind], BD_UNIT_NS, "path",
                                               bd_segment_kind_get_title (kind),
                                               bd_segment_kind_get_id (kind), BD_NONE });
}

static void
add_stretch (BdChangeRows *self,
             const BdCriticalPathComparison *paths,
             const double *times_ns,
             BdChangeRow row)
{
  row.change = bd_change_untested (times_ns[BD_BEFORE], times_ns[BD_AFTER]);
  if (row.change.verdict != BD_VERDICT_NOISE && (row.change.before == 0 || row.change.after == 0))
    row.change.verdict = row.change.before == 0 ? BD_VERDICT_ADDED : BD_VERDICT_REMOVED;
  row.unit = BD_UNIT_NS;
  row.function = BD_NONE;
  if (!self->filter.hides_brief ||
      MAX (row.change.before, row.change.after) >=
          MIN_PATH_SHARE * MAX (paths->total_ns.before, paths->total_ns.after))
    bd_change_rows_add (self, row);
}

void
bd_change_rows_add_steps (BdChangeRows *self, const BdCriticalPathComparison *paths)
{
  for (guint32 i = 0; i < paths->steps.len; i++)
    {
      const BdCriticalPathStep *step = &paths->steps.items[i];

      add_stretch (self, paths, step->durations_ns,
                   (BdChangeRow){ .kind = bd_segment_kind_get_id (step->kind),
                                  .name = step->name,
                                  .thread = step->thread,
                                  .subject = bd_segment_kind_get_title (step->kind),
                                  .is_step = TRUE });
    }
}

void
bd_change_rows_add_blockers (BdChangeRows *self, const BdCriticalPathComparison *paths)
{
  guint32 first = self->rows.len;

  for (guint32 i = 0; i < paths->blockers.len; i++)
    {
      const BdBlockerChange *blocker = &paths->blockers.items[i];

      add_stretch (self, paths, blocker->blocked_ns,
                   (BdChangeRow){ .kind = "blocker",
                                  .name = blocker->name,
                                  .thread = blocker->thread,
                                  .subject = blocker->function });
    }
  apply_limit (self, first);
}

enum
{
  /* The figures of a change. A function has them twice: for its self cost, and for its total. */
  BEFORE,
  AFTER,
  CHANGE,
  ADJUSTED,
  MARGIN,
  PERCENT,
  N_FIGURES,

  KIND = 2 * N_FIGURES,
  NAME,
  FULL_NAME,
  SOURCE_FILE,
  LIBRARY,
  ORIGIN,
  THREAD,
  SUBJECT,
  UNIT,
  VERDICT,
  FULL_VERDICT,
  P_VALUE,
};

static const BdTableColumn columns[] = {
  { "kind", KIND },
  { "name", NAME, BD_TABLE_TEXT, N_ ("Name") },
  { "full_name", FULL_NAME, .flags = BD_FOR_PEOPLE },
  { "file", SOURCE_FILE },
  { "library", LIBRARY },
  { "origin", ORIGIN, BD_TABLE_TEXT, N_ ("Origin"), BD_FOR_PEOPLE },
  { "thread", THREAD, BD_TABLE_TEXT, N_ ("Thread") },
  { "subject", SUBJECT, .flags = BD_FOR_PEOPLE },
  { "unit", UNIT },
  { "verdict", VERDICT, BD_TABLE_TEXT, N_ ("Verdict") },
  { "full_verdict", FULL_VERDICT, BD_TABLE_TEXT, N_ ("Verdict"), BD_FOR_PEOPLE },
  { "before", BEFORE, BD_TABLE_NUMBER, N_ ("Before") },
  { "after", AFTER, BD_TABLE_NUMBER, N_ ("After") },
  { "change", CHANGE, BD_TABLE_NUMBER, N_ ("Change") },
  { "margin", MARGIN, BD_TABLE_NUMBER, "±",
    .tooltip = N_ ("A change is confirmed if it is larger than this") },
  { "percent", PERCENT, BD_TABLE_NUMBER, "%", BD_FOR_PEOPLE, N_ ("The change in percent of A") },
  { "p", P_VALUE },
  { "total_before", N_FIGURES + BEFORE, BD_TABLE_NUMBER, N_ ("Total before") },
  { "total_after", N_FIGURES + AFTER, BD_TABLE_NUMBER, N_ ("Total after") },
  { "total_change", N_FIGURES + CHANGE, BD_TABLE_NUMBER, N_ ("Change") },
  { "adjusted", ADJUSTED, BD_TABLE_NUMBER, N_ ("Adjusted"),
    .tooltip = N_ ("The change once the machine’s speed is allowed for") },
  { NULL },
};

static BdCell
tint (const BdChangeRows *self, BdCell cell, const BdChange *change)
{
  cell.color = self->get_color != NULL ? self->get_color (change, self->color_data) : 0;
  return cell;
}

/* The largest figure of a column has about four digits. */
static BdPrecision
get_precision (const BdChangeRows *self, BdUnit unit, gboolean is_total)
{
  double finest = (is_total ? self->largest_total : self->largest_costs[unit]) / 2000;

  return bd_precision_for (MAX (finest, !self->has_fractions    ? 1
                                        : unit == BD_UNIT_COUNT ? 0.01
                                                                : 0),
                           unit);
}

static BdCell
take_text (BdCell cell, char *text)
{
  cell.text = cell.owned_text = text;
  return cell;
}

static BdCell
get_figure (const BdChangeRows *self, const BdChange *change, BdUnit unit, guint field)
{
  BdPrecision precision = get_precision (self, unit, field >= N_FIGURES);
  double difference = bd_change_get_difference (change);
  double adjusted = bd_change_get_adjusted (change);
  BdCell cell;

  switch (field % N_FIGURES)
    {
    case BEFORE:
      return take_text (bd_cell_value (change->before, unit),
                        bd_precision_format (&precision, change->before, FALSE));
    case AFTER:
      return take_text (bd_cell_value (change->after, unit),
                        bd_precision_format (&precision, change->after, FALSE));
    case CHANGE:
      cell = take_text (bd_cell_change (difference, field == CHANGE ? self->largest : 0, unit),
                        bd_precision_format (&precision, difference, TRUE));
      return difference * adjusted > 0 ? tint (self, cell, change)
                                       : tint (self, cell, &(BdChange){ 0 });
    case ADJUSTED:
      return tint (self,
                   take_text (bd_cell_change (adjusted, 0, unit),
                              bd_precision_format (&precision, adjusted, TRUE)),
                   change);
    case MARGIN:
      if (isnan (change->p))
        return BD_CELL_NOTHING;
      cell = bd_cell_take_number (bd_change_get_margin (change),
                                  bd_change_format_margin (change, &precision));
      cell.flags |= BD_CELL_DIM;
      return cell;
    default:
      if (change->before == 0)
        return BD_CELL_NOTHING;
      return tint (
          self,
          bd_cell_take_number (fabs (adjusted / change->before), bd_change_format_percent (change)),
          change);
    }
}

/* Steps and blockers are not tested, so all that can be said is whether a side lacks them. */
const char *
bd_change_row_get_verdict (const BdChangeRow *row)
{
  if (row->verdict != NULL)
    return row->verdict;
  if (row->thread == NULL)
    return bd_verdict_get_title (row->change.verdict, row->unit);

  return row->change.before == 0 ? _ ("new") : row->change.after == 0 ? _ ("gone") : "";
}

/* With all that a report puts in further columns. */
static BdCell
get_full_name (const BdComparison *comparison, const BdChangeRow *row)
{
  if (row->is_step)
    return bd_cell_take_text (g_strjoin (": ", row->subject, row->name, NULL),
                              g_strdup (row->thread));
  if (row->thread != NULL)
    return bd_cell_take_text (
        g_strdup (row->name),
        g_strjoin (" · ", row->thread, *row->subject != '\0' ? row->subject : NULL, NULL));
  if (row->name != NULL)
    return bd_cell_text (row->name);

  char *name = g_strdup (bd_profile_get_function_name (comparison->catalog, row->function));
  gboolean is_renamed = row->source != NULL && row->change.verdict == BD_VERDICT_RENAMED;

  return bd_cell_take_text (name, is_renamed
                                      ? bd_comparison_dup_verdict (comparison, row->source)
                                      : bd_wording_origin (comparison->catalog, row->function));
}

static BdCell
get_name (const BdProfile *catalog, const BdChangeRow *row)
{
  if (row->name == NULL)
    return bd_cell_text (bd_profile_get_function_name (catalog, row->function));

  return bd_cell_with_datum (
      bd_cell_text (row->name),
      (BdDatum){ BD_DATUM_TEXT, .text = bd_slice_from_string (row->id ? row->id : row->name) });
}

/* Garbage collections and critical paths have their own units, whatever the metric. */
static BdCell
get_unit (const BdProfile *catalog, const BdChangeRow *row)
{
  gboolean has_own_unit = row->thread != NULL || (row->id != NULL && *row->id != '\0');

  if (has_own_unit || row->unit != catalog->metrics[0].unit)
    return bd_cell_text (row->unit == BD_UNIT_NS ? "ns" : "count");

  return bd_cell_string (catalog, catalog->metrics[0].unit_name);
}

static BdCell
get_cell (gpointer data, BdItem item, guint field)
{
  const BdChangeRows *self = data;
  const BdProfile *catalog = self->comparison->catalog;
  const BdChangeRow *row = &self->rows.items[item];
  gboolean is_function = row->function != BD_NONE;

  switch (field)
    {
    case KIND:
      return bd_cell_word (row->kind, NULL);
    case NAME:
      return get_name (catalog, row);
    case FULL_NAME:
      return get_full_name (self->comparison, row);
    case SOURCE_FILE:
      return bd_cell_string (catalog, is_function ? catalog->functions[row->function].file : 0);
    case LIBRARY:
      return bd_cell_text (is_function ? bd_profile_get_function_library (catalog, row->function)
                                       : "");
    case ORIGIN:
      return bd_cell_take_text (bd_wording_origin (catalog, row->function), NULL);
    case THREAD:
      return bd_cell_text (row->thread);
    case SUBJECT:
      return bd_cell_text (row->subject);
    case UNIT:
      return get_unit (catalog, row);
    case VERDICT:
      return tint (self,
                   bd_cell_word (row->verdict_id != NULL ? row->verdict_id
                                                         : bd_verdict_get_id (row->change.verdict),
                                 bd_change_row_get_verdict (row)),
                   &row->change);
    case FULL_VERDICT:
      return bd_cell_take_text (bd_comparison_dup_verdict (self->comparison, row->source), NULL);
    case P_VALUE:
      return bd_cell_value (row->change.p, BD_UNIT_NONE);
    default:
      if (field < N_FIGURES)
        return get_figure (self, &row->change, row->unit, field);
      return row->source != NULL ? get_figure (self, &row->source->total, row->unit, field)
                                 : BD_CELL_NOTHING;
    }
}

static gboolean
has_field (gpointer data, guint field)
{
  return field != THREAD || ((const BdChangeRows *) data)->has_threads;
}

const BdTableSource bd_change_source = { get_cell, .columns = columns, .has_field = has_field };
