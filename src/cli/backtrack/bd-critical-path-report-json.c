#include "cli/backtrack/bd-critical-path-report.h"

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "profile/bd-wording.h"

static void
add_thread (BdJsonWriter *json, const BdProfile *profile, BdTrackIndex track)
{
  g_autofree char *label = bd_wording_track (profile, track);

  bd_report_add_string (json, "tid", profile, profile->tracks[track].tid);
  bd_json_writer_add_string (json, "thread", label);
}

static void
add_functions (BdJsonWriter *json, const BdProfile *profile, BdCriticalPathFunctions functions)
{
  bd_json_writer_begin_array (json, "functions");
  for (guint32 i = 0; i < functions.len; i++)
    bd_json_writer_add_string (json, NULL,
                               bd_profile_get_function_name (profile, functions.items[i]));
  bd_json_writer_end_array (json);
}

static void
add_blocker (BdJsonWriter *json, const BdRecording *recording, const BdBlocker *blocker)
{
  const BdProfile *profile = recording->profile;

  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "name", bd_task_get_title (recording->graph, blocker->task));
  add_thread (json, profile, blocker->track);
  add_functions (json, profile,
                 bd_critical_path_functions_for_range (profile, blocker->track, blocker->range));
  bd_report_add_time (json, "start_ms", profile, blocker->range.start_ns);
  bd_report_add_duration (json, "blocked_ms", blocker->range.end_ns - blocker->range.start_ns);
  bd_json_writer_add_boolean (json, "related", blocker->is_related);
  bd_json_writer_add_string (json, "started_by",
                             bd_recording_get_origin_name (recording, blocker->origin));
  bd_json_writer_add_string (json, "scheduled_by",
                             blocker->scheduler != BD_NONE
                                 ? bd_task_get_title (recording->graph, blocker->scheduler)
                                 : NULL);
  bd_json_writer_end_object (json);
}

static void
add_phases (BdJsonWriter *json, const BdCausalGraph *graph, const BdSegment *segment)
{
  gint64 phases_ns[BD_N_NETWORK_PHASES];

  if (!bd_segment_get_phases (segment, graph, phases_ns))
    return;

  bd_json_writer_begin_object (json, "phases_ms");
  for (BdNetworkPhase phase = 0; phase < BD_N_NETWORK_PHASES; phase++)
    bd_report_add_duration (json, bd_network_phase_get_id (phase), phases_ns[phase]);
  bd_json_writer_end_object (json);
}

static void
add_segment (BdJsonWriter *json,
             const BdRecording *recording,
             const BdCriticalPath *path,
             const BdSegment *segment)
{
  const BdProfile *profile = recording->profile;

  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "kind", bd_segment_kind_get_id (segment->kind));
  bd_report_add_time (json, "start_ms", profile, segment->start_ns);
  bd_report_add_time (json, "end_ms", profile, segment->end_ns);
  add_thread (json, profile, segment->track);
  bd_json_writer_add_string (json, "name",
                             bd_causal_graph_get_name (recording->graph, segment->name));
  add_functions (json, profile,
                 bd_critical_path_functions_for_segment (profile, recording->graph, segment));
  bd_json_writer_add_boolean (json, "inferred", segment->is_inferred);
  add_phases (json, recording->graph, segment);

  bd_json_writer_begin_array (json, "blockers");
  for (guint32 i = 0; i < segment->n_blockers; i++)
    add_blocker (json, recording, &path->blockers.items[segment->first_blocker + i]);
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}

static void
add_ends (BdJsonWriter *json, const BdRecording *recording, const BdCriticalPath *path)
{
  bd_json_writer_begin_object (json, "objective");
  bd_json_writer_add_string (json, "name",
                             path->objective.name != 0
                                 ? bd_causal_graph_get_name (recording->graph, path->objective.name)
                                 : bd_objective_kind_get_id (path->objective.kind));
  bd_report_add_time (json, "time_ms", recording->profile, path->objective.time_ns);
  add_thread (json, recording->profile, path->track);
  bd_json_writer_add_string (json, "file", recording->name);
  bd_json_writer_end_object (json);

  if (path->origin == BD_NONE)
    {
      bd_json_writer_add_null (json, "origin");
      return;
    }

  bd_json_writer_begin_object (json, "origin");
  bd_json_writer_add_string (json, "name", bd_recording_get_origin_name (recording, path->origin));
  bd_report_add_time (json, "time_ms", recording->profile, path->range.start_ns);
  bd_json_writer_end_object (json);
}

