#include "config.h"

#include "cli/diff/bd-diff-sheets.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "cli/bd-loading.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-comparison-text.h"

#define MAX_NAMED_FILES 3

/* Steps and blockers below this share of the longer path are left to the JSON. */
#define MIN_PATH_SHARE 0.005

static void
sheet_free (gpointer data)
{
  BdSheet *self = data;

  g_array_unref (self->columns);
  g_ptr_array_unref (self->cells);
  g_array_unref (self->verdicts);
  g_free (self->title);
  g_free (self->footnote);
  g_free (self);
}

static void
add_column (BdSheet *self, const char *title, BdAlignment alignment)
{
  g_array_append_vals (self->columns, &(BdTextColumn){ title, alignment }, 1);
}

/* Takes @title. Every sheet starts with the columns of a change. */
static BdSheet *
add_sheet (GPtrArray *sheets, char *title)
{
  BdSheet *self = g_new0 (BdSheet, 1);

  *self = (BdSheet){ title, g_array_new (FALSE, FALSE, sizeof (BdTextColumn)),
                     g_ptr_array_new_with_free_func (g_free),
                     g_array_new (FALSE, FALSE, sizeof (BdVerdict)) };
  add_column (self, N_ ("Before"), BD_ALIGN_RIGHT);
  add_column (self, N_ ("After"), BD_ALIGN_RIGHT);
  add_column (self, N_ ("Change"), BD_ALIGN_RIGHT);
  add_column (self, NULL, BD_ALIGN_RIGHT);
  add_column (self, NULL, BD_ALIGN_RIGHT);
  g_ptr_array_add (sheets, self);

  return self;
}

static void
add_text (BdSheet *self, const char *text)
{
  g_ptr_array_add (self->cells, g_strdup (text));
}

static void
start_row (BdSheet *self, const BdChange *change, BdUnit unit)
{
  g_array_append_vals (self->verdicts, &change->verdict, 1);
  g_ptr_array_add (self->cells, bd_format_value (change->before, unit));
  g_ptr_array_add (self->cells, bd_format_value (change->after, unit));
  g_ptr_array_add (self->cells, bd_change_format_difference (change, unit));
  g_ptr_array_add (self->cells, bd_change_format_margin (change, unit));
  g_ptr_array_add (self->cells, bd_change_format_percent (change));
}

static BdSheet *
add_named_sheet (GPtrArray *sheets, char *title, const char *subject)
{
  BdSheet *self = add_sheet (sheets, title);

  add_column (self, N_ ("Verdict"), BD_ALIGN_LEFT);
  add_column (self, subject, BD_ALIGN_LEFT);
  return self;
}

static void
add_named_row (BdSheet *self, const BdChange *change, BdUnit unit, const char *name)
{
  start_row (self, change, unit);
  add_text (self, bd_verdict_get_title (change->verdict, unit));
  add_text (self, name);
}

static void
count_hidden (BdSheet *self, guint32 n_rows)
{
  guint32 n_more = n_rows - self->verdicts->len;

  if (n_more > 0)
    self->footnote = g_strdup_printf (
        ngettext ("%'u more row is not shown.", "%'u more rows are not shown.", n_more), n_more);
}

static void
add_function_row (BdSheet *sheet, const BdComparison *comparison, const BdFunctionChange *row)
{
  BdUnit unit = bd_comparison_get_unit (comparison);

  start_row (sheet, &row->self, unit);
  g_ptr_array_add (sheet->cells, bd_format_value (row->total.before, unit));
  g_ptr_array_add (sheet->cells, bd_format_value (row->total.after, unit));
  g_ptr_array_add (sheet->cells, bd_change_format_difference (&row->total, unit));
  g_ptr_array_add (sheet->cells, bd_change_format_percent (&row->total));
  g_ptr_array_add (sheet->cells, bd_comparison_dup_verdict (comparison, row));
  add_text (sheet, bd_profile_get_function_name (comparison->catalog, row->function));
  g_ptr_array_add (sheet->cells, bd_wording_origin (comparison->catalog, row->function));
}

/* Where the limit cuts the list short, noise gives way to the rows that have a verdict. */
static void
add_functions (GPtrArray *sheets, const BdDiffReport *report)
{
  const BdComparison *comparison = report->comparison;
  const BdFunctionChange *end = comparison->functions + comparison->n_functions;
  BdSheet *sheet = add_sheet (sheets, g_strdup (_ ("Functions, by the change in self cost")));
  guint32 room_for_noise = report->limit;

  add_column (sheet, N_ ("Total before"), BD_ALIGN_RIGHT);
  add_column (sheet, N_ ("After"), BD_ALIGN_RIGHT);
  add_column (sheet, N_ ("Change"), BD_ALIGN_RIGHT);
  add_column (sheet, NULL, BD_ALIGN_RIGHT);
  add_column (sheet, N_ ("Verdict"), BD_ALIGN_LEFT);
  add_column (sheet, N_ ("Function"), BD_ALIGN_LEFT);
  add_column (sheet, N_ ("Origin"), BD_ALIGN_LEFT);

  for (const BdFunctionChange *row = comparison->functions; row < end && room_for_noise > 0; row++)
    room_for_noise -= row->self.verdict != BD_VERDICT_NOISE;

  for (const BdFunctionChange *row = comparison->functions;
       row < end && sheet->verdicts->len < report->limit; row++)
    if (bd_comparison_shows (comparison, row) &&
        (row->self.verdict != BD_VERDICT_NOISE || room_for_noise > 0))
      {
        room_for_noise -= row->self.verdict == BD_VERDICT_NOISE;
        add_function_row (sheet, comparison, row);
      }

  count_hidden (sheet, comparison->n_functions);
}

