#include "config.h"

#include "report/results/bd-gc-table.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"
#include "report/results/bd-call-tables.h"
#include "report/results/bd-event-tables.h"
#include "report/wording/bd-gc-text.h"

enum
{
  GC_START = BD_N_MOMENT_FIELDS,
  GC_RANGE_START,
  GC_KIND,
  GC_STATUS,
  GC_DURATION,
  GC_SLICES,
  GC_NONINCREMENTAL_REASON,
  GC_REASON,
  GC_START_REASON,
  GC_EXPLAINED_REASON,
  GC_EXPLANATION,
  GC_TRIGGERED,
  GC_HEAP,
  GC_HEAP_BEFORE,
  GC_HEAP_AFTER,
  GC_WINDOW_START,
  GC_WINDOW_END,
  GC_WINDOW_BYTES,
  GC_WINDOW_ESTIMATE,
  GC_RANKING,
  GC_TRIGGER,
  GC_CALLER,
  GC_CALLER_STACK,
};

static const BdTableColumn gc_columns[] = {
  { "pid", BD_MOMENT_PID },
  { "tid", BD_MOMENT_TID, BD_TABLE_NUMBER, N_ ("Thread") },
  { "thread", BD_MOMENT_THREAD, BD_TABLE_TEXT, N_ ("Thread"), BD_FOR_PEOPLE },
  { "kind", GC_KIND, BD_TABLE_TEXT, N_ ("Kind") },
  { "status", GC_STATUS },
  { "start_ms", BD_MOMENT_START_MS },
  { "start", GC_START, BD_TABLE_NUMBER, N_ ("Start"), BD_FOR_PEOPLE },
  { "range_start", GC_RANGE_START, BD_TABLE_NUMBER, N_ ("Start"), BD_FOR_PEOPLE },
  { "duration_ms", GC_DURATION, BD_TABLE_NUMBER, N_ ("Duration"),
    .tooltip = N_ ("From start to end, with the script that ran between slices") },
  { "pause_ms", BD_DURATION_OF (BdGc, pause_ns), BD_TABLE_NUMBER, N_ ("Paused"),
    .tooltip = N_ ("The sum of its slices") },
  { "own_pause_ms", BD_DURATION_OF (BdGc, own_pause_ns) },
  { "longest_slice_ms", BD_DURATION_OF (BdGc, longest_slice_ns), BD_TABLE_NUMBER, N_ ("Longest"),
    .tooltip = N_ ("The longest slice") },
  { "slices", GC_SLICES },
  { "marking_before_ms", BD_DURATION_OF (BdGc, early_ns) },
  { "nonincremental", BD_BOOLEAN_OF (BdGc, is_nonincremental) },
  { "nonincremental_reason", GC_NONINCREMENTAL_REASON },
  { "reason", GC_REASON, BD_TABLE_TEXT, N_ ("Reason") },
  { "start_reason", GC_START_REASON },
  { "explained_reason", GC_EXPLAINED_REASON, BD_TABLE_TEXT, N_ ("Reason"), BD_FOR_PEOPLE },
  { "explanation", GC_EXPLANATION },
  { "allocation_triggered", GC_TRIGGERED },
  { "heap", GC_HEAP, BD_TABLE_NUMBER, N_ ("Heap"),
    .tooltip = N_ ("Before and after. For some minor collections it is the nursery only") },
  { "heap_before", GC_HEAP_BEFORE },
  { "heap_after", GC_HEAP_AFTER },
  { "window.start_ms", GC_WINDOW_START },
  { "window.end_ms", GC_WINDOW_END },
  { "window.bytes", GC_WINDOW_BYTES, BD_TABLE_NUMBER, N_ ("Allocated"),
    .tooltip = N_ ("The bytes recorded since the previous collection") },
  { "window.estimated_bytes", GC_WINDOW_ESTIMATE, BD_TABLE_NUMBER, N_ ("Estimated"),
    .tooltip = N_ ("What the sampled bytes stand for") },
  { "window.top", GC_RANKING, BD_TABLE_NESTED, .flags = BD_NOT_IN_CSV },
  { "trigger", GC_TRIGGER, BD_TABLE_TEXT, N_ ("Trigger"), BD_NOT_IN_JSON },
  { "trigger", GC_CALLER_STACK, BD_TABLE_NESTED, .flags = BD_NOT_IN_CSV },
  { "inferred_trigger", GC_CALLER, BD_TABLE_TEXT, N_ ("Called From"), BD_NOT_IN_JSON,
    N_ ("Inferred: the function that was last sampled before an allocation called the collector") },
  { NULL },
};

