#pragma once

#include "analysis/compare/bd-critical-path-comparison.h"
#include "analysis/compare/bd-gc-changes.h"
#include "analysis/compare/bd-group-changes.h"
#include "io/bd-output.h"
#include "paint/flame/bd-diff-painter.h"

/* In the order of BdDiffColors. */
#define BD_DIFF_COLOR_IDS "red-green|red-blue"

/* All that `diff` found, borrowed, for its writers. */
typedef struct
{
  const BdComparison *comparison;
  const char *const *files[BD_N_SIDES];
  const BdGroupChanges *groups;          /* may be NULL */
  const BdCriticalPathComparison *paths; /* may be NULL */
  BdGcChanges collections;
  const BdDiagnostic *const *warnings; /* the profiles' too */
  guint32 limit;                       /* on the rows of each list */
  BdDiffColors colors;
} BdDiffReport;

void bd_diff_write_text (const BdDiffReport *report, BdOutput *output);
void bd_diff_write_markdown (const BdDiffReport *report, BdOutput *output);
void bd_diff_write_json (const BdDiffReport *report, BdOutput *output);
void bd_diff_write_csv (const BdDiffReport *report, BdOutput *output);

/* Fails only when memory runs out. */
gboolean bd_diff_write_html (const BdDiffReport *report, BdOutput *output, GError **error);
