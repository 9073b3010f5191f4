#include "config.h"

#include "report/results/bd-backtrack-tables.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/events/bd-packet-text.h"
#include "analysis/events/bd-requests.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/bd-report.h"
#include "report/results/bd-event-tables.h"
#include "report/results/bd-packet-figures.h"
#include "report/wording/bd-critical-path-box-text.h"

#define N_FUNCTIONS_SHOWN 3

const char *
bd_origin_get_name (const BdCausalGraph *graph, guint32 origin)
{
  return origin != BD_NONE ? bd_causal_graph_get_name (graph, graph->origins[origin].name) : NULL;
}

void
bd_report_add_thread (BdJsonWriter *json, const BdProfile *profile, BdTrackIndex track)
{
  g_autofree char *label = bd_wording_track (profile, track);

  bd_report_add_string (json, "tid", profile, profile->tracks[track].tid);
  bd_json_writer_add_string (json, "thread", label);
}

enum
{
  SEGMENT_KIND,
  SEGMENT_START,
  SEGMENT_END,
  SEGMENT_DURATION,
  SEGMENT_TID,
  SEGMENT_THREAD,
  SEGMENT_NAME,
  SEGMENT_WHAT,
  SEGMENT_SHORT_NAME,
  SEGMENT_FUNCTIONS,
  SEGMENT_INFERRED,
  SEGMENT_PHASES,
  SEGMENT_PACKETS,
  SEGMENT_BLOCKERS,
  SEGMENT_EVIDENCE,
};

static const BdTableColumn segment_columns[] = {
  { "kind", SEGMENT_KIND, BD_TABLE_TEXT, N_ ("Kind") },
  { "start_ms", SEGMENT_START, BD_TABLE_NUMBER, N_ ("Start") },
  { "end_ms", SEGMENT_END },
  { "duration_ms", SEGMENT_DURATION, BD_TABLE_COST, N_ ("Duration") },
  { "tid", SEGMENT_TID },
  { "thread", SEGMENT_THREAD, BD_TABLE_TEXT, N_ ("Thread") },
  { "name", SEGMENT_NAME },
  { "what", SEGMENT_WHAT, BD_TABLE_TEXT, N_ ("What"), BD_FOR_PEOPLE },
  { "short_name", SEGMENT_SHORT_NAME, BD_TABLE_TEXT, N_ ("What"), BD_FOR_PEOPLE },
  { "functions", SEGMENT_FUNCTIONS, BD_TABLE_NESTED },
  { "inferred", SEGMENT_INFERRED },
  { "phases_ms", SEGMENT_PHASES, BD_TABLE_NESTED },
  { "packets", SEGMENT_PACKETS, BD_TABLE_NESTED },
  { "blockers", SEGMENT_BLOCKERS, BD_TABLE_NESTED, .flags = BD_NOT_IN_CSV },
  { "evidence", SEGMENT_EVIDENCE },
  { NULL },
};

static void
append_detail (GString *details, const char *detail)
{
  g_string_append (details, details->len > 0 ? ", " : "");
  g_string_append (details, detail);
}

/* A capture's parts stand in for the browser's phases. */
static void
append_phases (GString *details, const BdCriticalPathRows *self, const BdSegment *segment)
{
  const BdPacketLog *packets = bd_packet_log_get (self->profile);
  BdPacketSplit split = bd_segment_split (segment, self->graph, packets);
  gint64 phases_ns[BD_N_NETWORK_PHASES];

  if (bd_exchange_is_matched (bd_segment_get_exchange (segment, self->graph, packets)))
    for (BdPacketPart part = 0; part < BD_N_PACKET_PARTS; part++)
      bd_parts_append (details, bd_packet_part_get_label (part), split.parts_ns[part]);
  else if (bd_segment_get_phases (segment, self->graph, phases_ns))
    for (BdPhase phase = 0; phase < BD_N_NETWORK_PHASES; phase++)
      bd_parts_append (details, bd_phase_get_label (phase), phases_ns[phase]);
}

