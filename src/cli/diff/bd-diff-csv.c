#include <math.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "cli/diff/bd-diff-report.h"
#include "profile/bd-format.h"
#include "report/wording/bd-comparison-text.h"

#define HEADING                                                                                    \
  "kind,name,file,library,unit,verdict,before,after,change,margin,p,total_before,total_after,"     \
  "total_change\r\n"

/* A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe leads.
 */
static void
add_text (BdOutput *output, const char *text)
{
  g_autofree char *printable = bd_format_printable (text);
  char first = printable[strspn (printable, " ")];

  bd_output_print (output, first != '\0' && strchr ("=+-@", first) != NULL ? ",\"'" : ",\"");
  for (const char *pos = printable; *pos != '\0'; pos++)
    bd_output_repeat (output, *pos, *pos == '"' ? 2 : 1);
  bd_output_put (output, '"');
}

static void
add_number (BdOutput *output, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  bd_output_put (output, ',');
  if (isfinite (value))
    bd_output_print (output, g_ascii_formatd (digits, sizeof digits, "%.15g", value));
}

typedef struct
{
  const char *kind;
  const char *name;
  const char *unit;
  const BdChange *change;
  const BdChange *total; /* this and the rest are only for functions */
  const char *file;
  const char *library;
} Row;

static void
add_row (BdOutput *output, Row row)
{
  const BdChange *total = row.total != NULL ? row.total : &(const BdChange){ NAN, NAN };

  bd_output_print (output, row.kind);
  add_text (output, row.name);
  add_text (output, row.file != NULL ? row.file : "");
  add_text (output, row.library != NULL ? row.library : "");
  add_text (output, row.unit);
  bd_output_printf (output, ",%s", bd_verdict_get_id (row.change->verdict));
  add_number (output, row.change->before);
  add_number (output, row.change->after);
  add_number (output, bd_change_get_difference (row.change));
  add_number (output, bd_change_get_margin (row.change));
  add_number (output, row.change->p);
  add_number (output, total->before);
  add_number (output, total->after);
  add_number (output, bd_change_get_difference (total));
  bd_output_print (output, "\r\n");
}

void
bd_diff_write_csv (const BdDiffReport *report, BdOutput *output)
{
  const BdComparison *comparison = report->comparison;
  const BdProfile *catalog = comparison->catalog;
  const BdGroupChanges *groups = report->groups;
  const char *unit = bd_profile_get_string (catalog, catalog->metrics[0].unit_name);

  bd_output_print (output, HEADING);
  for (guint32 i = 0; i < MIN (comparison->n_functions, report->limit); i++)
    {
      const BdFunctionChange *row = &comparison->functions[i];

      add_row (output,
               (Row){ "function", bd_profile_get_function_name (catalog, row->function), unit,
                      &row->self, &row->total,
                      bd_profile_get_string (catalog, catalog->functions[row->function].file),
                      bd_profile_get_function_library (catalog, row->function) });
    }

  for (guint32 i = 0; groups != NULL && i < MIN (groups->n_rows, report->limit); i++)
    add_row (output, (Row){ bd_grouping_get_id (groups->grouping), groups->rows[i].name, unit,
                            &groups->rows[i].change });
  for (BdSegmentKind kind = 0; report->paths != NULL && kind < BD_N_SEGMENT_KINDS; kind++)
    add_row (output, (Row){ "path", bd_segment_kind_get_id (kind), "ns",
                            &report->paths->by_kind_ns[kind] });
  if (report->collections.has_collections)
    {
      add_row (output, (Row){ "collections", "count", "count", &report->collections.count });
      add_row (output, (Row){ "collections", "pause", "ns", &report->collections.pause_ns });
    }

  add_row (output, (Row){ "total", "", unit, &comparison->total });
}
