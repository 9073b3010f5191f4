#include "config.h"

#include "cli/diff/bd-diff-report.h"

#include <glib/gi18n.h>

#include "cli/bd-loading.h"
#include "report/results/bd-change-rows.h"
#include "report/wording/bd-comparison-text.h"

#define MAX_NAMED_FILES 3

/* clang-format off */
#define CHANGE_COLUMNS { "before" }, { "after" }, { "change" }, { "margin" }, { "percent" }
/* clang-format on */

static const char *
get_row_class (gpointer data, BdItem item)
{
  BdVerdict verdict = ((const BdChangeRows *) data)->rows.items[item].change.verdict;

  if (bd_verdict_is_regression (verdict))
    return "more";

  return verdict == BD_VERDICT_FASTER || verdict == BD_VERDICT_REMOVED ? "less" : NULL;
}

/* Writes @rows, which are some of @n_all, and empties them for the next table. */
static void
flush_table (BdReport *report,
             BdChangeRows *rows,
             const char *title,
             const BdShownColumn *shown,
             guint32 n_all)
{
  guint32 n_more = n_all - MIN (rows->rows.len, n_all);

  if (rows->rows.len == 0)
    return;

  bd_report_add_heading (report, title);
  bd_report_add_table (report, &(BdReportTable){ NULL, &bd_change_source, rows, rows->rows.len,
                                                 shown, .get_row_class = get_row_class });
  if (n_more > 0)
    bd_report_add_line (
        report, ngettext ("%'u more row is not shown.", "%'u more rows are not shown.", n_more),
        n_more);
  rows->rows.len = 0;
}

static void
add_paths (const BdCriticalPathComparison *paths, BdReport *report, BdChangeRows *rows)
{
  const BdShownColumn kinds[] = { CHANGE_COLUMNS, { "verdict" }, { "name", _ ("Kind") }, { NULL } };
  const BdShownColumn steps[] = { CHANGE_COLUMNS, { "verdict", "" }, { "subject", _ ("Kind") },
                                  { "thread" },   { "name" },        { NULL } };
  const BdShownColumn blockers[] = {
    CHANGE_COLUMNS, { "verdict", "" }, { "subject", _ ("Function") },
    { "thread" },   { "name" },        { NULL }
  };
  g_autofree char *title = g_strdup_printf (_ ("Critical path to “%s”"), paths->objective);

  bd_change_rows_add (rows, (BdChangeRow){ paths->total_ns, BD_UNIT_NS, "path", _ ("Whole path"),
                                           .function = BD_NONE });
  bd_change_rows_add_kinds (rows, paths);
  flush_table (report, rows, title, kinds, 0);
  bd_change_rows_add_steps (rows, paths);
  flush_table (report, rows, _ ("Steps of the path"), steps, paths->steps.len);
  bd_change_rows_add_blockers (rows, paths);
  flush_table (report, rows, _ ("Blockers"), blockers, paths->blockers.len);
}

static void
add_groups (const BdGroupChanges *groups, BdReport *report, BdChangeRows *rows)
{
  const char *subject = bd_grouping_get_title (groups->grouping);
  const BdShownColumn shown[] = { CHANGE_COLUMNS, { "verdict" }, { "name", subject }, { NULL } };

  bd_change_rows_add_groups (rows, groups);
  flush_table (report, rows, _ ("Groups"), shown, groups->n_rows);
}

static char *
describe_side (const BdDiffReport *report, BdSideIndex side)
{
  const char *const *files = report->files[side];
  guint32 n_runs = report->comparison->judge.n_runs[side];
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; files[i] != NULL && i <= MAX_NAMED_FILES; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            i < MAX_NAMED_FILES ? bd_loading_get_name (files[i]) : "…");

  g_autofree char *valid = g_utf8_make_valid (names->str, -1);

  if (side == BD_BEFORE)
    return g_strdup_printf (ngettext ("A, before: %s (%u run)", "A, before: %s (%u runs)", n_runs),
                            valid, n_runs);

  return g_strdup_printf (ngettext ("B, after: %s (%u run)", "B, after: %s (%u runs)", n_runs),
                          valid, n_runs);
}