static void
append_blockers (GString *details, const BdCriticalPathRows *self, const BdSegment *segment)
{
  const BdBlocker *longest = NULL;
  gint64 longest_ns = 0;
  gint64 idle_ns = segment->end_ns - segment->start_ns;

  for (guint32 i = 0; i < segment->n_blockers; i++)
    {
      const BdBlocker *blocker = &self->path->blockers.items[segment->first_blocker + i];
      gint64 blocked_ns = blocker->range.end_ns - blocker->range.start_ns;

      idle_ns -= blocked_ns;
      if (blocked_ns > longest_ns)
        {
          longest = blocker;
          longest_ns = blocked_ns;
        }
    }

  if (bd_segment_may_be_idle (segment) && idle_ns > longest_ns)
    {
      g_autofree char *duration = bd_format_duration ((double) idle_ns);
      g_autofree char *text = g_strdup_printf (_ ("thread idle for %s"), duration);

      append_detail (details, text);
    }
  else if (longest != NULL)
    {
      const char *name = bd_blocker_get_title (longest, self->profile, self->graph);
      g_autofree char *thread = bd_wording_track_distinctly (self->profile, longest->track);
      g_autofree char *text = NULL;

      if (segment->wait == BD_NONE)
        text = g_strdup_printf (_ ("behind %s"), name);
      else if (segment->evidence == BD_EVIDENCE_PRESUMED_LOCK)
        text = g_strdup_printf (_ ("woken by %s after %s"), thread, name);
      else
        text = g_strdup_printf (_ ("held by %s in %s"), thread, name);

      append_detail (details, text);
    }
}

static char *
describe_segment (const BdCriticalPathRows *self, const BdSegment *segment)
{
  const char *name = bd_causal_graph_get_name (self->graph, segment->name);
  BdCriticalPathFunctions functions =
      bd_critical_path_functions_for_segment (self->profile, self->graph, segment);
  g_autoptr (GString) details = g_string_new (NULL);

  if (segment->is_off_cpu)
    functions = bd_critical_path_functions_keep_own (self->profile, functions);

  /* A wait is named after one function of its stack, and the callers of that say the most. */
  guint32 first = 0;

  for (guint32 i = 0; segment->is_off_cpu && i < functions.len; i++)
    if (g_str_equal (bd_profile_get_function_name (self->profile, functions.items[i]), name))
      first = i + 1;
  for (guint32 i = first; i < MIN (functions.len, first + N_FUNCTIONS_SHOWN); i++)
    append_detail (details, bd_profile_get_function_name (self->profile, functions.items[i]));
  if (bd_link_evidence_is_absent (segment->evidence))
    append_detail (details, _ ("cause unknown"));
  append_phases (details, self, segment);
  append_blockers (details, self, segment);

  /* Translators: marks a link that is a guess from timing. */
  const char *mark = segment->is_inferred ? _ (" [inferred]") : "";

  return details->len > 0 ? g_strdup_printf ("%s (%s)%s", name, details->str, mark)
                          : g_strconcat (name, mark, NULL);
}

/* People count from the start of the path, and programs from that of the profile. */
static BdCell
get_moment_cell (const BdCriticalPathRows *self, gint64 time_ns)
{
  return bd_cell_with_datum (bd_cell_duration (time_ns - self->path->range.start_ns),
                             bd_cell_time (self->profile, time_ns).datum);
}

static BdCell
get_short_name_cell (const BdCriticalPathRows *self, const BdSegment *segment)
{
  g_autofree char *name = bd_causal_name_dup_short (self->graph, segment->name);

  return bd_cell_take_text (g_strconcat (name, segment->is_inferred ? _ (" [inferred]") : "", NULL),
                            bd_wording_track_distinctly (self->profile, segment->track));
}

/* Programs have the id in a column of its own. */
static BdCell
get_thread_cell (const BdProfile *profile, BdTrackIndex track)
{
  BdCell cell = bd_cell_take_text (bd_wording_track_distinctly (profile, track), NULL);

  return profile->tracks[track].name != 0
             ? bd_cell_with_datum (cell,
                                   bd_cell_string (profile, profile->tracks[track].name).datum)
             : cell;
}

