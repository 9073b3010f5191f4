#include "config.h"

#include "cli/diff/bd-diff-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "cli/bd-loading.h"
#include "report/results/bd-change-rows.h"
#include "report/wording/bd-comparison-text.h"

#define MAX_NAMED_FILES 3

/* Steps and blockers below this share of the longer path are left to the JSON. */
#define MIN_PATH_SHARE 0.005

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
flush_named_table (BdReport *report,
                   BdChangeRows *rows,
                   const char *title,
                   const char *subject,
                   guint32 n_all)
{
  const BdShownColumn shown[] = { CHANGE_COLUMNS, { "verdict" }, { "name", subject }, { NULL } };

  flush_table (report, rows, title, shown, n_all);
}

static void
flush_path_table (BdReport *report,
                  BdChangeRows *rows,
                  const char *title,
                  const char *subject,
                  guint32 n_all)
{
  const BdShownColumn shown[] = { CHANGE_COLUMNS, { "verdict", "" }, { "subject", subject },
                                  { "thread" },   { "name" },        { NULL } };

  flush_table (report, rows, title, shown, n_all);
}

static void
add_unless_tiny (const BdDiffReport *self, BdChangeRows *rows, BdChangeRow row)
{
  const BdChange *total = &self->paths->total_ns;

  if (self->limit == G_MAXUINT32 || MAX (row.change.before, row.change.after) >=
                                        MIN_PATH_SHARE * MAX (total->before, total->after))
    bd_change_rows_add (rows, row);
}

static void
add_paths (const BdDiffReport *self, BdReport *report, BdChangeRows *rows)
{
  const BdCriticalPathComparison *paths = self->paths;
  g_autofree char *title = g_strdup_printf (_ ("Critical path to “%s”"), paths->objective);

  bd_change_rows_add (rows, (BdChangeRow){ paths->total_ns, BD_UNIT_NS, "path", _ ("Whole path"),
                                           .function = BD_NONE });
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (paths->by_kind_ns[kind].before != 0 || paths->by_kind_ns[kind].after != 0)
      bd_change_rows_add (rows, bd_change_row_for_kind (paths, kind));
  flush_named_table (report, rows, title, _ ("Kind"), 0);

  for (guint32 i = 0; i < paths->steps.len; i++)
    add_unless_tiny (self, rows, bd_change_row_for_step (&paths->steps.items[i]));
  flush_path_table (report, rows, _ ("Steps of the path"), _ ("Kind"), paths->steps.len);

  for (guint32 i = 0; i < MIN (paths->blockers.len, self->limit); i++)
    add_unless_tiny (self, rows, bd_change_row_for_blocker (&paths->blockers.items[i]));
  flush_path_table (report, rows, _ ("Blockers"), _ ("Function"), paths->blockers.len);
}

static void
add_groups (const BdDiffReport *self, BdReport *report, BdChangeRows *rows)
{
  const BdGroupChanges *groups = self->groups;

  for (guint32 i = 0; i < MIN (groups->n_rows, self->limit); i++)
    if (fabs (bd_change_get_difference (&groups->rows[i].change)) >=
        self->comparison->options.threshold)
      bd_change_rows_add (rows, bd_change_row_for_group (self->comparison, groups, i));

  flush_named_table (report, rows, _ ("Groups"), _ (bd_grouping_get_title (groups->grouping)),
                     groups->n_rows);
}

/* Where the limit cuts the list short, noise gives way to the rows that have a verdict. */
static void
add_functions (const BdDiffReport *self, BdReport *report, BdChangeRows *rows)
{
  const BdShownColumn shown[] = {
    CHANGE_COLUMNS,
    { "total_before" },
    { "total_after" },
    { "total_change" },
    { "total_percent" },
    { "full_verdict" },
    { "name", _ ("Function") },
    { "origin" },
    { NULL },
  };
  const BdComparison *comparison = self->comparison;
  guint32 room_for_noise = self->limit;

  for (guint32 i = 0; i < comparison->n_functions && room_for_noise > 0; i++)
    room_for_noise -= comparison->functions[i].self.verdict != BD_VERDICT_NOISE;

  for (guint32 i = 0; i < comparison->n_functions && rows->rows.len < self->limit; i++)
    {
      gboolean is_noise = comparison->functions[i].self.verdict == BD_VERDICT_NOISE;

      if (!bd_comparison_shows (comparison, &comparison->functions[i]) ||
          (is_noise && room_for_noise == 0))
        continue;

      room_for_noise -= is_noise ? 1 : 0;
      bd_change_rows_add (rows, bd_change_row_for_function (comparison, i));
    }

  flush_table (report, rows, _ ("Functions, by the change in self cost"), shown,
               comparison->n_functions);
}

static void
list_gcs (const BdDiffReport *self, BdChangeRows *rows)
{
  if (!self->gcs.has_collections)
    return;

  bd_change_rows_add (rows, bd_change_row_for_gc_count (&self->gcs));
  bd_change_rows_add (rows, bd_change_row_for_gc_pause (&self->gcs));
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
  add_sentences (self, report);
  if (report->format == BD_REPORT_HTML && !bd_diff_add_graphs (self, report, error))
    return FALSE;

  if (self->paths != NULL)
    add_paths (self, report, rows);
  if (self->groups != NULL)
    add_groups (self, report, rows);
  add_functions (self, report, rows);
  list_gcs (self, rows);
  flush_named_table (report, rows, _ ("Garbage collections"), _ ("Measure"), 0);

  return TRUE;
}

/* CSV has the rows of all lists in one table, where their "kind" tells them apart. */
static void
add_csv (const BdDiffReport *self, BdReport *report, BdChangeRows *rows)
{
  const BdComparison *comparison = self->comparison;

  for (guint32 i = 0; i < MIN (comparison->n_functions, self->limit); i++)
    bd_change_rows_add (rows, bd_change_row_for_function (comparison, i));
  for (guint32 i = 0; self->groups != NULL && i < MIN (self->groups->n_rows, self->limit); i++)
    bd_change_rows_add (rows, bd_change_row_for_group (comparison, self->groups, i));
  for (BdSegmentKind kind = 0; self->paths != NULL && kind < BD_N_SEGMENT_KINDS; kind++)
    bd_change_rows_add (rows, bd_change_row_for_kind (self->paths, kind));
  list_gcs (self, rows);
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

  if (json != NULL)
    bd_diff_add_json (self, json);
  else if (format == BD_REPORT_CSV)
    add_csv (self, &report, rows);
  else if (!add_for_people (self, &report, rows, error))
    return FALSE;

  return bd_allocator_check (&rows->allocator, error) &&
         bd_report_finish (&report, NULL, self->warnings, error);
}