static BdCell
get_bytes_cell (double bytes)
{
  return bytes != BD_BYTES_UNKNOWN ? bd_cell_value (bytes, BD_UNIT_BYTES) : BD_CELL_NOTHING;
}

static BdCell
get_gc_reason_cell (const BdGc *gc, guint field)
{
  const char *reason = bd_wording_gc_reason (gc);
  const char *remark = bd_wording_gc_remark (gc);
  const char *cause = bd_wording_gc_cause (gc->cause);

  if (field == GC_EXPLAINED_REASON)
    return bd_cell_take_text (g_strdup (reason), *remark != '\0'
                                                     ? g_strdup_printf ("%s · %s", remark, cause)
                                                     : g_strdup (cause));

  return bd_cell_with_datum (
      *remark != '\0' ? bd_cell_take_text (g_strdup_printf ("%s (%s)", reason, remark), NULL)
                      : bd_cell_text (reason),
      (BdDatum){ BD_DATUM_TEXT, .text = bd_slice_from_string (gc->reason) });
}

static BdCell
get_estimate_cell (const BdProfile *profile, const BdGc *gc)
{
  double factor = gc->window_has_stacks ? bd_gc_windows_get_sampling_factor (profile) : 0;

  if (factor == 0)
    return BD_CELL_NOTHING;

  g_autofree char *bytes = bd_format_value (factor * gc->window_bytes, BD_UNIT_BYTES);

  return bd_cell_take_number (factor * gc->window_bytes, g_strconcat ("≈", bytes, NULL));
}

static BdCell
get_caller_cell (const BdProfile *profile, const BdGc *gc)
{
  if (gc->caller == BD_NONE)
    return BD_CELL_NOTHING;

  return bd_cell_function (profile, bd_profile_get_stack_function (profile, gc->caller),
                           profile->stack_categories[gc->caller]);
}

/* Programs get the function that allocated most, and what is inferred in a column of its own. */
static BdCell
get_trigger_cell (const BdGcRows *self, const BdGc *gc)
{
  BdWindowRanking ranking = { 0 };

  if (gc->caller != BD_NONE)
    {
      char *text = g_strdup_printf (_ ("inferred: %s"), get_caller_cell (self->profile, gc).text);

      return bd_cell_with_datum (bd_cell_take_text (text, NULL), (BdDatum){ BD_DATUM_NULL });
    }

  if (bd_gc_is_triggered (gc) && gc->window_has_stacks)
    ranking = bd_window_ranker_rank (self->ranker, gc);
  if (ranking.n_functions == 0)
    return BD_CELL_NOTHING;

  BdCell name = bd_cell_function (self->profile, ranking.functions->function, 0);
  g_autofree char *share = bd_format_share (ranking.functions->weight, ranking.total);

  return bd_cell_with_datum (bd_cell_take_text (g_strjoin (" ", name.text, share, NULL), NULL),
                             name.datum);
}

