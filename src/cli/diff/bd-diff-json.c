#include "analysis/backtrack/bd-critical-path-text.h"
#include "cli/diff/bd-diff-report.h"
#include "report/results/bd-call-tables.h"
#include "report/wording/bd-comparison-text.h"
#include "report/wording/bd-outcome-text.h"

#define NS_PER_MS 1e6

static void
add_pair (BdJsonWriter *json, double before, double after)
{
  bd_json_writer_add_double (json, "before", before);
  bd_json_writer_add_double (json, "after", after);
  bd_json_writer_add_double (json, "change", after - before);
}

static void
add_change_members (BdJsonWriter *json, const BdChange *change, double divisor)
{
  add_pair (json, change->before / divisor, change->after / divisor);
  bd_json_writer_add_double (json, "adjusted", bd_change_get_adjusted (change) / divisor);
  bd_json_writer_add_double (json, "margin", bd_change_get_margin (change) / divisor);
  bd_json_writer_add_double (json, "p", change->p);
  bd_json_writer_add_string (json, "verdict", bd_verdict_get_id (change->verdict));
}

static void
add_change (BdJsonWriter *json, const char *key, const BdChange *change, double divisor)
{
  bd_json_writer_begin_object (json, key);
  add_change_members (json, change, divisor);
  bd_json_writer_end_object (json);
}

