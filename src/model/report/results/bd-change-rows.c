#include "config.h"

#include "report/results/bd-change-rows.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-comparison-text.h"

BdChangeRows *
bd_change_rows_new (const BdComparison *comparison)
{
  BdChangeRows *self = g_new0 (BdChangeRows, 1);

  self->comparison = bd_comparison_ref (comparison);
  self->strings = g_string_chunk_new (4096);
  return self;
}

void
bd_change_rows_free (BdChangeRows *self)
{
  bd_column_clear (&self->rows);
  bd_allocator_clear (&self->allocator);
  g_string_chunk_free (self->strings);
  bd_comparison_unref (self->comparison);
  g_free (self);
}

static const char *
keep_string (BdChangeRows *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

void
bd_change_rows_add (BdChangeRows *self, BdChangeRow row)
{
  row.name = keep_string (self, row.name);
  row.thread = keep_string (self, row.thread);
  row.subject = keep_string (self, row.subject);

  self->largest = MAX (self->largest, fabs (bd_change_get_difference (&row.change)));
  self->has_threads |= row.thread != NULL;
  bd_column_append (&self->allocator, &self->rows, row);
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

BdChange
bd_change_untested (double before, double after)
{
  return (BdChange){ before, after, NAN,
                     .verdict = before == after ? BD_VERDICT_NOISE
                                : before == 0   ? BD_VERDICT_ADDED
                                : after == 0    ? BD_VERDICT_REMOVED
                                                : BD_VERDICT_UNTESTED };
}

BdChangeRow
bd_change_row_for_function (const BdComparison *comparison, guint32 index)
{
  const BdFunctionChange *source = &comparison->functions[index];

  return (BdChangeRow){ source->self, bd_comparison_get_unit (comparison), "function",
                        .function = source->function, .source = source };
}

BdChangeRow
bd_change_row_for_group (const BdComparison *comparison,
                         const BdGroupChanges *groups,
                         guint32 index)
{
  const BdGroupChange *group = &groups->rows[index];
  gboolean has_name = group->name[0] != '\0';

  return (BdChangeRow){ group->change,
                        bd_comparison_get_unit (comparison),
                        bd_grouping_get_id (groups->grouping),
                        has_name ? group->name : _ ("(none)"),
                        has_name ? NULL : "",
                        BD_NONE };
}

BdChangeRow
bd_change_row_for_gc_count (const BdGcChanges *gcs)
{
  return (BdChangeRow){ gcs->count, BD_UNIT_COUNT, "collections", _ ("Count"), "count", BD_NONE };
}

BdChangeRow
bd_change_row_for_gc_pause (const BdGcChanges *gcs)
{
  return (BdChangeRow){ gcs->pause_ns, BD_UNIT_NS, "collections", _ ("Pause"), "pause", BD_NONE };
}

BdChangeRow
bd_change_row_for_kind (const BdCriticalPathComparison *paths, BdSegmentKind kind)
{
  return (BdChangeRow){
    paths->by_kind_ns[kind],       BD_UNIT_NS, "path", bd_segment_kind_get_title (kind),
    bd_segment_kind_get_id (kind), BD_NONE
  };
}

BdChangeRow
bd_change_row_for_step (const BdCriticalPathStep *step)
{
  BdChange change = bd_change_untested ((double) step->durations_ns[BD_BEFORE],
                                        (double) step->durations_ns[BD_AFTER]);

  return (BdChangeRow){ change,
                        BD_UNIT_NS,
                        bd_segment_kind_get_id (step->kind),
                        step->name,
                        .function = BD_NONE,
                        .thread = step->thread,
                        .subject = bd_segment_kind_get_title (step->kind),
                        .is_step = TRUE };
}

BdChangeRow
bd_change_row_for_blocker (const BdBlockerChange *blocker)
{
  BdChange change =
      bd_change_untested (blocker->blocked_ns[BD_BEFORE], blocker->blocked_ns[BD_AFTER]);

  return (BdChangeRow){ change,
                        BD_UNIT_NS,
                        "blocker",
                        blocker->name,
                        .function = BD_NONE,
                        .thread = blocker->thread,
                        .subject = blocker->function };
}

enum
{
  /* The figures of a change. A function has them twice: for its self cost, and for its total. */
  BEFORE,
  AFTER,
  CHANGE,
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
  /* xgettext:no-c-format */
  { "margin", MARGIN, BD_TABLE_NUMBER, .tooltip = N_ ("The 95% interval of the change") },
  { "percent", PERCENT, BD_TABLE_NUMBER, NULL, BD_FOR_PEOPLE, N_ ("The change in percent of A") },
  { "p", P_VALUE },
  { "total_before", N_FIGURES + BEFORE, BD_TABLE_NUMBER, N_ ("Total before") },
  { "total_after", N_FIGURES + AFTER, BD_TABLE_NUMBER, N_ ("After") },
  { "total_change", N_FIGURES + CHANGE, BD_TABLE_NUMBER, N_ ("Change") },
  { "total_margin", N_FIGURES + MARGIN, BD_TABLE_NUMBER, NULL, BD_FOR_PEOPLE,
    /* xgettext:no-c-format */
    N_ ("The 95% interval of the change") },
  { "total_percent", N_FIGURES + PERCENT, BD_TABLE_NUMBER, NULL, BD_FOR_PEOPLE,
    N_ ("The change in percent of A") },
  { NULL },
};

static BdCell
tint (const BdChangeRows *self, BdCell cell, const BdChange *change)
{
  cell.color = self->get_color != NULL ? self->get_color (change, self->color_data) : 0;
  return cell;
}

static BdCell
get_figure (const BdChangeRows *self, const BdChange *change, BdUnit unit, guint field)
{
  double difference = bd_change_get_difference (change);
  BdCell cell;

  switch (field % N_FIGURES)
    {
    case BEFORE:
      return bd_cell_value (change->before, unit);
    case AFTER:
      return bd_cell_value (change->after, unit);
    case CHANGE:
      cell = bd_cell_change (difference, field == CHANGE ? self->largest : 0, unit);
      cell.text = difference == 0 ? "0" : NULL;
      return tint (self, cell, change);
    case MARGIN:
      if (isnan (change->p))
        return BD_CELL_NOTHING;
      cell = bd_cell_take_number (bd_change_get_margin (change),
                                  bd_change_format_margin (change, unit));
      cell.flags |= BD_CELL_DIM;
      return cell;
    default:
      if (change->before == 0)
        return BD_CELL_NOTHING;
      cell = bd_cell_take_number (fabs (difference / change->before),
                                  bd_change_format_percent (change));
      return tint (self, cell, change);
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
      return tint (
          self,
          bd_cell_word (bd_verdict_get_id (row->change.verdict), bd_change_row_get_verdict (row)),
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
