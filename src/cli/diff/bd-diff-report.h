#pragma once

#include "analysis/compare/bd-outcome.h"
#include "paint/flame/bd-diff-painter.h"
#include "report/bd-report.h"

/* What `diff` reports of a comparison, and the functions that write it in each format. */

/* In the order of BdDiffColors. */
#define BD_DIFF_COLOR_IDS "red-green|red-blue"

/* All that `diff` found, borrowed, for its writers. */
typedef struct
{
  const BdOutcome *outcome;
  const char *names[BD_N_SIDES];
  const BdDiagnostic *const *warnings; /* the profiles' too */
  guint32 limit;                       /* on the rows of each list */
  gboolean lists_noise;                /* in text, which cannot fold it away */
  BdDiffColors colors;
} BdDiffReport;

/* Fails only when memory runs out. */
gboolean
bd_diff_write (const BdDiffReport *self, BdOutput *output, BdReportFormat format, GError **error);

/* bd-diff-json.c: all members but the warnings. */
void bd_diff_add_json (const BdDiffReport *report, BdJsonWriter *json);

/* bd-diff-html.c: the main flame graph of a page, its folded ones, and the CSS for them and for
 * verdicts.
 */
gboolean bd_diff_add_main_graph (const BdDiffReport *report, BdReport *page, GError **error);
gboolean bd_diff_add_further_graphs (const BdDiffReport *report, BdReport *page, GError **error);
char *bd_diff_dup_style (const BdDiffReport *report);