static void
add_functions (BdJsonWriter *json, const BdComparison *comparison, guint32 limit)
{
  bd_json_writer_add_uint (json, "function_count", comparison->n_functions);
  bd_json_writer_begin_array (json, "functions");
  for (guint32 i = 0; i < MIN (comparison->n_functions, limit); i++)
    {
      const BdFunctionChange *row = &comparison->functions[i];

      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, comparison->catalog, row->function);
      add_change (json, "self", &row->self, 1);
      add_change (json, "total", &row->total, 1);
      bd_json_writer_add_string (json, "verdict", bd_verdict_get_id (row->self.verdict));
      if (row->self.verdict == BD_VERDICT_RENAMED)
        bd_json_writer_add_string (
            json, row->total.after == 0 ? "renamed_to" : "renamed_from",
            bd_profile_get_function_name (comparison->catalog, row->renamed));
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static void
add_groups (BdJsonWriter *json, const BdGroupChanges *groups, guint32 limit)
{
  bd_json_writer_add_string (json, "by", bd_grouping_get_id (groups->grouping));
  bd_json_writer_begin_array (json, "groups");
  for (guint32 i = 0; i < MIN (groups->n_rows, limit); i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_json_writer_add_string (json, "name", groups->rows[i].name);
      add_change_members (json, &groups->rows[i].change, 1);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

/* Opens an object that the caller closes. */
static void
begin_path_row (BdJsonWriter *json, const char *name, const char *thread, const double *times_ns)
{
  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "name", name);
  bd_json_writer_add_string (json, "thread", thread);
  bd_json_writer_add_string (json, "status",
                             times_ns[BD_BEFORE] == 0  ? "new"
                             : times_ns[BD_AFTER] == 0 ? "gone"
                                                       : "both");
  bd_json_writer_begin_object (json, "duration_ms");
  add_pair (json, times_ns[BD_BEFORE] / NS_PER_MS, times_ns[BD_AFTER] / NS_PER_MS);
  bd_json_writer_end_object (json);
}

static void
add_paths (BdJsonWriter *json, const BdCriticalPathComparison *paths)
{
  bd_json_writer_begin_object (json, "path");
  bd_json_writer_add_string (json, "objective", paths->objective);
  add_change (json, "total_ms", &paths->total_ns, NS_PER_MS);

  bd_json_writer_begin_object (json, "by_kind_ms");
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    add_change (json, bd_segment_kind_get_id (kind), &paths->by_kind_ns[kind], NS_PER_MS);
  bd_json_writer_end_object (json);

  bd_json_writer_begin_array (json, "steps");
  for (guint32 i = 0; i < paths->steps.len; i++)
    {
      const BdCriticalPathStep *step = &paths->steps.items[i];

      begin_path_row (json, step->name, step->thread, step->durations_ns);
      bd_json_writer_add_string (json, "kind", bd_segment_kind_get_id (step->kind));
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);

  bd_json_writer_begin_array (json, "blockers");
  for (guint32 i = 0; i < paths->blockers.len; i++)
    {
      const BdBlockerChange *row = &paths->blockers.items[i];

      begin_path_row (json, row->name, row->thread, row->blocked_ns);
      bd_json_writer_add_string (json, "function", row->function);
      bd_json_writer_add_boolean (json, "related", row->is_related);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}

static void
add_check (BdJsonWriter *json, const BdOutcome *outcome)
{
  bd_json_writer_begin_object (json, "check");
  bd_json_writer_add_boolean (json, "requested", outcome->is_checked);
  bd_json_writer_add_boolean (json, "failed", outcome->n_failures > 0);
  bd_json_writer_begin_array (json, "reasons");
  for (guint i = 0; i < outcome->changes->len; i++)
    if (g_array_index (outcome->changes, BdChanged, i).fails)
      {
        g_autofree char *reason =
            bd_changed_describe (&g_array_index (outcome->changes, BdChanged, i));

        bd_json_writer_add_string (json, NULL, reason);
      }
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}

static void
add_sensitivity (BdJsonWriter *json, const BdComparison *comparison)
{
  const BdFunctionChange *costliest = bd_comparison_find_costliest (comparison);
  BdSensitivity sensitivity;

  if (costliest == NULL ||
      !bd_comparison_get_sensitivity (comparison, &costliest->self, &sensitivity))
    return;

  bd_json_writer_begin_object (json, "sensitivity");
  bd_json_writer_add_string (
      json, "function", bd_profile_get_function_name (comparison->catalog, costliest->function));
  bd_json_writer_add_double (json, "missed_share", sensitivity.missed_share);
  bd_json_writer_add_double (json, "aim_share", sensitivity.aim);
  bd_json_writer_add_uint (json, "runs_needed", sensitivity.n_needed_runs);
  bd_json_writer_end_object (json);
}

static void
add_objectives (BdJsonWriter *json, const BdComparison *comparison)
{
  bd_json_writer_begin_array (json, "objectives");
  for (guint32 i = 0; i < comparison->objectives.len; i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_json_writer_add_string (json, "name", comparison->objectives.items[i].name);
      add_change (json, "time_ms", &comparison->objectives.items[i].time_ns, NS_PER_MS);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

void
bd_diff_add_json (const BdDiffReport *report, BdJsonWriter *json)
{
  const BdOutcome *outcome = report->outcome;
  const BdComparison *comparison = outcome->comparison;
  g_autofree char *headline =
      outcome->n_failures > 0 ? bd_outcome_dup_check (outcome) : bd_outcome_dup_headline (outcome);
  g_autofree char *note = bd_comparison_dup_method (comparison);

  add_check (json, outcome);
  bd_json_writer_add_string (json, "headline", headline);
  bd_json_writer_begin_object (json, "sides");
  bd_json_writer_add_string (json, "before", report->names[BD_BEFORE]);
  bd_json_writer_add_string (json, "after", report->names[BD_AFTER]);
  bd_json_writer_end_object (json);
  bd_report_add_metric (json, comparison->catalog, 0);
  bd_json_writer_begin_object (json, "runs");
  bd_json_writer_add_uint (json, "before", comparison->judge.facts.n_runs[BD_BEFORE]);
  bd_json_writer_add_uint (json, "after", comparison->judge.facts.n_runs[BD_AFTER]);
  bd_json_writer_end_object (json);
  bd_json_writer_begin_object (json, "machine");
  bd_json_writer_add_double (json, "ratio", comparison->judge.machine_ratio);
  bd_json_writer_add_boolean (json, "shifted", bd_judge_suspects_machine (&comparison->judge));
  bd_json_writer_add_boolean (json, "in_turns", comparison->judge.order.is_in_turns);
  bd_json_writer_end_object (json);
  add_change (json, "total", &comparison->total, 1);
  bd_json_writer_add_string (json, "method", bd_method_get_id (comparison->judge.method));
  bd_json_writer_add_string (json, "method_note", note);
  bd_json_writer_add_double (json, "false_alarms", comparison->options.false_alarms);
  bd_json_writer_add_double (json, "min_effect", comparison->judge.min_change);
  bd_json_writer_add_boolean (json, "normalized", comparison->options.normalize);
  add_sensitivity (json, comparison);

  add_functions (json, comparison, report->limit);
  if (outcome->groups != NULL)
    add_groups (json, outcome->groups, report->limit);
  if (outcome->paths != NULL)
    add_paths (json, outcome->paths);
  add_objectives (json, comparison);
  if (bd_comparison_has_gcs (comparison))
    {
      bd_json_writer_begin_object (json, "collections");
      add_change (json, "count", &comparison->gc_count, 1);
      add_change (json, "pause_ms", &comparison->gc_pause_ns, NS_PER_MS);
      bd_json_writer_end_object (json);
    }
}