static BdCell
get_segment_cell (gpointer data, BdItem item, guint field)
{
  const BdCriticalPathRows *self = data;
  const BdSegment *segment = &self->path->segments.items[item];

  switch (field)
    {
    case SEGMENT_KIND:
      return bd_cell_word (bd_segment_kind_get_id (segment->kind), bd_segment_get_title (segment));
    case SEGMENT_START:
      return get_moment_cell (self, segment->start_ns);
    case SEGMENT_END:
      return get_moment_cell (self, segment->end_ns);
    case SEGMENT_DURATION:
      return bd_cell_duration_share (segment->end_ns - segment->start_ns,
                                     self->path->range.end_ns - self->path->range.start_ns);
    case SEGMENT_TID:
      return bd_cell_string (self->profile, self->profile->tracks[segment->track].tid);
    case SEGMENT_THREAD:
      return get_thread_cell (self->profile, segment->track);
    case SEGMENT_NAME:
      return bd_cell_text (bd_causal_graph_get_name (self->graph, segment->name));
    case SEGMENT_WHAT:
      return bd_cell_take_text (describe_segment (self, segment), NULL);
    case SEGMENT_SHORT_NAME:
      return get_short_name_cell (self, segment);
    case SEGMENT_EVIDENCE:
      return bd_cell_word (bd_link_evidence_words[segment->evidence],
                           bd_link_evidence_describe (segment->evidence));
    default:
      return bd_cell_boolean (segment->is_inferred);
    }
}

static void
add_functions (BdJsonWriter *json,
               const char *key,
               const BdProfile *profile,
               BdCriticalPathFunctions functions)
{
  bd_json_writer_begin_array (json, key);
  for (guint32 i = 0; i < functions.len; i++)
    bd_json_writer_add_string (json, NULL,
                               bd_profile_get_function_name (profile, functions.items[i]));
  bd_json_writer_end_array (json);
}

static void
add_blocker (BdJsonWriter *json, const BdCriticalPathRows *self, const BdBlocker *blocker)
{
  const BdProfile *profile = self->profile;

  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "name", bd_task_get_title (self->graph, blocker->task));
  bd_report_add_thread (json, profile, blocker->track);
  add_functions (json, "functions", profile,
                 bd_critical_path_functions_for_range (profile, blocker->track, blocker->range));
  bd_report_add_time (json, "start_ms", profile, blocker->range.start_ns);
  bd_report_add_duration (json, "blocked_ms", blocker->range.end_ns - blocker->range.start_ns);
  bd_json_writer_add_boolean (json, "related", blocker->is_related);
  bd_json_writer_add_string (json, "started_by", bd_origin_get_name (self->graph, blocker->origin));
  bd_json_writer_add_string (
      json, "scheduled_by",
      blocker->scheduler != BD_NONE ? bd_task_get_title (self->graph, blocker->scheduler) : NULL);
  bd_json_writer_end_object (json);
}

static void
add_phases (BdJsonWriter *json,
            const char *key,
            const BdCausalGraph *graph,
            const BdSegment *segment)
{
  gint64 phases_ns[BD_N_NETWORK_PHASES];

  if (!bd_segment_get_phases (segment, graph, phases_ns))
    return;

  bd_json_writer_begin_object (json, key);
  for (BdPhase phase = 0; phase < BD_N_NETWORK_PHASES; phase++)
    bd_report_add_duration (json, bd_phase_get_id (phase), phases_ns[phase]);
  bd_json_writer_end_object (json);
}

static void
add_packets (BdJsonWriter *json,
             const char *key,
             const BdCriticalPathRows *self,
             const BdSegment *segment)
{
  const BdPacketLog *packets = bd_packet_log_get (self->profile);
  const BdExchange *exchange = bd_segment_get_exchange (segment, self->graph, packets);
  BdPacketSplit split = bd_segment_split (segment, self->graph, packets);

  if (exchange != NULL)
    bd_report_add_packets (json, key, exchange, &split);
}

static gboolean
has_segment_field (gpointer data, guint field)
{
  const BdCriticalPathRows *self = data;

  return field != SEGMENT_PACKETS || bd_packet_log_get (self->profile) != NULL;
}

static void
add_segment_nested (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  const BdCriticalPathRows *self = data;
  const BdSegment *segment = &self->path->segments.items[item];

  if (field == SEGMENT_FUNCTIONS)
    add_functions (json, key, self->profile,
                   bd_critical_path_functions_for_segment (self->profile, self->graph, segment));
  else if (field == SEGMENT_PACKETS)
    add_packets (json, key, self, segment);
  else if (field == SEGMENT_PHASES)
    add_phases (json, key, self->graph, segment);
  else
    {
      bd_json_writer_begin_array (json, key);
      for (guint32 i = 0; i < segment->n_blockers; i++)
        add_blocker (json, self, &self->path->blockers.items[segment->first_blocker + i]);
      bd_json_writer_end_array (json);
    }
}

