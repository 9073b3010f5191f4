#include "config.h"

#include "report/results/bd-profile-tables.h"

#include <glib/gi18n.h>

#include "profile/bd-series-cursor.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"
#include "symbols/bd-library-list.h"

static BdSeriesCursor
select_series (const BdProfileRows *self, BdTrackIndex track, BdMetricIndex metric)
{
  return bd_series_cursor (bd_track_get_series (&self->profile->tracks[track], metric),
                           self->query->range, self->query->hide_idle);
}

static BdWeightSum
sum_metric (const BdProfileRows *self, BdMetricIndex metric)
{
  BdWeightSum sum = { 0 };

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    if (bd_query_has_track (self->query, track))
      bd_weight_sum_add (&sum, select_series (self, track, metric));

  return sum;
}

BdProfileRows
bd_profile_rows (const BdProfile *profile, const BdQuery *query)
{
  BdProfileRows self = { profile, query };
  BdWeightSum all = sum_metric (&self, query->metric);

  self.share_base = bd_profile_get_share_base (profile, all.total, all.magnitude);
  return self;
}

enum
{
  METRIC_ID,
  METRIC_UNIT,
  METRIC_TOTAL,
  METRIC_NOTE,
  METRIC_REMARK,
};

static const BdTableColumn metric_columns[] = {
  { "id", METRIC_ID, BD_TABLE_TEXT, N_ ("Metric") },
  { "unit", METRIC_UNIT },
  { "total", METRIC_TOTAL, BD_TABLE_NUMBER, N_ ("Total") },
  { "note", METRIC_NOTE },
  { "note_diagnostic", METRIC_NOTE, BD_TABLE_NESTED, .flags = BD_NOT_IN_CSV },
  { "remark", METRIC_REMARK, .flags = BD_FOR_PEOPLE },
  { NULL },
};

static BdCell
get_metric_cell (gpointer data, BdItem item, guint field)
{
  const BdProfileRows *self = data;
  const BdProfile *profile = self->profile;
  const BdMetric *metric = &profile->metrics[item];
  g_autofree char *note = bd_metric_describe_note (profile, item);

  if (field == METRIC_ID || field == METRIC_UNIT)
    return bd_cell_string (profile, field == METRIC_ID ? metric->id : metric->unit_name);
  if (field == METRIC_REMARK && item == profile->default_metric)
    /* Translators: this marks the metric that is used when none is chosen. */
    return bd_cell_take_text (g_strchomp (g_strjoin (" ", _ ("The default."), note, NULL)), NULL);
  if (field != METRIC_TOTAL)
    return bd_cell_take_text (g_steal_pointer (&note), NULL);

  double total = sum_metric (self, item).total;

  return metric->unit == BD_UNIT_OTHER
             ? bd_cell_take_number (total, bd_wording_amount (profile, item, total))
             : bd_cell_value (total, metric->unit);
}

static void
add_note_code (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  const BdDiagnostic *note = bd_profile_get_note (((const BdProfileRows *) data)->profile, item);

  bd_json_writer_add_raw (
      json, key, bd_slice_from_string (note != NULL ? bd_diagnostic_get_json (note) : "null"));
}

const BdTableSource bd_metric_source = { get_metric_cell, .columns = metric_columns,
                                         .add_nested = add_note_code };

enum
{
  THREAD_PID,
  THREAD_TID,
  THREAD_PROCESS,
  THREAD_NAME,
  THREAD_KIND,
  THREAD_TOTALS,
  THREAD_TOTAL,
};

static const BdTableColumn thread_columns[] = {
  { "pid", THREAD_PID, BD_TABLE_NUMBER, N_ ("PID") },
  { "tid", THREAD_TID, BD_TABLE_NUMBER, N_ ("TID") },
  { "process", THREAD_PROCESS, BD_TABLE_TEXT, N_ ("Process") },
  { "name", THREAD_NAME, BD_TABLE_TEXT, N_ ("Thread") },
  { "kind", THREAD_KIND },
  { "main", BD_BOOLEAN_OF (BdTrack, is_main) },
  { "span_count", BD_COUNT_OF (BdTrack, n_spans) },
  { "marker_count", BD_COUNT_OF (BdTrack, n_markers) },
  { "totals", THREAD_TOTALS, BD_TABLE_NESTED },
  { "total", THREAD_TOTAL, BD_TABLE_COST },
  { NULL },
};