static void
add_groups (GPtrArray *sheets, const BdDiffReport *report)
{
  const BdGroupChanges *groups = report->groups;
  BdSheet *sheet =
      add_named_sheet (sheets, g_strdup (_ ("Groups")), bd_grouping_get_title (groups->grouping));

  for (const BdGroupChange *row = groups->rows;
       row < groups->rows + MIN (groups->n_rows, report->limit); row++)
    if (fabs (bd_change_get_difference (&row->change)) >= report->comparison->options.threshold)
      add_named_row (sheet, &row->change, bd_comparison_get_unit (report->comparison),
                     row->name[0] != '\0' ? row->name : _ ("(none)"));

  count_hidden (sheet, groups->n_rows);
}

static void
add_collections (GPtrArray *sheets, const BdGcChanges *collections)
{
  BdSheet *sheet = add_named_sheet (sheets, g_strdup (_ ("Garbage collections")), N_ ("Measure"));

  add_named_row (sheet, &collections->count, BD_UNIT_COUNT, _ ("Count"));
  add_named_row (sheet, &collections->pause_ns, BD_UNIT_NS, _ ("Pause"));
}

static BdSheet *
add_path_sheet (GPtrArray *sheets, const char *title, const char *subject)
{
  BdSheet *self = add_sheet (sheets, g_strdup (title));

  add_column (self, NULL, BD_ALIGN_LEFT);
  add_column (self, subject, BD_ALIGN_LEFT);
  add_column (self, N_ ("Thread"), BD_ALIGN_LEFT);
  add_column (self, N_ ("Name"), BD_ALIGN_LEFT);
  return self;
}

/* Returns FALSE, and adds nothing, for a row that is too small to show. */
static gboolean
start_path_row (BdSheet *sheet, const BdDiffReport *report, double before_ns, double after_ns)
{
  const BdChange *total = &report->paths->total_ns;
  BdChange change = { before_ns, after_ns, NAN };

  if (MAX (before_ns, after_ns) < MIN_PATH_SHARE * MAX (total->before, total->after) &&
      report->limit != G_MAXUINT32)
    return FALSE;

  if (before_ns == 0 || after_ns == 0)
    change.verdict = before_ns == 0 ? BD_VERDICT_ADDED : BD_VERDICT_REMOVED;
  start_row (sheet, &change, BD_UNIT_NS);
  add_text (sheet, before_ns == 0 ? _ ("new") : after_ns == 0 ? _ ("gone") : "");
  return TRUE;
}

static void
add_paths (GPtrArray *sheets, const BdDiffReport *report)
{
  const BdCriticalPathComparison *paths = report->paths;
  BdSheet *kinds = add_named_sheet (
      sheets, g_strdup_printf (_ ("Critical path to “%s”"), paths->objective), N_ ("Kind"));
  BdSheet *steps = add_path_sheet (sheets, _ ("Steps of the path"), N_ ("Kind"));
  BdSheet *blockers = add_path_sheet (sheets, _ ("Blockers"), N_ ("Function"));

  add_named_row (kinds, &paths->total_ns, BD_UNIT_NS, _ ("Whole path"));
  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (paths->by_kind_ns[kind].before != 0 || paths->by_kind_ns[kind].after != 0)
      add_named_row (kinds, &paths->by_kind_ns[kind], BD_UNIT_NS, bd_segment_kind_get_title (kind));

  for (guint32 i = 0; i < paths->steps.len; i++)
    {
      const BdCriticalPathStep *step = &paths->steps.items[i];

      if (!start_path_row (steps, report, (double) step->durations_ns[BD_BEFORE],
                           (double) step->durations_ns[BD_AFTER]))
        continue;
      add_text (steps, bd_segment_kind_get_title (step->kind));
      add_text (steps, step->thread);
      add_text (steps, step->name);
    }

  for (guint32 i = 0; i < MIN (paths->blockers.len, report->limit); i++)
    {
      const BdBlockerChange *row = &paths->blockers.items[i];

      if (!start_path_row (blockers, report, row->blocked_ns[BD_BEFORE], row->blocked_ns[BD_AFTER]))
        continue;
      add_text (blockers, row->function);
      add_text (blockers, row->thread);
      add_text (blockers, row->name);
    }

  count_hidden (steps, paths->steps.len);
  count_hidden (blockers, paths->blockers.len);
}

GPtrArray *
bd_diff_list_sheets (const BdDiffReport *report)
{
  GPtrArray *sheets = g_ptr_array_new_with_free_func (sheet_free);

  if (report->paths != NULL)
    add_paths (sheets, report);
  if (report->groups != NULL)
    add_groups (sheets, report);
  add_functions (sheets, report);
  if (report->collections.has_collections)
    add_collections (sheets, &report->collections);

  for (guint i = sheets->len; i-- > 0;)
    if (((const BdSheet *) sheets->pdata[i])->cells->len == 0)
      g_ptr_array_remove_index (sheets, i);

  return sheets;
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

GStrv
bd_diff_list_sentences (const BdDiffReport *report)
{
  char *sentences[] = { describe_side (report, BD_BEFORE), describe_side (report, BD_AFTER),
                        bd_comparison_dup_headline (report->comparison),
                        bd_comparison_dup_method (report->comparison), NULL };

  return g_memdup2 (sentences, sizeof sentences);
}
