#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/bd-language.h"
#include "base/bd-number.h"
#include "cli/bd-command.h"
#include "cli/bd-console.h"
#include "cli/diff/bd-diff-report.h"
#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-series-lookup.h"
#include "report/wording/bd-comparison-text.h"
#include "report/wording/bd-outcome-text.h"

/* For each format; 0 is all rows. */
static const guint32 default_limits[] = {
  [BD_REPORT_TEXT] = 20,  [BD_REPORT_MARKDOWN] = 20, [BD_REPORT_CSV] = 0,
  [BD_REPORT_HTML] = 200, [BD_REPORT_JSON] = 0,
};

static struct
{
  GStrv files[BD_N_SIDES];
  BdQueryChoice sides[BD_N_SIDES];
  GStrv symbol_places[BD_N_SIDES];
  char *split;
  char *grouping;
  char *objective;
  char *threshold;
  char *min_effect;
  char *false_alarms;
  char *gate; /* empty without a percentage */
  char *colors;
  char *output;
  char *limit;
  gboolean normalize;
  gboolean is_in_turns;
  gboolean keep_idle;
} typed;

typedef struct
{
  BdCompareOptions compare;
  BdReportFormat format;
  guint grouping;
  guint colors;
  guint32 limit;
  double gate_share;
} Settings;

static gboolean
assign_files (const BdInvocation *invocation, GError **error)
{
  GStrv *before = &typed.files[BD_BEFORE];
  GStrv *after = &typed.files[BD_AFTER];

  if (*before == NULL && *after == NULL && invocation->n_files == 2)
    {
      *before = g_strdupv ((char *[]){ invocation->files[0], NULL });
      *after = g_strdupv ((char *[]){ invocation->files[1], NULL });
      return TRUE;
    }

  return (*before != NULL && *after != NULL && invocation->n_files == 0) ||
         bd_option_refuse (
             error, _ ("Name two files, or the runs of both sides with --before and --after."));
}

/* A threshold is in the metric's unit, which is not known yet: returns that of its suffix. */
static gboolean
parse_threshold (double *threshold, BdUnit *unit, GError **error)
{
  static const struct
  {
    const char *suffix;
    BdUnit unit;
    double factor;
  } suffixes[] = {
    { "", BD_UNIT_NONE, 1 },      { "ns", BD_UNIT_NS, 1 },      { "us", BD_UNIT_NS, 1e3 },
    { "ms", BD_UNIT_NS, 1e6 },    { "s", BD_UNIT_NS, 1e9 },     { "kB", BD_UNIT_BYTES, 1e3 },
    { "MB", BD_UNIT_BYTES, 1e6 }, { "GB", BD_UNIT_BYTES, 1e9 },
  };
  const char *text = typed.threshold != NULL ? typed.threshold : "0";
  gsize len = bd_number_scan_double (bd_slice_from_string (text), threshold);

  for (gsize i = 0; len > 0 && i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_equal (text + len, suffixes[i].suffix) && *threshold >= 0 && isfinite (*threshold))
      {
        *threshold *= suffixes[i].factor;
        *unit = suffixes[i].unit;
        return TRUE;
      }

  return bd_option_refuse (error,
                           _ ("--threshold takes an amount from 0 up, such as 25, 2ms or 64kB."));
}

static gboolean
parse_false_alarms (double *rate, GError **error)
{
  return bd_option_parse_share ("--false-alarms", typed.false_alarms, rate, error) &&
         ((*rate > 0 && *rate <= BD_MAX_FALSE_ALARMS) ||
          bd_option_refuse (error, _ ("--false-alarms takes a percentage above 0 and up to 50.")));
}

static gboolean
parse_settings (const BdInvocation *invocation, Settings *settings, GError **error)
{
  const char *gate_share = typed.gate != NULL && typed.gate[0] != '\0' ? typed.gate : NULL;

  settings->format = invocation->report.format;
  if (typed.output != NULL && invocation->format == BD_NONE && !invocation->json)
    bd_report_format_guess (typed.output, &settings->format);
  settings->limit = default_limits[settings->format];

  return assign_files (invocation, error) &&
         (typed.split == NULL || bd_split_parse (typed.split, &(BdSplit){ 0 }, error)) &&
         bd_option_parse_count ("--limit", typed.limit, &settings->limit, error) &&
         bd_option_parse_word ("--by", typed.grouping, BD_GROUPING_IDS, &settings->grouping,
                               error) &&
         bd_option_parse_word ("--colors", typed.colors, BD_DIFF_COLOR_IDS, &settings->colors,
                               error) &&
         bd_option_parse_share ("--min-effect", typed.min_effect, &settings->compare.min_effect,
                                error) &&
         parse_false_alarms (&settings->compare.false_alarms, error) &&
         bd_option_parse_share ("--fail-on-regression", gate_share, &settings->gate_share, error);
}