static void
add_totals (BdJsonWriter *json, const BdCriticalPath *path, BdSegmentKinds counted)
{
  gint64 counted_ns = 0;

  bd_report_add_duration (json, "total_ms", path->range.end_ns - path->range.start_ns);
  bd_json_writer_begin_object (json, "by_kind_ms");
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    {
      bd_report_add_duration (json, bd_segment_kind_get_id (kind), path->by_kind_ns[kind]);
      counted_ns += counted >> kind & 1 ? path->by_kind_ns[kind] : 0;
    }
  bd_json_writer_end_object (json);

  bd_report_add_duration (json, "counted_ms", counted_ns);
  bd_report_add_duration (json, "unrelated_ms", path->unrelated_ns);
}

static void
add_needs (BdJsonWriter *json, const BdRecording *recording, const BdCriticalPath *path)
{
  bd_json_writer_begin_array (json, "sub_objectives");
  for (guint32 i = 0; i < path->needs.len; i++)
    {
      const BdNeed *need = &path->needs.items[i];

      bd_json_writer_begin_object (json, NULL);
      bd_json_writer_add_string (json, "name",
                                 bd_causal_graph_get_name (recording->graph, need->name));
      bd_report_add_time (json, "time_ms", recording->profile, need->time_ns);
      bd_report_add_duration (json, "slack_ms", need->slack_ns);
      bd_json_writer_add_boolean (json, "on_path", need->is_on_path);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

void
bd_critical_path_report_add (BdJsonWriter *json,
                             const BdRecording *recording,
                             const BdCriticalPath *path,
                             BdSegmentKinds counted)
{
  static const char *const ends[] = { [BD_WALK_ORIGIN] = "origin",
                                      [BD_WALK_LIMIT] = "limit",
                                      [BD_WALK_NO_LINK] = "no-link",
                                      [BD_WALK_CYCLE] = "cycle",
                                      [BD_WALK_BACKWARDS] = "backwards" };

  add_ends (json, recording, path);
  bd_json_writer_add_string (json, "stopped_at", ends[path->end]);
  add_totals (json, path, counted);

  bd_json_writer_begin_array (json, "segments");
  for (guint32 i = 0; i < path->segments.len && !bd_output_failed (json->output); i++)
    add_segment (json, recording, path, &path->segments.items[i]);
  bd_json_writer_end_array (json);

  add_needs (json, recording, path);
}

static void
add_percentile (BdJsonWriter *json,
                const char *key,
                BdCriticalPathSummary *summary,
                BdSegmentKinds counted,
                double percentile)
{
  bd_json_writer_begin_object (json, key);
  bd_report_add_duration (
      json, "total",
      bd_critical_path_summary_get_percentile (summary, BD_SEGMENT_KINDS_ALL, percentile));
  bd_report_add_duration (json, "counted",
                          bd_critical_path_summary_get_percentile (summary, counted, percentile));
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    bd_report_add_duration (
        json, bd_segment_kind_get_id (kind),
        bd_critical_path_summary_get_percentile (summary, 1u << kind, percentile));
  bd_json_writer_end_object (json);
}

void
bd_critical_path_report_add_summary (BdJsonWriter *json,
                                     BdCriticalPathSummary *summary,
                                     BdSegmentKinds counted)
{
  guint32 n_blockers;
  const BdRankedBlocker *blockers = bd_critical_path_summary_rank_blockers (summary, &n_blockers);

  bd_json_writer_begin_object (json, "summary");
  bd_json_writer_add_uint (json, "paths", bd_critical_path_summary_get_n_paths (summary));
  bd_json_writer_add_uint (json, "incomplete", bd_critical_path_summary_get_n_incomplete (summary));
  add_percentile (json, "median_ms", summary, counted, 50);
  add_percentile (json, "p95_ms", summary, counted, 95);

  bd_json_writer_begin_array (json, "blockers");
  for (guint32 i = 0; i < n_blockers; i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_json_writer_add_string (json, "name", blockers[i].name);
      bd_json_writer_add_string (json, "thread", blockers[i].thread);
      bd_report_add_duration (json, "blocked_ms", blockers[i].blocked_ns);
      bd_json_writer_add_uint (json, "paths", blockers[i].n_paths);
      bd_json_writer_add_boolean (json, "related", blockers[i].is_related);
      bd_json_writer_add_string (json, "started_by", blockers[i].started_by);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}
