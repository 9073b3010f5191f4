#include "config.h"

#include "cli/diff/bd-diff-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/results/bd-change-rows.h"
#include "report/wording/bd-comparison-text.h"
#include "report/wording/bd-outcome-text.h"

#define N_FIGURES 6
#define MAX_OWN_COLUMNS 6

/* A report for people, while it is written. */
typedef struct
{
  const BdDiffReport *diff;
  BdReport *report;
  BdChangeRows *rows;
} Writer;

static const char *
get_row_class (gpointer data, BdItem item)
{
  const BdChange *change = &((const BdChangeRows *) data)->rows.items[item].change;
  double strength = bd_diff_get_strength (change, 0);

  if (strength == 0)
    return NULL;
  if (bd_verdict_is_open (change->verdict))
    return strength > 0 ? "more open" : "less open";

  return strength > 0 ? "more" : "less";
}

/* Writes the rows with their figures and then @own columns, and empties them for the next table. */
static void
flush_table (const Writer *self, const BdShownColumn *own)
{
  BdChangeRows *rows = self->rows;
  BdShownColumn shown[N_FIGURES + MAX_OWN_COLUMNS + 1] = {
    { "before" },
    { "after" },
    { "change" },
    { "adjusted", .is_hidden = !rows->has_corrections },
    { "margin", .is_hidden = !rows->has_margins },
    { "percent" },
  };

  for (guint i = 0; own[i].id != NULL; i++)
    shown[N_FIGURES + i] = own[i];
  bd_report_add_table (self->report,
                       &(BdReportTable){ NULL, &bd_change_source, rows, rows->rows.len, shown,
                                         .get_row_class = get_row_class });
  bd_change_rows_reset (rows);
}

static void
count_left_out (const Writer *self, guint32 n_more)
{
  if (n_more > 0)
    bd_report_add_line (
        self->report,
        ngettext ("%'u more row is not shown.", "%'u more rows are not shown.", n_more), n_more);
}

/* The rows are some of @n_all. */
static void
add_section (const Writer *self, const char *title, const BdShownColumn *own, guint32 n_all)
{
  guint32 n_shown = self->rows->rows.len;

  if (n_shown == 0)
    return;

  bd_report_add_heading (self->report, title);
  flush_table (self, own);
  count_left_out (self, n_all - MIN (n_shown, n_all));
}

static void
add_paths (const Writer *self, const BdCriticalPathComparison *paths)
{
  const BdShownColumn kinds[] = { { "verdict" }, { "name", _ ("Kind") }, { NULL } };
  const BdShownColumn steps[] = {
    { "verdict", _ ("Status") }, { "subject", _ ("Kind") }, { "thread" }, { "name" }, { NULL }
  };
  const BdShownColumn blockers[] = {
    { "verdict", _ ("Status") }, { "subject", _ ("Function") }, { "thread" }, { "name" }, { NULL }
  };
  g_autofree char *title = g_strdup_printf (_ ("Critical path to “%s”"), paths->objective);

  bd_change_rows_add (self->rows, (BdChangeRow){ paths->total_ns, BD_UNIT_NS, "path",
                                                 _ ("Whole path"), .function = BD_NONE });
  bd_change_rows_add_kinds (self->rows, paths);
  add_section (self, title, kinds, 0);
  bd_change_rows_add_steps (self->rows, paths);
  add_section (self, _ ("Steps of the path"), steps, paths->steps.len);
  bd_change_rows_add_blockers (self->rows, paths);
  add_section (self, _ ("Blockers"), blockers, paths->blockers.len);
}

/* The lists whose noise is folded away. */
typedef enum
{
  FUNCTIONS,
  GROUPS,
  OBJECTIVES,
  GCS,
  N_LISTS,
} List;

/* Adds the rows of @list that are noise, or all others. Returns how many there are, limit aside. */
static guint32
fill_list (const Writer *self, List list, gboolean is_noise)
{
  const BdGroupChanges *groups = self->diff->outcome->groups;
  BdChangeRows *rows = self->rows;

  rows->filter = (BdChangeFilter){ .hides_noise = !is_noise,
                                   .keeps_only_noise = is_noise,
                                   .hides_small = TRUE };
  if (list == FUNCTIONS)
    bd_change_rows_add_functions (rows);
  else if (list == GROUPS && groups != NULL)
    bd_change_rows_add_groups (rows, groups);
  else if (list == OBJECTIVES)
    bd_change_rows_add_objectives (rows);
  else if (list == GCS)
    bd_change_rows_add_gcs (rows);

  guint32 n_all = rows->rows.len;

  rows->rows.len = MIN (n_all, self->diff->limit);
  return n_all;
}