const BdTableSource bd_segment_source = { get_segment_cell, .columns = segment_columns,
                                          .has_field = has_segment_field,
                                          .add_nested = add_segment_nested };

enum
{
  NEED_NAME,
  NEED_TIME,
  NEED_SLACK,
  NEED_ON_PATH,
};

static const BdTableColumn need_columns[] = {
  { "name", NEED_NAME, BD_TABLE_TEXT, N_ ("Sub-objective") },
  { "time_ms", NEED_TIME, BD_TABLE_NUMBER, N_ ("Done") },
  { "slack_ms", NEED_SLACK, BD_TABLE_NUMBER, N_ ("Slack") },
  { "on_path", NEED_ON_PATH },
  { NULL },
};

static BdCell
get_choice_cell (const BdCausalGraph *graph, const BdNeedChoice *choice)
{
  gboolean is_need = choice->need != BD_NONE;
  BdCell cell = bd_cell_take_text (bd_causal_name_dup_short (graph, choice->name),
                                   is_need ? NULL : g_strdup (_ ("tick it if it is needed")));

  cell.datum =
      (BdDatum){ BD_DATUM_TEXT,
                 .text = bd_slice_from_string (bd_causal_graph_get_name (graph, choice->name)) };
  if (choice->is_optional)
    cell.check = is_need ? BD_CHECK_ON : BD_CHECK_OFF;
  return cell;
}

static BdCell
get_need_cell (gpointer data, BdItem item, guint field)
{
  const BdCriticalPathRows *self = data;
  const BdNeedChoice *choice = self->choices != NULL ? &self->choices[item] : NULL;

  if (choice != NULL && field == NEED_NAME)
    return get_choice_cell (self->graph, choice);
  if (choice != NULL && choice->need == BD_NONE)
    return field == NEED_TIME ? get_moment_cell (self, choice->time_ns) : BD_CELL_NOTHING;

  const BdNeed *need = &self->path->needs.items[choice != NULL ? choice->need : item];

  if (field == NEED_NAME)
    return bd_cell_text (bd_causal_graph_get_name (self->graph, need->name));
  if (field == NEED_TIME)
    return get_moment_cell (self, need->time_ns);
  if (field == NEED_ON_PATH)
    return bd_cell_boolean (need->is_on_path);

  BdCell slack = bd_cell_duration (need->slack_ns);

  slack.text = need->is_on_path ? _ ("on the path") : NULL;
  return slack;
}

const BdTableSource bd_need_source = { get_need_cell, .columns = need_columns };

enum
{
  KIND_NAME,
  KIND_TIME,
  KIND_MEDIAN,
  KIND_P95,
  KIND_BUDGET,
};

static const BdTableColumn kind_columns[] = {
  { "kind", KIND_NAME, BD_TABLE_TEXT, N_ ("Kind") },
  { "path_ms", KIND_TIME, BD_TABLE_COST, N_ ("This Path") },
  { "median_ms", KIND_MEDIAN, BD_TABLE_NUMBER, N_ ("Median") },
  { "p95_ms", KIND_P95, BD_TABLE_NUMBER, N_ ("95th") },
  { "budget", KIND_BUDGET, BD_TABLE_TEXT, N_ ("Budget"), BD_FOR_PEOPLE },
  { NULL },
};

static BdSegmentKinds
get_kinds (guint row, BdSegmentKinds counted)
{
  return row < BD_ALL_KINDS ? 1u << row : row == BD_ALL_KINDS ? BD_SEGMENT_KINDS_ALL : counted;
}

BdKindTimes
bd_kind_times (BdCriticalPathSummary *summary, BdSegmentKinds counted)
{
  BdKindTimes self = { .counted = counted,
                       .is_lower_bound = bd_critical_path_summary_get_n_incomplete (summary) > 0 };

  for (guint row = 0; row <= BD_COUNTED_KINDS; row++)
    {
      BdSegmentKinds kinds = get_kinds (row, counted);

      self.median_ns[row] = bd_critical_path_summary_get_percentile (summary, kinds, 50);
      self.p95_ns[row] = bd_critical_path_summary_get_percentile (summary, kinds, 95);
      if (row < BD_ALL_KINDS && bd_critical_path_summary_get_percentile (summary, kinds, 100) > 0)
        self.occurring |= kinds;
    }

  return self;
}

