#include "config.h"

#include "cli/backtrack/bd-critical-path-report.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "base/bd-percentile.h"
#include "cli/bd-text-table.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"

#define N_FUNCTIONS_SHOWN 3

/* Unless all is asked for, what takes less than this part of the whole is not listed. */
#define LEAST_SHARE 200

static void
add_duration (BdTextTable *table, gint64 duration_ns)
{
  bd_text_table_take (table, bd_format_duration ((double) duration_ns));
}

static void
append_detail (GString *details, const char *detail)
{
  g_string_append (details, details->len > 0 ? ", " : "");
  g_string_append (details, detail);
}

static void
append_phases (GString *details, const BdCausalGraph *graph, const BdSegment *segment)
{
  gint64 phases_ns[BD_N_NETWORK_PHASES];

  bd_segment_get_phases (segment, graph, phases_ns);
  for (BdNetworkPhase phase = 0; phase < BD_N_NETWORK_PHASES; phase++)
    if (phases_ns[phase] > 0)
      {
        g_autofree char *duration = bd_format_duration ((double) phases_ns[phase]);

        append_detail (details, bd_network_phase_get_title (phase));
        g_string_append_printf (details, " %s", duration);
      }
}

/* A scheduler's tasks are named after their threads, so there the samples say more. */
static const char *
name_work (const BdRecording *recording, const BdBlocker *blocker)
{
  const BdProfile *profile = recording->profile;
  const char *title = bd_task_get_title (recording->graph, blocker->task);

  if (!g_str_equal (title, bd_profile_get_string (profile, profile->tracks[blocker->track].name)))
    return title;

  BdCriticalPathFunctions functions =
      bd_critical_path_functions_for_range (profile, blocker->track, blocker->range);

  return functions.len > 0 ? bd_profile_get_function_name (profile, functions.items[0]) : title;
}

static void
append_blockers (GString *details,
                 const BdRecording *recording,
                 const BdCriticalPath *path,
                 const BdSegment *segment)
{
  const BdBlocker *longest = NULL;
  gint64 longest_ns = 0;
  gint64 idle_ns = segment->end_ns - segment->start_ns;

  for (guint32 i = 0; i < segment->n_blockers; i++)
    {
      const BdBlocker *blocker = &path->blockers.items[segment->first_blocker + i];
      gint64 blocked_ns = blocker->range.end_ns - blocker->range.start_ns;

      idle_ns -= blocked_ns;
      if (blocked_ns > longest_ns)
        {
          longest = blocker;
          longest_ns = blocked_ns;
        }
    }

  if (segment->kind == BD_SEGMENT_QUEUE && segment->wait == BD_NONE && idle_ns > longest_ns)
    {
      g_autofree char *duration = bd_format_duration ((double) idle_ns);
      g_autofree char *text = g_strdup_printf (_ ("thread idle for %s"), duration);

      append_detail (details, text);
    }
  else if (longest != NULL)
    {
      const char *name = name_work (recording, longest);
      g_autofree char *thread = bd_wording_track (recording->profile, longest->track);
      g_autofree char *text = segment->wait != BD_NONE
                                  ? g_strdup_printf (_ ("held by %s in %s"), thread, name)
                                  : g_strdup_printf (_ ("behind %s"), name);

      append_detail (details, text);
    }
}

static char *
describe_segment (const BdRecording *recording,
                  const BdCriticalPath *path,
                  const BdSegment *segment)
{
  const char *name = bd_causal_graph_get_name (recording->graph, segment->name);
  BdCriticalPathFunctions functions =
      bd_critical_path_functions_for_segment (recording->profile, recording->graph, segment);
  g_autoptr (GString) details = g_string_new (NULL);

  for (guint32 i = 0; i < MIN (functions.len, N_FUNCTIONS_SHOWN); i++)
    append_detail (details, bd_profile_get_function_name (recording->profile, functions.items[i]));
  append_phases (details, recording->graph, segment);
  append_blockers (details, recording, path, segment);

  /* Translators: marks a link that is a guess from timing. */
  const char *mark = segment->is_inferred ? _ (" [inferred]") : "";

  return details->len > 0 ? g_strdup_printf ("%s (%s)%s", name, details->str, mark)
                          : g_strconcat (name, mark, NULL);
}