static gboolean
check_threshold (const BdInvocation *invocation,
                 const Settings *settings,
                 BdUnit unit,
                 const BdRun *first,
                 GError **error)
{
  const BdMetric *metrics = first->profile->metrics;
  BdUnit compared = metrics[first->query->metric].unit;

  if (unit != BD_UNIT_NONE)
    return unit == compared ||
           bd_option_refuse (
               error, _ ("The unit of --threshold is not that of the metric. See --metric."));

  /* A number that was meant as samples must not pass for nanoseconds or cycles. */
  return settings->compare.threshold == 0 || invocation->query.metric != NULL ||
         bd_metric_find_sample_count (first->profile, first->query->metric) == BD_NONE ||
         bd_option_refuse (
             error,
             _ ("--threshold could be a number of samples or an amount of “%s”. Give it a unit, as in 2ms, or choose a --metric."),
             bd_profile_get_string (first->profile, metrics[first->query->metric].id));
}

static BdCompareResult *
compare (BdInvocation *invocation, Settings *settings, GError **error)
{
  BdUnit unit = BD_UNIT_NONE;

  invocation->query.keep_idle = typed.keep_idle;
  settings->compare.normalize = typed.normalize;
  settings->compare.is_in_turns = typed.is_in_turns;
  if (!parse_threshold (&settings->compare.threshold, &unit, error))
    return NULL;

  const BdCompareRequest request = {
    .side_choices = { typed.sides[BD_BEFORE], typed.sides[BD_AFTER] },
    .split = typed.split,
    .options = settings->compare,
  };
  g_autoptr (BdCompareResult) result =
      bd_invocation_compare (invocation, typed.files, typed.symbol_places, request, error);

  if (result == NULL ||
      !check_threshold (invocation, settings, unit,
                        bd_side_get_run (result->comparison->sides[BD_BEFORE], 0), error))
    return NULL;

  return g_steal_pointer (&result);
}

/* Standard error says it too, since the report may go to a file. */
static void
print_failures (const BdOutcome *outcome)
{
  for (guint i = 0; i < outcome->changes->len; i++)
    if (g_array_index (outcome->changes, BdChanged, i).fails)
      {
        g_autofree char *reason =
            bd_changed_describe (&g_array_index (outcome->changes, BdChanged, i));
        g_autofree char *message = g_strdup_printf (_ ("Regression: %s"), reason);

        bd_console_print_error (message);
      }

  if (outcome->is_checked && (outcome->comparison->judge.method == BD_METHOD_NONE ||
                              (outcome->paths != NULL && isnan (outcome->paths->total_ns.p))))
    bd_console_warn (_ ("What could not be tested cannot fail the check. Record more runs."));
}

/* Returns @file_warnings, which were printed as the files were read, and then prints the rest. */
static GPtrArray *
finish_warnings (const BdOutcome *outcome,
                 BdReportFormat format,
                 const BdDiagnostic *const *file_warnings)
{
  GPtrArray *warnings = bd_diagnostics_new ();
  const BdComparison *comparison = outcome->comparison;
  g_autofree char *method = bd_comparison_dup_method (comparison);
  g_autoptr (BdDiagnostic) machine = bd_comparison_describe_machine (comparison);
  guint n_printed = 0;

  for (; file_warnings[n_printed] != NULL; n_printed++)
    g_ptr_array_add (warnings, bd_diagnostic_copy (file_warnings[n_printed]));

  bd_diagnostics_add_all (warnings, comparison->warnings);
  if (outcome->paths != NULL && outcome->paths->n_incomplete > 0)
    bd_diagnostics_add_new (warnings, BD_WARN_PATHS_INCOMPLETE);
  if (outcome->groups != NULL && outcome->groups->n_rows == 0)
    bd_diagnostics_add_new (warnings, BD_WARN_GROUPS_EMPTY);

  /* The other formats say these in their own sentences. */
  if (machine != NULL && !bd_report_format_is_for_people (format))
    g_ptr_array_add (warnings, g_steal_pointer (&machine));
  if (comparison->judge.method != BD_METHOD_RUNS && !bd_report_format_is_for_people (format))
    bd_diagnostics_add_new (warnings, BD_WARN_NOT_TESTED_BY_RUNS, method);

  for (guint i = n_printed; i < warnings->len; i++)
    bd_console_print_warning (NULL, warnings->pdata[i]);

  return warnings;
}