/* Fills @rows with the row of BdKindTimes for each item, and returns their number. */
static guint32
list_kinds (const BdCriticalPathRows *self, guint rows[BD_COUNTED_KINDS + 1])
{
  guint32 n_rows = 0;

  for (guint kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (self->path->by_kind_ns[kind] > 0 ||
        (self->times != NULL && self->times->occurring >> kind & 1))
      rows[n_rows++] = kind;

  rows[n_rows++] = BD_ALL_KINDS;
  if (self->times != NULL && self->times->counted != BD_SEGMENT_KINDS_ALL)
    rows[n_rows++] = BD_COUNTED_KINDS;

  return n_rows;
}

guint32
bd_critical_path_rows_count_kinds (const BdCriticalPathRows *self)
{
  guint rows[BD_COUNTED_KINDS + 1];

  return list_kinds (self, rows);
}

guint
bd_critical_path_rows_get_kind (const BdCriticalPathRows *self, BdItem item)
{
  guint rows[BD_COUNTED_KINDS + 1];

  list_kinds (self, rows);
  return rows[item];
}

static BdCell
get_kind_name (const BdCriticalPathRows *self, guint row)
{
  if (row < BD_ALL_KINDS)
    return bd_cell_word (bd_segment_kind_get_id (row), bd_segment_kind_get_title (row));

  if (row == BD_ALL_KINDS)
    {
      BdCell cell = bd_cell_word ("total", _ ("Total"));

      if (self->times != NULL && self->times->is_lower_bound)
        cell.detail = _ ("at least: some origins are unknown");
      return cell;
    }

  g_autoptr (GString) left_out = g_string_new (NULL);

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (!(self->times->counted >> kind & 1))
      append_detail (left_out, bd_segment_kind_get_id (kind));

  return bd_cell_take_word ("counted", g_strdup_printf (_ ("Total without %s"), left_out->str));
}

/* The total's budget is of the counted kinds, which have the last row. */
static BdCell
get_budget_cell (const BdCriticalPathRows *self, guint row)
{
  const BdBudgets *budgets = self->budgets;
  guint budget = MIN (row, BD_BUDGET_TOTAL);

  if (budgets == NULL || budgets->limits_ns[budget] < 0 ||
      (row == BD_ALL_KINDS && budgets->counted != BD_SEGMENT_KINDS_ALL))
    return BD_CELL_NOTHING;

  const char *verdict = NULL;

  if (bd_budgets_measure (budgets, self->summary, budget) > budgets->limits_ns[budget])
    verdict = C_ ("budget", "exceeded");
  else if (!self->times->is_lower_bound)
    verdict = C_ ("budget", "met");

  return bd_cell_take_text (bd_format_duration ((double) budgets->limits_ns[budget]),
                            g_strdup (verdict));
}

static BdCell
get_kind_cell (gpointer data, BdItem item, guint field)
{
  const BdCriticalPathRows *self = data;
  const BdKindTimes *times = self->times;
  guint rows[BD_COUNTED_KINDS + 1];

  list_kinds (self, rows);

  guint row = rows[item];
  BdSegmentKinds kinds = get_kinds (row, times != NULL ? times->counted : 0);
  BdCell cell = BD_CELL_NOTHING;

  if (field == KIND_NAME)
    cell = get_kind_name (self, row);
  else if (field == KIND_BUDGET)
    cell = get_budget_cell (self, row);
  else if (field == KIND_TIME)
    cell = bd_cell_duration_share (bd_critical_path_sum_kinds (self->path, kinds),
                                   bd_critical_path_sum_kinds (self->path, BD_SEGMENT_KINDS_ALL));
  else if (times != NULL)
    cell = bd_cell_duration ((field == KIND_MEDIAN ? times->median_ns : times->p95_ns)[row]);

  if (field == KIND_NAME && self->budgets != NULL && row < BD_ALL_KINDS)
    cell.check = self->budgets->counted & kinds ? BD_CHECK_ON : BD_CHECK_OFF;

  cell.flags = row >= BD_ALL_KINDS ? BD_CELL_STRONG : 0;
  return cell;
}

const BdTableSource bd_kind_source = { get_kind_cell, .columns = kind_columns };