static BdCell
get_gc_cell (gpointer data, BdItem item, guint field)
{
  static const char *const statuses[] = {
    [BD_GC_COMPLETED] = "completed",
    [BD_GC_ABORTED] = "aborted",
    [BD_GC_UNFINISHED] = "unfinished",
  };
  const BdGcRows *self = data;
  const BdGc *gc = &self->gcs->rows[self->listed[item]];
  double start_ms = (double) (gc->range.start_ns - self->profile->range.start_ns) / 1e6;
  BdCell cell;

  if (field < BD_N_MOMENT_FIELDS)
    return bd_moment_get_cell (self->profile, (BdMoment){ gc->track, gc->range }, field);

  switch (field)
    {
    case GC_START:
      /* With fixed decimals, since late in a recording three digits would not tell rows apart. */
      return bd_cell_take_number (start_ms, g_strdup_printf (_ ("%.3f s"), start_ms / 1e3));
    case GC_RANGE_START:
      return bd_cell_take_number (start_ms, g_strdup_printf (_ ("%.1f ms"), start_ms));
    case GC_KIND:
      cell =
          bd_cell_word (gc->kind == BD_GC_MAJOR ? "major" : "minor", bd_wording_gc_kind (gc->kind));
      cell.flags = gc->kind == BD_GC_MAJOR ? BD_CELL_STRONG : 0;
      return cell;
    case GC_STATUS:
      return bd_cell_word (statuses[gc->status], NULL);
    case GC_DURATION:
      return bd_cell_duration (gc->range.end_ns - gc->range.start_ns);
    case GC_SLICES:
      return bd_cell_value (gc->n_slices - gc->n_early_slices, BD_UNIT_COUNT);
    case GC_NONINCREMENTAL_REASON:
      return bd_cell_text (*gc->nonincremental_reason != '\0' ? gc->nonincremental_reason : NULL);
    case GC_REASON:
    case GC_EXPLAINED_REASON:
      return get_gc_reason_cell (gc, field);
    case GC_START_REASON:
      return bd_cell_text (*gc->start_reason != '\0' ? gc->start_reason : NULL);
    case GC_EXPLANATION:
      return bd_cell_text (bd_wording_gc_cause (gc->cause));
    case GC_TRIGGERED:
      return bd_cell_boolean (bd_gc_is_triggered (gc));
    case GC_HEAP:
      return bd_cell_with_datum (
          bd_cell_take_number (gc->heap_before_bytes, bd_wording_gc_heap (gc)),
          bd_cell_word (gc->heap_is_nursery ? "nursery" : "whole", NULL).datum);
    case GC_HEAP_BEFORE:
      return get_bytes_cell (gc->heap_before_bytes);
    case GC_HEAP_AFTER:
      return get_bytes_cell (gc->heap_after_bytes);
    case GC_WINDOW_START:
      return bd_cell_time (self->profile, gc->window.start_ns);
    case GC_WINDOW_END:
      return bd_cell_time (self->profile, gc->window.end_ns);
    case GC_WINDOW_BYTES:
      return get_bytes_cell (gc->window_bytes);
    case GC_WINDOW_ESTIMATE:
      return get_estimate_cell (self->profile, gc);
    case GC_CALLER:
      return get_caller_cell (self->profile, gc);
    case GC_TRIGGER:
      return get_trigger_cell (self, gc);
    default:
      return bd_cell_of_member (gc, field);
    }
}

static gboolean
has_gc_field (gpointer data, guint field)
{
  const BdGcRows *self = data;

  return self->ranker != NULL || (field != GC_RANKING && field != GC_TRIGGER);
}

static void
add_ranked (BdJsonWriter *json, const char *key, const BdGcRows *self, BdWindowRanking ranking)
{
  bd_json_writer_begin_array (json, key);
  for (guint32 i = 0; i < MIN (ranking.n_functions, self->n_top); i++)
    {
      const BdWindowFunction *row = &ranking.functions[i];

      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, self->profile, row->function);
      if (ranking.is_running)
        bd_json_writer_add_double (json, "share", row->weight / ranking.total);
      else
        {
          bd_json_writer_add_double (json, "bytes", row->weight);
          bd_json_writer_add_double (json, "count", row->count);
        }
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static void
add_caller (BdJsonWriter *json, const char *key, const BdProfile *profile, BdStackIndex caller)
{
  if (caller == BD_NONE)
    {
      bd_json_writer_add_null (json, key);
      return;
    }

  bd_json_writer_begin_object (json, key);
  bd_report_add_stack (json, "stack", profile, caller);
  bd_json_writer_add_boolean (json, "inferred", TRUE);
  bd_json_writer_end_object (json);
}

static void
add_gc_nested (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  static const BdWindowRanking none = { 0 };
  const BdGcRows *self = data;
  const BdGc *gc = &self->gcs->rows[self->listed[item]];

  if (field == GC_CALLER_STACK)
    {
      add_caller (json, key, self->profile, gc->caller);
      return;
    }

  /* One ranking fills either "top" or its neighbour "running". */
  BdWindowRanking ranking = bd_window_ranker_rank (self->ranker, gc);

  add_ranked (json, key, self, ranking.is_running ? none : ranking);
  add_ranked (json, "running", self, ranking.is_running ? ranking : none);
}

const BdTableSource bd_gc_source = { get_gc_cell, .columns = gc_columns, .has_field = has_gc_field,
                                     .add_nested = add_gc_nested };