static void
add_list (const Writer *self, List list, gboolean is_noise)
{
  static const char *const titles[] = { N_ ("Functions, by the change in self cost"), N_ ("Groups"),
                                        N_ ("Time to each objective"), N_ ("Garbage collections") };
  static const char *const noise_titles[] = {
    N_ ("Functions within noise: %s"), N_ ("Groups within noise: %s"),
    N_ ("Objectives within noise: %s"), N_ ("Measures of garbage collection within noise: %s")
  };
  const BdGroupChanges *groups = self->diff->outcome->groups;
  const BdShownColumn functions[] = { { "total_before" }, { "total_after" },
                                      { "full_verdict" }, { "name", _ ("Function") },
                                      { "origin" },       { NULL } };
  const char *subject = list == GROUPS && groups != NULL ? bd_grouping_get_title (groups->grouping)
                        : list == OBJECTIVES             ? _ ("Objective")
                                                         : _ ("Measure");
  const BdShownColumn others[] = { { "verdict" }, { "name", subject }, { NULL } };
  const BdShownColumn *own = list == FUNCTIONS ? functions : others;
  guint32 n_all = fill_list (self, list, is_noise);
  guint32 n_more = n_all - self->rows->rows.len;

  if (!is_noise || n_all == 0)
    {
      add_section (self, _ (titles[list]), own, n_all);
      return;
    }

  g_autoptr (GString) title =
      g_string_new (self->diff->outcome->comparison->judge.method == BD_METHOD_NONE
                        ? _ ("Rows below the minimum effect: %s")
                        : _ (noise_titles[list]));
  g_autofree char *count = bd_format_value (n_all, BD_UNIT_COUNT);

  g_string_replace (title, "%s", count, 1);
  bd_report_begin_fold (self->report, title->str);
  flush_table (self, own);
  count_left_out (self, n_more);
  bd_report_end_fold (self->report);
}

static void
add_noise (const Writer *self)
{
  guint32 n_rows = 0;

  for (List list = 0; list < N_LISTS; list++)
    if (self->report->format != BD_REPORT_TEXT || self->diff->lists_noise)
      add_list (self, list, TRUE);
    else
      {
        n_rows += fill_list (self, list, TRUE);
        bd_change_rows_reset (self->rows);
      }

  if (n_rows == 0)
    return;

  bd_report_add_gap (self->report);
  bd_report_add_line (
      self->report,
      self->diff->outcome->comparison->judge.method == BD_METHOD_NONE
          ? ngettext ("%'u row is below the minimum effect. --limit N lists it.",
                      "%'u rows are below the minimum effect. --limit N lists them.", n_rows)
          : ngettext ("%'u row is within noise. --limit N lists it.",
                      "%'u rows are within noise. --limit N lists them.", n_rows),
      n_rows);
}

static void
add_opening (const Writer *self)
{
  const BdOutcome *outcome = self->diff->outcome;
  const guint32 *n_runs = outcome->comparison->judge.facts.n_runs;
  g_autofree char *check = bd_outcome_dup_check (outcome);
  g_autofree char *headline = bd_outcome_dup_headline (outcome);
  g_autofree char *total = bd_comparison_dup_total (outcome->comparison);
  g_autofree char *limits = bd_outcome_dup_limits (outcome);
  g_autofree char *before = g_strdup_printf (
      ngettext ("A, before: %s (%u run)", "A, before: %s (%u runs)", n_runs[BD_BEFORE]),
      self->diff->names[BD_BEFORE], n_runs[BD_BEFORE]);
  g_autofree char *after = g_strdup_printf (
      ngettext ("B, after: %s (%u run)", "B, after: %s (%u runs)", n_runs[BD_AFTER]),
      self->diff->names[BD_AFTER], n_runs[BD_AFTER]);

  if (check != NULL)
    {
      bd_report_add_headline (self->report, check, outcome->n_failures > 0 ? "more" : "less");
      if (outcome->n_failures == 0 || outcome->n_failures < outcome->changes->len)
        bd_report_add_line (self->report, "%s", headline);
    }
  else
    bd_report_add_headline (self->report, headline, "");

  bd_report_add_line (self->report, "%s", total);
  if (limits[0] != '\0')
    bd_report_add_line (self->report, "%s", limits);
  bd_report_add_gap (self->report);
  bd_report_add_line (self->report, "%s · %s%s%s", before, after,
                      outcome->comparison->judge.order.is_in_turns ? " · " : "",
                      outcome->comparison->judge.order.is_in_turns ? _ ("recorded in turns") : "");
}

