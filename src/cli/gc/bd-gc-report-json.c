#include "cli/gc/bd-gc-report.h"

#include <math.h>

#include "cli/bd-report.h"
#include "report/wording/bd-gc-text.h"

static void
add_bytes (BdJsonWriter *json, const char *key, double bytes)
{
  bd_json_writer_add_double (json, key, bytes != BD_BYTES_UNKNOWN ? bytes : (double) NAN);
}

static void
add_word (BdJsonWriter *json, const char *key, const char *word)
{
  bd_json_writer_add_string (json, key, *word != '\0' ? word : NULL);
}

static void
add_pause (BdJsonWriter *json, const char *key, double pause_ns)
{
  bd_json_writer_add_double (json, key, round (pause_ns) / 1e6);
}

static void
add_ranked (BdJsonWriter *json, const BdGcReport *self, const BdWindowRanking *ranking)
{
  for (guint32 i = 0; i < MIN (ranking->n_functions, self->n_top); i++)
    {
      const BdWindowFunction *row = &ranking->functions[i];

      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, self->profile, row->function);
      if (ranking->is_running)
        bd_json_writer_add_double (json, "share", row->weight / ranking->total);
      else
        {
          bd_json_writer_add_double (json, "bytes", row->weight);
          bd_json_writer_add_double (json, "count", row->count);
        }
      bd_json_writer_end_object (json);
    }
}

static void
add_window (BdJsonWriter *json, const BdGcReport *self, const BdGc *row)
{
  BdWindowRanking ranking = bd_window_ranker_rank (self->ranker, row);

  bd_json_writer_begin_object (json, "window");
  bd_report_add_time (json, "start_ms", self->profile, row->window.start_ns);
  bd_report_add_time (json, "end_ms", self->profile, row->window.end_ns);
  add_bytes (json, "bytes", row->window_bytes);

  bd_json_writer_begin_array (json, "top");
  if (!ranking.is_running)
    add_ranked (json, self, &ranking);
  bd_json_writer_end_array (json);

  bd_json_writer_begin_array (json, "running");
  if (ranking.is_running)
    add_ranked (json, self, &ranking);
  bd_json_writer_end_array (json);

  bd_json_writer_end_object (json);
}

static void
add_collection (BdJsonWriter *json, const BdGcReport *self, const BdGc *row)
{
  static const char *const statuses[] = {
    [BD_GC_COMPLETED] = "completed",
    [BD_GC_ABORTED] = "aborted",
    [BD_GC_UNFINISHED] = "unfinished",
  };
  const BdTrack *track = &self->profile->tracks[row->track];

  bd_json_writer_begin_object (json, NULL);
  bd_report_add_string (json, "pid", self->profile,
                        bd_profile_get_track_process (self->profile, row->track)->pid);
  bd_report_add_string (json, "tid", self->profile, track->tid);
  bd_json_writer_add_string (json, "kind", row->kind == BD_GC_MAJOR ? "major" : "minor");
  bd_json_writer_add_string (json, "status", statuses[row->status]);
  bd_report_add_time (json, "start_ms", self->profile, row->range.start_ns);
  bd_report_add_duration (json, "duration_ms", row->range.end_ns - row->range.start_ns);
  bd_report_add_duration (json, "pause_ms", row->pause_ns);
  bd_report_add_duration (json, "own_pause_ms", row->own_pause_ns);
  bd_report_add_duration (json, "longest_slice_ms", row->longest_slice_ns);
  bd_json_writer_add_uint (json, "slices", row->n_slices - row->n_early_slices);
  bd_report_add_duration (json, "marking_before_ms", row->early_ns);
  bd_json_writer_add_boolean (json, "nonincremental", row->is_nonincremental);
  add_word (json, "nonincremental_reason", row->nonincremental_reason);
  bd_json_writer_add_string (json, "reason", row->reason);
  add_word (json, "start_reason", row->start_reason);
  bd_json_writer_add_string (json, "explanation", bd_wording_gc_cause (row->cause));
  bd_json_writer_add_boolean (json, "allocation_triggered", bd_gc_is_triggered (row));
  bd_json_writer_add_string (json, "heap", row->heap_is_nursery ? "nursery" : "whole");
  add_bytes (json, "heap_before", row->heap_before_bytes);
  add_bytes (json, "heap_after", row->heap_after_bytes);
  add_window (json, self, row);
  bd_json_writer_end_object (json);
}

static void
add_summary (BdJsonWriter *json, const BdGcReport *self)
{
  const BdGcSummary *summary = &self->summary;
  double thread_time_ns = bd_gc_summary_get_thread_time (summary);

  bd_json_writer_begin_object (json, "summary");
  bd_json_writer_add_uint (json, "major", summary->n_collections[BD_GC_MAJOR]);
  bd_json_writer_add_uint (json, "minor", summary->n_collections[BD_GC_MINOR]);
  bd_json_writer_add_uint (json, "allocation_triggered", summary->n_triggered);
  bd_json_writer_add_uint (json, "threads", summary->n_tracks);
  add_pause (json, "pause_ms", summary->pause_ns);
  bd_json_writer_add_double (json, "pause_share",
                             thread_time_ns > 0 ? summary->pause_ns / thread_time_ns : 0);
  bd_report_add_duration (
      json, "worst_pause_ms",
      summary->worst != BD_NONE ? self->collections->rows[summary->worst].longest_slice_ns : 0);
  bd_json_writer_end_object (json);
}

static void
add_blame (BdJsonWriter *json, const BdGcReport *self)
{
  const BdPauseBlame *blame = self->blame;

  bd_json_writer_begin_object (json, "attribution");
  add_pause (json, "attributed_ms", blame->attributed_ns);
  add_pause (json, "unattributed_ms", bd_pause_blame_get_unattributed (blame));
  add_pause (json, "untriggered_ms", blame->untriggered_ns);
  add_pause (json, "unsampled_ms", blame->unsampled_ns);
  add_pause (json, "filtered_ms", blame->filtered_ns);
  bd_json_writer_add_double (json, "bytes", blame->bytes);
  bd_json_writer_add_double (json, "bytes_during_cycles", blame->bytes_during_cycles);
  bd_json_writer_add_double (json, "bytes_in_no_window", blame->bytes_in_no_window);
  bd_json_writer_end_object (json);

  bd_json_writer_begin_array (json, "causes");
  for (guint32 i = 0, n_causes = bd_gc_report_count_causes (self); i < n_causes; i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, self->profile, self->causes->rows[i].function);
      add_pause (json, "pause_ms", self->causes->rows[i].cost.self);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

void
bd_gc_report_write_json (const BdGcReport *self, BdOutput *output)
{
  BdJsonWriter json = bd_report_begin_json (output);

  add_summary (&json, self);

  bd_json_writer_begin_array (&json, "collections");
  for (guint32 i = 0; i < self->collections->n_rows && !bd_output_failed (output); i++)
    if (bd_gc_report_get_listed (self, i) != NULL)
      add_collection (&json, self, bd_gc_report_get_listed (self, i));
  bd_json_writer_end_array (&json);

  add_blame (&json, self);
  bd_report_add_more_warnings (&json, self->profile, self->collections->warnings);
  bd_report_end_json (&json);
}