static void
add_sentences (const BdDiffReport *self, BdReport *report)
{
  char *sentences[] = { describe_side (self, BD_BEFORE), describe_side (self, BD_AFTER),
                        bd_comparison_dup_headline (self->comparison),
                        bd_comparison_dup_method (self->comparison) };

  bd_report_add_title (report);
  for (gsize i = 0; i < G_N_ELEMENTS (sentences); i++)
    {
      bd_report_add_line (report, "%s", sentences[i]);
      g_free (sentences[i]);
    }

  for (const BdDiagnostic *const *warning = self->warnings; *warning != NULL; warning++)
    bd_report_add_warning (report, *warning);
}

static gboolean
add_for_people (const BdDiffReport *self, BdReport *report, BdChangeRows *rows, GError **error)
{
  const BdShownColumn functions[] = { CHANGE_COLUMNS,
                                      { "total_before" },
                                      { "total_after" },
                                      { "total_change" },
                                      { "total_percent" },
                                      { "full_verdict" },
                                      { "name", _ ("Function") },
                                      { "origin" },
                                      { NULL } };
  const BdShownColumn gcs[] = {
    CHANGE_COLUMNS, { "verdict" }, { "name", _ ("Measure") }, { NULL }
  };

  add_sentences (self, report);
  if (report->format == BD_REPORT_HTML && !bd_diff_add_graphs (self, report, error))
    return FALSE;

  rows->filter.hides_small = TRUE;
  rows->filter.hides_brief = self->limit != G_MAXUINT32;
  if (self->paths != NULL)
    add_paths (self->paths, report, rows);
  if (self->groups != NULL)
    add_groups (self->groups, report, rows);
  bd_change_rows_add_functions (rows);
  flush_table (report, rows, _ ("Functions, by the change in self cost"), functions,
               self->comparison->n_functions);
  bd_change_rows_add_gcs (rows);
  flush_table (report, rows, _ ("Garbage collections"), gcs, 0);

  return TRUE;
}

/* CSV has the rows of all lists in one table, where their "kind" tells them apart. */
static void
add_csv (const BdDiffReport *self, BdReport *report, BdChangeRows *rows)
{
  const BdComparison *comparison = self->comparison;

  bd_change_rows_add_functions (rows);
  if (self->groups != NULL)
    bd_change_rows_add_groups (rows, self->groups);
  if (self->paths != NULL)
    bd_change_rows_add_kinds (rows, self->paths);
  bd_change_rows_add_gcs (rows);
  bd_change_rows_add (rows, (BdChangeRow){ comparison->total, bd_comparison_get_unit (comparison),
                                           "total", "", .function = BD_NONE });

  if (!bd_allocator_failed (&rows->allocator))
    bd_report_add_table (report, &(BdReportTable){ NULL, &bd_change_source, rows, rows->rows.len });
}

gboolean
bd_diff_write (const BdDiffReport *self, BdOutput *output, BdReportFormat format, GError **error)
{
  g_autofree char *style = format == BD_REPORT_HTML ? bd_diff_dup_style (self) : NULL;
  g_auto (BdReport) report = { output, format, _ ("Profile comparison"), style };
  g_autoptr (BdChangeRows) rows = bd_change_rows_new (self->comparison);
  BdJsonWriter *json = bd_report_begin (&report);

  rows->filter.limit = self->limit;
  if (json != NULL)
    bd_diff_add_json (self, json);
  else if (format == BD_REPORT_CSV)
    add_csv (self, &report, rows);
  else if (!add_for_people (self, &report, rows, error))
    return FALSE;

  return bd_allocator_check (&rows->allocator, error) &&
         bd_report_finish (&report, NULL, self->warnings, error);
}