static BdCell
get_thread_cell (gpointer data, BdItem item, guint field)
{
  const BdProfileRows *self = data;
  const BdProfile *profile = self->profile;
  const BdTrack *track = &profile->tracks[item];
  const BdProcess *process = bd_profile_get_track_process (profile, item);
  BdMetricIndex metric = self->query->metric;

  switch (field)
    {
    case THREAD_PID:
      return bd_cell_string (profile, process->pid);
    case THREAD_TID:
      return bd_cell_string (profile, track->tid);
    case THREAD_PROCESS:
      return bd_cell_with_datum (bd_cell_take_text (bd_wording_process (profile, item), NULL),
                                 bd_cell_string (profile, process->name).datum);
    case THREAD_NAME:
      return bd_cell_with_datum (bd_cell_take_text (bd_wording_track (profile, item), NULL),
                                 bd_cell_string (profile, track->name).datum);
    case THREAD_KIND:
      return bd_cell_word (track->kind == BD_TRACK_LANE ? "lane" : "thread", NULL);
    case THREAD_TOTAL:
      return bd_cell_metric_cost (profile, metric,
                                  bd_series_cursor_sum (select_series (self, item, metric)),
                                  self->share_base);
    default:
      return bd_cell_of_member (track, field);
    }
}

static void
add_thread_totals (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  const BdProfileRows *self = data;
  const BdProfile *profile = self->profile;
  const BdTrack *track = &profile->tracks[item];

  bd_json_writer_begin_object (json, key);
  for (const BdSeries *series = track->series; series < track->series + track->n_series; series++)
    bd_json_writer_add_double (json,
                               bd_profile_get_string (profile, profile->metrics[series->metric].id),
                               bd_series_cursor_sum (select_series (self, item, series->metric)));
  bd_json_writer_end_object (json);
}

const BdTableSource bd_thread_source = { get_thread_cell, .columns = thread_columns,
                                         .add_nested = add_thread_totals };

enum
{
  LIBRARY_SELF,
  LIBRARY_UNNAMED,
  LIBRARY_STATUS,
  LIBRARY_SOURCE,
  LIBRARY_PROBLEM,
};

static const BdTableColumn library_columns[] = {
  { "name", BD_TEXT_OF (BdLibraryRow, name), BD_TABLE_TEXT, N_ ("Library") },
  { "path", BD_TEXT_OF (BdLibraryRow, path) },
  { "build_id", BD_TEXT_OF (BdLibraryRow, build_id), BD_TABLE_TEXT, N_ ("Build id") },
  { "self", LIBRARY_SELF, BD_TABLE_COST, N_ ("Self") },
  { "unnamed", LIBRARY_UNNAMED, BD_TABLE_NUMBER, N_ ("Unnamed") },
  { "status", LIBRARY_STATUS, BD_TABLE_TEXT, N_ ("Symbols") },
  { "source", LIBRARY_SOURCE },
  { "problem", LIBRARY_PROBLEM },
  { "unchecked", BD_BOOLEAN_OF (BdLibraryRow, outcome.is_unchecked) },
  { NULL },
};

static BdCell
get_library_cell (gpointer data, BdItem item, guint field)
{
  const BdLibraryList *list = data;
  const BdLibraryRow *row = &list->rows.items[item];

  switch (field)
    {
    case LIBRARY_SELF:
      return bd_cell_metric_cost (list->profile, list->metric, row->self,
                                  bd_profile_get_metric_base (list->profile, list->metric));
    case LIBRARY_UNNAMED:
      return bd_cell_value (row->unnamed, list->profile->metrics[list->metric].unit);
    case LIBRARY_STATUS:
      return bd_cell_take_word (bd_symbol_status_words[row->outcome.status].id,
                                bd_symbol_outcome_describe (&row->outcome));
    case LIBRARY_SOURCE:
      return bd_cell_text (row->outcome.file != NULL ? row->outcome.file->label : NULL);
    case LIBRARY_PROBLEM:
      return row->outcome.problem != NULL
                 ? bd_cell_take_text (bd_diagnostic_describe (row->outcome.problem), NULL)
                 : BD_CELL_NOTHING;
    default:
      return bd_cell_of_member (row, field);
    }
}

const BdTableSource bd_library_source = { get_library_cell, .columns = library_columns };