static gboolean
answer (BdInvocation *invocation, Settings *settings, BdOutput *output, GError **error)
{
  g_autoptr (BdCompareResult) result = compare (invocation, settings, error);

  if (result == NULL)
    return FALSE;

  BdComparison *comparison = result->comparison;
  g_autoptr (BdGroupChanges) groups = NULL;
  g_autoptr (BdCriticalPathComparison) paths = NULL;

  if (typed.grouping != NULL &&
      (groups = bd_group_changes_new (comparison, settings->grouping, NULL, error)) == NULL)
    return FALSE;
  if (typed.objective != NULL &&
      (paths = bd_critical_path_comparison_new (comparison, typed.objective, error)) == NULL)
    return FALSE;

  g_auto (BdOutcome) outcome = { comparison, groups, paths, typed.gate != NULL,
                                 settings->gate_share };
  g_autoptr (GPtrArray) warnings =
      finish_warnings (&outcome, settings->format, result->file_warnings);
  const BdDiffReport report = { &outcome,
                                { result->names[BD_BEFORE], result->names[BD_AFTER] },
                                bd_diagnostics_get (warnings),
                                settings->limit > 0 ? settings->limit : G_MAXUINT32,
                                typed.limit != NULL,
                                settings->colors };

  bd_outcome_find (&outcome);
  print_failures (&outcome);
  invocation->gate_failed = outcome.n_failures > 0;
  return bd_diff_write (&report, output, settings->format, error);
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  Settings settings = { .compare = BD_COMPARE_OPTIONS_DEFAULT };

  if (!parse_settings (invocation, &settings, error))
    return FALSE;

  gboolean is_to_file = typed.output != NULL && !g_str_equal (typed.output, "-");

  if (is_to_file || settings.format != BD_REPORT_TEXT)
    bd_language_use_neutral ();
  if (!is_to_file)
    return answer (invocation, &settings, invocation->output, error);

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      g_strv_builder_addv (builder, (gpointer) typed.files[side]);
      if (typed.symbol_places[side] != NULL)
        g_strv_builder_addv (builder, (gpointer) typed.symbol_places[side]);
    }

  g_auto (GStrv) inputs = g_strv_builder_end (builder);
  g_autoptr (BdOutputFile) file =
      bd_invocation_create_file (invocation, typed.output, (const char *const *) inputs, error);

  return file != NULL && answer (invocation, &settings, bd_output_file_get_output (file), error) &&
         bd_output_file_commit (file, error);
}

