#include "config.h"

#include "base/bd-key-sort.h"
#include "cli/backtrack/bd-critical-path-report.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "profile/bd-format.h"
#include "report/results/bd-backtrack-tables.h"

/* Unless all is asked for, what takes less than this part of the whole is not listed. */
#define LEAST_SHARE 200

/* The segments that are listed: the longer ones, and those of just that length up to one place. */
typedef struct
{
  const BdCriticalPath *path;
  gint64 threshold_ns;
  guint32 end_of_ties;
} SegmentFilter;

typedef struct
{
  BdBlockerRows rows;
  gint64 least_ns;
} BlockerFilter;

static gint64
get_duration (const BdCriticalPath *path, guint32 segment)
{
  return path->segments.items[segment].end_ns - path->segments.items[segment].start_ns;
}

/* Chooses those of the @limit longest that are worth a line. With a @limit of 0 it chooses all. */
static SegmentFilter
choose_segments (const BdCriticalPath *path, guint32 limit)
{
  gint64 least_ns = limit > 0 ? (path->range.end_ns - path->range.start_ns) / LEAST_SHARE : 0;
  guint32 n = path->segments.len;
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree BdKeyed *order =
      limit > 0 && n > limit ? bd_allocator_new0 (&allocator, BdKeyed, n) : NULL;

  if (order == NULL)
    return (SegmentFilter){ path, least_ns, n };

  for (guint32 i = 0; i < n; i++)
    order[i] = (BdKeyed){ -get_duration (path, i), i };
  bd_key_sort (&allocator, order, n);

  /* A path of many tiny segments still shows its longest. */
  if (-order[0].key > least_ns && -order[limit - 1].key < least_ns)
    return (SegmentFilter){ path, least_ns, n };

  return (SegmentFilter){ path, -order[limit - 1].key, (guint32) order[limit - 1].value + 1 };
}

static gboolean
keeps_segment (gconstpointer filter, BdItem item)
{
  const SegmentFilter *self = filter;
  gint64 duration_ns = get_duration (self->path, item);

  return duration_ns > self->threshold_ns ||
         (duration_ns == self->threshold_ns && item < self->end_of_ties);
}

/* Says once what each kind of inferred link on the path rests on. */
static void
add_evidence (BdReport *report, const BdCriticalPath *path)
{
  guint64 told = 1 << BD_EVIDENCE_RECORDED;

  for (guint32 i = 0; i < path->segments.len; i++)
    {
      const BdSegment *segment = &path->segments.items[i];
      guint64 bit = G_GUINT64_CONSTANT (1) << segment->evidence;

      if (told & bit)
        continue;

      g_autofree char *start =
          bd_format_duration ((double) (segment->start_ns - path->range.start_ns));

      /* Translators: a time on the path, and a sentence that says what a guess rests on. */
      bd_report_add_line (report, _ ("Inferred at %s: %s"), start,
                          bd_link_evidence_describe (segment->evidence));
      told |= bit;
    }
}

static void
add_segments (BdReport *report, BdCriticalPathRows *rows, guint32 limit)
{
  static const BdShownColumn shown[] = {
    { "start_ms" }, { "duration_ms", .hides_share = TRUE }, { "kind" }, { "thread" }, { "what" },
    { NULL },
  };
  const BdCriticalPath *path = rows->path;
  const SegmentFilter filter = choose_segments (path, limit);
  gint64 hidden_ns = 0;
  guint32 n_hidden = 0;

  bd_report_add_gap (report);
  bd_report_add_table (report,
                       &(BdReportTable){ "segments", &bd_segment_source, rows, path->segments.len,
                                         shown, .filter = &filter, .keeps = keeps_segment });

  for (guint32 i = 0; i < path->segments.len; i++)
    if (!keeps_segment (&filter, i))
      {
        hidden_ns += get_duration (path, i);
        n_hidden++;
      }

  g_autofree char *hidden = bd_format_duration ((double) hidden_ns);

  if (n_hidden > 0)
    bd_report_add_line (report,
                        ngettext ("%'u shorter segment takes %s; --limit 0 lists all.",
                                  "%'u shorter segments take %s; --limit 0 lists all.", n_hidden),
                        n_hidden, hidden);
  add_evidence (report, path);
}