/* Returns the least duration that is among the @limit longest and worth a line. */
static gint64
choose_threshold (const BdCriticalPath *path, guint32 limit)
{
  guint32 n = path->segments.len;
  gint64 least_ns = limit > 0 ? (path->range.end_ns - path->range.start_ns) / LEAST_SHARE : 0;

  if (limit == 0 || n <= limit)
    return least_ns;

  g_autofree gint64 *durations_ns = g_try_new (gint64, n);

  if (durations_ns == NULL)
    return least_ns;

  for (guint32 i = 0; i < n; i++)
    durations_ns[i] = path->segments.items[i].end_ns - path->segments.items[i].start_ns;

  gint64 longest_ns = bd_percentile_select (durations_ns, n, 100);

  /* A path of many tiny segments still shows its longest. */
  return MAX (durations_ns[n - limit], longest_ns > least_ns ? least_ns : 0);
}

static guint32
count_longer (const BdCriticalPath *path, gint64 duration_ns)
{
  guint32 n_longer = 0;

  for (guint32 i = 0; i < path->segments.len; i++)
    n_longer += path->segments.items[i].end_ns - path->segments.items[i].start_ns > duration_ns;

  return n_longer;
}

static void
print_segments (BdOutput *output,
                const BdRecording *recording,
                const BdCriticalPath *path,
                guint32 limit)
{
  static const BdTextColumn columns[] = {
    { N_ ("Start"), BD_ALIGN_RIGHT }, { N_ ("Duration"), BD_ALIGN_RIGHT },
    { N_ ("Kind"), BD_ALIGN_LEFT },   { N_ ("Thread"), BD_ALIGN_LEFT },
    { N_ ("What"), BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));
  gint64 threshold_ns = choose_threshold (path, limit);
  gint64 hidden_ns = path->range.end_ns - path->range.start_ns;
  gint64 room_for_ties = (gint64) limit - count_longer (path, threshold_ns);
  guint32 n_shown = 0;

  for (guint32 i = 0; i < path->segments.len; i++)
    {
      const BdSegment *segment = &path->segments.items[i];
      gint64 duration_ns = segment->end_ns - segment->start_ns;

      if (duration_ns < threshold_ns || (duration_ns == threshold_ns && room_for_ties-- <= 0))
        continue;

      add_duration (table, segment->start_ns - path->range.start_ns);
      add_duration (table, duration_ns);
      bd_text_table_add (table, bd_segment_kind_get_title (segment->kind));
      bd_text_table_take (table, bd_wording_track (recording->profile, segment->track));
      bd_text_table_take (table, describe_segment (recording, path, segment));
      hidden_ns -= duration_ns;
      n_shown++;
    }
  bd_text_table_finish (table);

  guint32 n_hidden = path->segments.len - n_shown;
  g_autofree char *hidden = bd_format_duration ((double) hidden_ns);

  if (n_hidden > 0)
    bd_report_print_line (output,
                          ngettext ("%'u shorter segment takes %s; --limit 0 lists all.",
                                    "%'u shorter segments take %s; --limit 0 lists all.", n_hidden),
                          n_hidden, hidden);
}