static const GOptionEntry options[] = {
  { "before", 0, BD_OPTION_TAKES_ALL, BD_OPTION_TEXTS, &typed.files[BD_BEFORE],
    N_ ("The runs of side A; repeats"), N_ ("FILE…") },
  { "after", 0, BD_OPTION_TAKES_ALL, BD_OPTION_TEXTS, &typed.files[BD_AFTER],
    N_ ("The runs of side B; repeats"), N_ ("FILE…") },
  { "split-runs", 0, 0, BD_OPTION_TEXT, &typed.split,
    N_ ("Count the processes or markers in a file as runs"), "process|marker:NAME" },
  { "before-range", 0, 0, BD_OPTION_TEXT, &typed.sides[BD_BEFORE].range, N_ ("--range for A alone"),
    N_ ("FROM..TO") },
  { "after-range", 0, 0, BD_OPTION_TEXT, &typed.sides[BD_AFTER].range, N_ ("--range for B alone"),
    N_ ("FROM..TO") },
  { "before-tid", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_BEFORE].tracks.tids,
    N_ ("--tid for A alone"), N_ ("ID") },
  { "after-tid", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_AFTER].tracks.tids,
    N_ ("--tid for B alone"), N_ ("ID") },
  { "before-thread", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_BEFORE].tracks.threads,
    N_ ("--thread for A alone"), N_ ("TEXT") },
  { "after-thread", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_AFTER].tracks.threads,
    N_ ("--thread for B alone"), N_ ("TEXT") },
  { "before-pid", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_BEFORE].tracks.pids,
    N_ ("--pid for A alone"), N_ ("ID") },
  { "after-pid", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_AFTER].tracks.pids,
    N_ ("--pid for B alone"), N_ ("ID") },
  { "before-process", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_BEFORE].tracks.processes,
    N_ ("--process for A alone"), N_ ("TEXT") },
  { "after-process", 0, 0, BD_OPTION_TEXTS, &typed.sides[BD_AFTER].tracks.processes,
    N_ ("--process for B alone"), N_ ("TEXT") },
  { "before-symbols", 0, 0, BD_OPTION_TEXTS, &typed.symbol_places[BD_BEFORE],
    N_ ("--symbols for A alone"), N_ ("PATH") },
  { "after-symbols", 0, 0, BD_OPTION_TEXTS, &typed.symbol_places[BD_AFTER],
    N_ ("--symbols for B alone"), N_ ("PATH") },
  { "by", 0, 0, BD_OPTION_TEXT, &typed.grouping, N_ ("Also judge groups"), BD_GROUPING_IDS },
  { "objective", 0, 0, BD_OPTION_TEXT, &typed.objective,
    N_ ("Also compare the critical paths to this objective"), N_ ("NAME") },
  { "normalize", 0, 0, G_OPTION_ARG_NONE, &typed.normalize,
    N_ ("Compare shares, for runs that did different amounts of work") },
  { "min-effect", 0, 0, BD_OPTION_TEXT, &typed.min_effect,
    N_ ("The share of A’s total that a change must reach (default: 0.5)"), N_ ("PERCENT") },
  { "false-alarms", 0, 0, BD_OPTION_TEXT, &typed.false_alarms,
    N_ ("How often unchanged code may get any verdict (default: 5)"), N_ ("PERCENT") },
  { "in-turns", 0, 0, G_OPTION_ARG_NONE, &typed.is_in_turns,
    N_ ("The sides took turns on one machine, though no time stamps show it") },
  { "threshold", 0, 0, BD_OPTION_TEXT, &typed.threshold,
    N_ ("Hide smaller changes; in the metric’s unit, or as in 2ms"), N_ ("AMOUNT") },
  { "keep-idle", 0, 0, G_OPTION_ARG_NONE, &typed.keep_idle, N_ ("Count idle samples too") },
  { "hide-idle", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &typed.keep_idle,
    N_ ("Leave them out, as is the default here") },
  { "fail-on-regression", 0, BD_OPTION_MAY_BE_BARE, BD_OPTION_TEXT, &typed.gate,
    N_ ("Exit with 1 if anything costs more, by this share of A’s total"), N_ ("PERCENT") },
  { "colors", 0, 0, BD_OPTION_TEXT, &typed.colors, N_ ("The colours of the HTML report"),
    BD_DIFF_COLOR_IDS },
  { "output", 'o', 0, BD_OPTION_TEXT, &typed.output,
    N_ ("Write the report to this file, in the format of its suffix"), N_ ("FILE") },
  { "limit", 'n', 0, BD_OPTION_TEXT, &typed.limit,
    N_ ("How many rows of each list, noise included; 0 for all"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "old.json.gz new.json.gz", N_ ("What changed?") },
  { "--before old/*.txt --after new/*.txt --fail-on-regression=2 -o report.html",
    N_ ("Several runs a side, as a check in CI") },
  { "old.json new.json --objective results-shown", N_ ("Why does the page respond later?") },
  { NULL },
};

const BdCommand bd_diff_command = {
  .name = "diff",
  .operands = N_ ("A B"),
  .summary = N_ ("Compare two profiles, or two sets of runs"),
  .examples = examples,
  .min_files = 0,
  .max_files = G_MAXUINT, /* assign_files() says how to name more than two */
  .shared_options = BD_OPTIONS_LOAD | (BD_OPTIONS_QUERY & ~BD_OPTIONS_IDLE) | BD_OPTIONS_FORMAT,
  .page_scope = BD_PAGE_SCOPE_IN_ACTIVITY,
  .options = options,
  .run = run,
};