static void
add_needs (BdReport *report, BdCriticalPathRows *rows)
{
  static const BdShownColumn shown[] = { { "time_ms" }, { "slack_ms" }, { "name" }, { NULL } };

  bd_report_add_gap (report);
  bd_report_add_table (report, &(BdReportTable){ "sub_objectives", &bd_need_source, rows,
                                                 rows->path->needs.len, shown });
}

static void
add_kinds (BdReport *report, BdCriticalPathRows *rows, BdCriticalPathSummary *summary)
{
  guint32 n_paths = bd_critical_path_summary_get_n_paths (summary);
  guint32 n_incomplete = bd_critical_path_summary_get_n_incomplete (summary);
  const BdShownColumn shown[] = {
    { "path_ms", _ ("Time"), .is_hidden = n_paths > 1 },
    { "median_ms", .is_hidden = n_paths == 1 },
    { "p95_ms", .is_hidden = n_paths == 1 },
    { "kind" },
    { NULL },
  };

  bd_report_add_gap (report);
  if (n_paths > 1)
    bd_report_add_line (report, ngettext ("Over %'u path:", "Over %'u paths:", n_paths), n_paths);
  if (n_paths > 1 && n_incomplete > 0)
    bd_report_add_line (report,
                        ngettext ("%'u has an unknown origin, so these times are lower bounds.",
                                  "%'u have an unknown origin, so these times are lower bounds.",
                                  n_incomplete),
                        n_incomplete);

  bd_report_add_table (report, &(BdReportTable){ "kinds", &bd_kind_source, rows,
                                                 bd_critical_path_rows_count_kinds (rows), shown });
}

static gboolean
keeps_blocker (gconstpointer filter, BdItem item)
{
  const BlockerFilter *self = filter;

  return self->rows.blockers[item].blocked_ns >= self->least_ns;
}

static void
add_blockers (BdReport *report, BdCriticalPathSummary *summary, gint64 median_ns, guint32 limit)
{
  static const BdShownColumn shown[] = {
    { "blocked_ms", .hides_share = TRUE },
    { "paths" },
    { "related" },
    { "started_by" },
    { "thread" },
    { "name" },
    { NULL },
  };
  BlockerFilter filter = { .least_ns = limit > 0 ? median_ns / LEAST_SHARE : 0 };

  filter.rows.blockers = bd_critical_path_summary_rank_blockers (summary, &filter.rows.n_blockers);

  const BdReportTable table = {
    "blockers", &bd_blocker_source,     &filter.rows,      filter.rows.n_blockers,
    shown,      .keeps = keeps_blocker, .filter = &filter, .limit = limit
  };

  if (bd_report_skips (report, bd_report_count_rows (report, &table)))
    return;

  bd_report_add_gap (report);
  bd_report_add_table (report, &table);
}

static void
add_ends (BdJsonWriter *json, const BdCriticalPathRows *rows, const char *file)
{
  const BdCriticalPath *path = rows->path;

  bd_json_writer_begin_object (json, "objective");
  bd_json_writer_add_string (json, "name",
                             path->objective.name != 0
                                 ? bd_causal_graph_get_name (rows->graph, path->objective.name)
                                 : bd_objective_kind_get_id (path->objective.kind));
  bd_report_add_time (json, "time_ms", rows->profile, path->objective.time_ns);
  bd_report_add_thread (json, rows->profile, path->track);
  bd_json_writer_add_string (json, "file", file);
  bd_json_writer_end_object (json);

  if (path->origin == BD_NONE)
    {
      bd_json_writer_add_null (json, "origin");
      return;
    }

  bd_json_writer_begin_object (json, "origin");
  bd_json_writer_add_string (json, "name", bd_origin_get_name (rows->graph, path->origin));
  bd_report_add_time (json, "time_ms", rows->profile, path->range.start_ns);
  bd_json_writer_end_object (json);
}