static void
print_needs (BdOutput *output, const BdRecording *recording, const BdCriticalPath *path)
{
  static const BdTextColumn columns[] = {
    { N_ ("Done"), BD_ALIGN_RIGHT },
    { N_ ("Slack"), BD_ALIGN_RIGHT },
    { N_ ("Sub-objective"), BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < path->needs.len; i++)
    {
      const BdNeed *need = &path->needs.items[i];

      add_duration (table, need->time_ns - path->range.start_ns);
      if (need->is_on_path)
        bd_text_table_add (table, _ ("on the path"));
      else
        add_duration (table, need->slack_ns);
      bd_text_table_add (table, bd_causal_graph_get_name (recording->graph, need->name));
    }
  bd_text_table_finish (table);
}

void
bd_critical_path_report_print (BdOutput *output,
                               const BdRecording *recording,
                               const BdCriticalPath *path,
                               guint32 limit)
{
  g_autofree char *answer = bd_critical_path_dup_answer (path, recording->graph);

  bd_report_print_line (output, "%s", answer);
  if (path->segments.len > 0)
    {
      bd_output_put (output, '\n');
      print_segments (output, recording, path, limit);
    }
  if (path->needs.len > 0)
    {
      bd_output_put (output, '\n');
      print_needs (output, recording, path);
    }
}

static void
add_kinds_row (BdTextTable *table,
               BdCriticalPathSummary *summary,
               BdSegmentKinds kinds,
               const char *title)
{
  gint64 median_ns = bd_critical_path_summary_get_percentile (summary, kinds, 50);

  add_duration (table, median_ns);
  if (bd_critical_path_summary_get_n_paths (summary) > 1)
    add_duration (table, bd_critical_path_summary_get_percentile (summary, kinds, 95));
  else
    bd_text_table_take (table, bd_format_share ((double) median_ns,
                                                (double) bd_critical_path_summary_get_percentile (
                                                    summary, BD_SEGMENT_KINDS_ALL, 50)));
  bd_text_table_add (table, title);
}

static void
print_kinds (BdOutput *output, BdCriticalPathSummary *summary, BdSegmentKinds counted)
{
  static const BdTextColumn one[] = { { N_ ("Time"), BD_ALIGN_RIGHT },
                                      { NULL, BD_ALIGN_RIGHT },
                                      { N_ ("Kind"), BD_ALIGN_LEFT } };
  static const BdTextColumn many[] = { { N_ ("Median"), BD_ALIGN_RIGHT },
                                       { N_ ("95th"), BD_ALIGN_RIGHT },
                                       { N_ ("Kind"), BD_ALIGN_LEFT } };
  g_autoptr (BdTextTable) table = bd_text_table_new (
      output, bd_critical_path_summary_get_n_paths (summary) > 1 ? many : one, G_N_ELEMENTS (one));
  g_autoptr (GString) left_out = g_string_new (NULL);

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    {
      if (bd_critical_path_summary_get_percentile (summary, 1u << kind, 100) > 0)
        add_kinds_row (table, summary, 1u << kind, bd_segment_kind_get_title (kind));
      if (!(counted >> kind & 1))
        append_detail (left_out, bd_segment_kind_get_id (kind));
    }

  add_kinds_row (table, summary, BD_SEGMENT_KINDS_ALL, _ ("Total"));
  if (left_out->len > 0)
    {
      g_autofree char *title = g_strdup_printf (_ ("Total without %s"), left_out->str);

      add_kinds_row (table, summary, counted, title);
    }
  bd_text_table_finish (table);
}

static void
print_blockers (BdOutput *output, BdCriticalPathSummary *summary, guint32 limit)
{
  static const BdTextColumn columns[] = {
    { N_ ("Delay"), BD_ALIGN_RIGHT },  { N_ ("Paths"), BD_ALIGN_RIGHT },
    { N_ ("Related"), BD_ALIGN_LEFT }, { N_ ("Started by"), BD_ALIGN_LEFT },
    { N_ ("Thread"), BD_ALIGN_LEFT },  { N_ ("Blocker"), BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));
  gint64 least_ns =
      limit > 0 ? bd_critical_path_summary_get_percentile (summary, BD_SEGMENT_KINDS_ALL, 50) /
                      LEAST_SHARE
                : 0;
  guint32 n_blockers;
  const BdRankedBlocker *blockers = bd_critical_path_summary_rank_blockers (summary, &n_blockers);
  guint32 n_shown = 0;

  for (guint32 i = 0; i < n_blockers && (limit == 0 || n_shown < limit); i++)
    {
      const BdRankedBlocker *blocker = &blockers[i];

      if (blocker->blocked_ns < least_ns)
        continue;
      if (n_shown++ == 0)
        bd_output_put (output, '\n');

      add_duration (table, blocker->blocked_ns);
      bd_text_table_take (table, bd_format_value (blocker->n_paths, BD_UNIT_COUNT));
      bd_text_table_add (table, blocker->is_related ? _ ("yes") : _ ("no"));
      bd_text_table_add (table, blocker->started_by != NULL ? blocker->started_by
                                                            : C_ ("origin", "unknown"));
      bd_text_table_add (table, blocker->thread);
      bd_text_table_add (table, blocker->name);
    }

  if (n_shown > 0)
    bd_text_table_finish (table);
}

void
bd_critical_path_report_print_summary (BdOutput *output,
                                       BdCriticalPathSummary *summary,
                                       BdSegmentKinds counted,
                                       guint32 limit)
{
  print_kinds (output, summary, counted);
  print_blockers (output, summary, limit);
}