static gboolean
add_for_people (const Writer *self, GError **error)
{
  const BdOutcome *outcome = self->diff->outcome;
  gboolean has_graphs = self->report->format == BD_REPORT_HTML;
  g_autofree char *method = bd_comparison_dup_method (outcome->comparison);

  add_opening (self);
  if (has_graphs && !bd_diff_add_main_graph (self->diff, self->report, error))
    return FALSE;
  for (const BdDiagnostic *const *warning = self->diff->warnings; *warning != NULL; warning++)
    bd_report_add_warning (self->report, *warning);

  for (List list = 0; list < N_LISTS; list++)
    add_list (self, list, FALSE);

  self->rows->filter = (BdChangeFilter){ .hides_small = TRUE,
                                         .hides_brief = self->diff->limit != G_MAXUINT32,
                                         .limit = self->diff->limit };
  if (outcome->paths != NULL)
    add_paths (self, outcome->paths);

  add_noise (self);
  if (has_graphs && !bd_diff_add_further_graphs (self->diff, self->report, error))
    return FALSE;

  bd_report_add_gap (self->report);
  bd_report_add_line (self->report, "%s", method);
  return TRUE;
}

/* CSV has the rows of all lists in one table, where their "kind" tells them apart. */
static void
add_csv (const Writer *self)
{
  const BdOutcome *outcome = self->diff->outcome;
  BdUnit unit = bd_comparison_get_unit (outcome->comparison);
  BdChangeRows *rows = self->rows;
  g_autofree char *check = bd_outcome_dup_check (outcome);

  rows->filter.limit = self->diff->limit;
  if (check != NULL)
    bd_change_rows_add (
        rows, (BdChangeRow){ { NAN, NAN, NAN },
                             unit,
                             "check",
                             check,
                             .function = BD_NONE,
                             .verdict_id = outcome->n_failures > 0 ? "failed" : "passed" });
  bd_change_rows_add_functions (rows);
  if (outcome->groups != NULL)
    bd_change_rows_add_groups (rows, outcome->groups);
  if (outcome->paths != NULL)
    bd_change_rows_add_kinds (rows, outcome->paths);
  bd_change_rows_add_objectives (rows);
  bd_change_rows_add_gcs (rows);
  bd_change_rows_add (
      rows, (BdChangeRow){ outcome->comparison->total, unit, "total", "", .function = BD_NONE });

  if (!bd_allocator_failed (&rows->allocator))
    bd_report_add_table (self->report,
                         &(BdReportTable){ NULL, &bd_change_source, rows, rows->rows.len });
}

gboolean
bd_diff_write (const BdDiffReport *self, BdOutput *output, BdReportFormat format, GError **error)
{
  g_autofree char *style = format == BD_REPORT_HTML ? bd_diff_dup_style (self) : NULL;
  g_autofree char *title =
      g_strdup_printf (_ ("%s → %s"), self->names[BD_BEFORE], self->names[BD_AFTER]);
  g_auto (BdReport) report = { output, format, title, style };
  g_autoptr (BdChangeRows) rows = bd_change_rows_new (self->outcome->comparison);
  const Writer writer = { self, &report, rows };
  BdJsonWriter *json = bd_report_begin (&report);

  if (json != NULL)
    bd_diff_add_json (self, json);
  else if (format == BD_REPORT_CSV)
    add_csv (&writer);
  else if (!add_for_people (&writer, error))
    return FALSE;

  return bd_allocator_check (&rows->allocator, error) &&
         bd_report_finish (&report, NULL, self->warnings, error);
}