static void
add_totals (BdJsonWriter *json, const BdCriticalPath *path, BdSegmentKinds counted)
{
  static const char *const ends[] = { [BD_WALK_ORIGIN] = "origin",
                                      [BD_WALK_LIMIT] = "limit",
                                      [BD_WALK_NO_LINK] = "no-link",
                                      [BD_WALK_CYCLE] = "cycle",
                                      [BD_WALK_BACKWARDS] = "backwards" };

  bd_json_writer_add_string (json, "stopped_at", ends[path->end]);
  bd_report_add_duration (json, "total_ms", path->range.end_ns - path->range.start_ns);
  bd_json_writer_begin_object (json, "by_kind_ms");
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    bd_report_add_duration (json, bd_segment_kind_get_id (kind), path->by_kind_ns[kind]);
  bd_json_writer_end_object (json);

  bd_report_add_duration (json, "counted_ms", bd_critical_path_sum_kinds (path, counted));
  bd_report_add_duration (json, "unrelated_ms", path->unrelated_ns);
}

static void
add_percentile (BdJsonWriter *json, const char *key, const gint64 *times_ns)
{
  bd_json_writer_begin_object (json, key);
  bd_report_add_duration (json, "total", times_ns[BD_ALL_KINDS]);
  bd_report_add_duration (json, "counted", times_ns[BD_COUNTED_KINDS]);
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    bd_report_add_duration (json, bd_segment_kind_get_id (kind), times_ns[kind]);
  bd_json_writer_end_object (json);
}

static void
begin_summary (BdJsonWriter *json, BdCriticalPathSummary *summary, const BdKindTimes *times)
{
  bd_json_writer_begin_object (json, "summary");
  bd_json_writer_add_uint (json, "paths", bd_critical_path_summary_get_n_paths (summary));
  bd_json_writer_add_uint (json, "incomplete", bd_critical_path_summary_get_n_incomplete (summary));
  add_percentile (json, "median_ms", times->median_ns);
  add_percentile (json, "p95_ms", times->p95_ns);
}

void
bd_critical_path_report_add (const BdCriticalPathReport *self, BdReport *report, BdJsonWriter *json)
{
  const BdRecording *recording = self->recording;
  const BdCriticalPath *path = self->path;
  const BdKindTimes times = bd_kind_times (self->summary, self->counted);
  BdCriticalPathRows rows = { recording->profile, recording->graph, path, .times = &times };
  g_autofree char *answer =
      bd_critical_path_dup_answer (path, recording->graph, bd_packet_log_get (recording->profile));
  gboolean has_segments = !bd_report_skips (report, path->segments.len);

  if (json != NULL)
    {
      add_ends (json, &rows, recording->name);
      add_totals (json, path, self->counted);
    }

  if (bd_critical_path_summary_get_n_paths (self->summary) > 1)
    bd_report_add_line (report, _ ("The longest path ends at %.3f ms in %s:"),
                        (double) (path->range.end_ns - recording->profile->range.start_ns) / 1e6,
                        recording->name);
  bd_report_add_line (report, "%s", answer);

  if (has_segments)
    add_segments (report, &rows, self->limit);
  if (!bd_report_skips (report, path->needs.len))
    add_needs (report, &rows);
  if (!has_segments)
    return;

  if (json != NULL)
    begin_summary (json, self->summary, &times);
  else
    add_kinds (report, &rows, self->summary);

  add_blockers (report, self->summary, times.median_ns[BD_ALL_KINDS], self->limit);
  if (json != NULL)
    bd_json_writer_end_object (json);
}
