#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "cli/backtrack/bd-budget-options.h"
#include "cli/backtrack/bd-critical-path-report.h"
#include "cli/backtrack/bd-goal-options.h"
#include "cli/bd-command.h"
#include "cli/bd-console.h"
#include "profile/bd-diagnostic-codes.h"

#define DEFAULT_LIMIT 25

static BdGoalOptions goal_options;
static GStrv budget_texts;
static GStrv without_texts;
static char *percentile_text;
static char *limit_text;

/* All paths are summed up, and the longest is kept to be shown, along with its recording. */
typedef struct
{
  BdCriticalPathSummary *summary;
  BdRecording *recording;
  BdCriticalPath *longest;
  GPtrArray *warnings;
} Findings;

static void
findings_clear (Findings *self)
{
  g_clear_pointer (&self->summary, bd_critical_path_summary_free);
  g_clear_pointer (&self->longest, bd_critical_path_free);
  g_clear_pointer (&self->recording, bd_recording_free);
  g_clear_pointer (&self->warnings, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Findings, findings_clear)

static void
warn (Findings *findings, const BdRecording *recording, const BdDiagnostic *warning)
{
  if (bd_diagnostics_add (findings->warnings, warning))
    bd_console_print_warning (recording->name, warning);
}

static gboolean
has_need (const BdCriticalPath *path, BdCausalName name)
{
  for (guint32 i = 0; i < path->needs.len; i++)
    if (path->needs.items[i].name == name)
      return TRUE;

  return FALSE;
}

static void
warn_of_path (Findings *findings,
              const BdRecording *recording,
              const BdCriticalPath *path,
              const BdGoal *goal)
{
  g_autoptr (BdDiagnostic) dead_end = bd_critical_path_dup_warning (path, recording->graph);

  warn (findings, recording, dead_end);
  for (guint32 i = 0; i < goal->n_needs; i++)
    if (!has_need (path, goal->needs[i]))
      {
        g_autoptr (BdDiagnostic) absence =
            bd_diagnostic_new (BD_WARN_SUB_OBJECTIVE_ABSENT,
                               bd_causal_graph_get_name (recording->graph, goal->needs[i]));

        warn (findings, recording, absence);
      }
}

static gint64
get_total (const BdCriticalPath *path)
{
  return path != NULL ? path->range.end_ns - path->range.start_ns : -1;
}

static gboolean
add_file (Findings *findings,
          const BdInvocation *invocation,
          const char *file,
          gboolean is_one_of_several,
          GError **error)
{
  g_autoptr (BdRecording) owned = bd_recording_open (&invocation->load, file, error);
  BdRecording *recording = owned;
  if (recording == NULL)
    return FALSE;

  g_autoptr (GArray) needs = g_array_new (FALSE, FALSE, sizeof (BdCausalName));
  g_autoptr (GArray) goals =
      bd_goal_options_resolve (&goal_options, &invocation->query.tracks, recording, needs, error);
  if (goals == NULL)
    {
      if (is_one_of_several)
        bd_loading_prefix_error (error, file);
      return FALSE;
    }

  bd_diagnostics_add_all (findings->warnings, recording->profile->warnings);
  bd_diagnostics_add_all (findings->warnings, recording->graph->warnings);

  for (guint i = 0; i < goals->len; i++)
    {
      g_autoptr (BdCriticalPath) path =
          bd_walker_walk (recording->walker, &g_array_index (goals, BdGoal, i), error);
      if (path == NULL || !bd_critical_path_summary_add (findings->summary, recording->profile,
                                                         recording->graph, path, error))
        return FALSE;

      warn_of_path (findings, recording, path, &g_array_index (goals, BdGoal, i));
      if (get_total (path) <= get_total (findings->longest))
        continue;

      g_clear_pointer (&findings->longest, bd_critical_path_free);
      findings->longest = g_steal_pointer (&path);
      if (owned != NULL)
        {
          g_clear_pointer (&findings->recording, bd_recording_free);
          findings->recording = g_steal_pointer (&owned);
        }
    }

  return TRUE;
}

static gboolean
write_report (BdReport *report,
              const Findings *findings,
              const BdBudgets *budgets,
              guint32 limit,
              GError **error)
{
  const BdCriticalPathReport paths = { findings->recording, findings->longest, findings->summary,
                                       budgets->counted, limit };
  BdJsonWriter *json = bd_report_begin (report);

  bd_critical_path_report_add (&paths, report, json);
  if (json != NULL)
    bd_budgets_add_json (budgets, findings->summary, json);

  return bd_report_finish (report, NULL, bd_diagnostics_get (findings->warnings), error);
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_auto (Findings) findings = { .summary = bd_critical_path_summary_new (),
                                 .warnings = bd_diagnostics_new () };
  BdBudgets budgets;
  guint32 limit = DEFAULT_LIMIT;

  if (!bd_goal_options_check (&goal_options, &invocation->query.tracks, error) ||
      !bd_budgets_parse (&budgets, budget_texts, without_texts, percentile_text, error) ||
      !bd_option_parse_count ("--limit", limit_text, &limit, error))
    return FALSE;

  g_auto (GStrv) files = bd_loading_expand_archives (
      &invocation->load, (const char *const *) invocation->files, BD_LOADING_FEW_NAMED, error);
  if (files == NULL)
    return FALSE;

  for (guint i = 0; files[i] != NULL; i++)
    if (!add_file (&findings, invocation, files[i], files[1] != NULL, error))
      return FALSE;

  if (!bd_report_format_is_for_people (invocation->report.format))
    limit = 0;
  if (!write_report (&invocation->report, &findings, &budgets, limit, error))
    return FALSE;

  invocation->gate_failed = !bd_budgets_check (&budgets, findings.summary);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "objective", 0, 0, BD_OPTION_TEXT, &goal_options.objective,
    N_ ("The mark, paint or interaction to walk back from"), N_ ("NAME") },
  { "occurrence", 0, 0, BD_OPTION_TEXT, &goal_options.occurrence,
    N_ ("Which of that name, in each file (default: 1)"), "N|worst|all" },
  { "at", 0, 0, BD_OPTION_TEXT, &goal_options.at,
    N_ ("A point on the chosen thread, or the occurrence nearest to it"), N_ ("MS") },
  { "from", 0, 0, BD_OPTION_TEXT, &goal_options.from, N_ ("Walk no further back than this"),
    N_ ("MS") },
  { "sub-objective", 0, 0, BD_OPTION_TEXTS, &goal_options.needs,
    N_ ("A mark that the objective needs too; repeats"), N_ ("NAME") },
  { "without", 0, 0, BD_OPTION_TEXTS, &without_texts,
    N_ ("Also give the total without these kinds, and budget that"), N_ ("KIND,…") },
  { "budget", 0, 0, BD_OPTION_TEXTS, &budget_texts,
    N_ ("Exit with 1 if a kind, or the total, takes longer"), N_ ("KIND=MS,…") },
  { "percentile", 0, 0, BD_OPTION_TEXT, &percentile_text,
    N_ ("At which percentile budgets must hold (default: 50)"), N_ ("P") },
  { "limit", 'n', 0, BD_OPTION_TEXT, &limit_text,
    N_ ("How many rows in each table; 0 for all (default: 25)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "trace.json --objective firstContentfulPaint", N_ ("What did the first paint wait for?") },
  { "trace.json --tid 4711 --at 1250.5", N_ ("What led to this moment?") },
  { "run-*.json --objective shown --occurrence all --without network --budget total=100 --percentile 95",
    N_ ("Fail a build when the page itself gets slower") },
  { NULL },
};

const BdCommand bd_backtrack_command = {
  .name = "backtrack",
  .operands = N_ ("FILE…"),
  .summary = N_ ("Follow an objective back to the input that began it"),
  .examples = examples,
  .min_files = 1,
  .max_files = G_MAXUINT,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_FORMAT,
  .options = options,
  .tables = BD_CRITICAL_PATH_TABLE_IDS,
  .run = run,
};
