#pragma once

#include "cli/bd-text-table.h"
#include "cli/diff/bd-diff-report.h"

/* A report for people, as tables of plain text. The terminal, Markdown and HTML all show these. */
typedef struct
{
  char *title;
  GArray *columns;  /* of BdTextColumn, whose titles are yet to be translated */
  GPtrArray *cells; /* row by row */
  GArray *verdicts; /* a BdVerdict for each row */
  char *footnote;   /* may be NULL */
} BdSheet;

/* Returns BdSheet items. */
GPtrArray *bd_diff_list_sheets (const BdDiffReport *report);

/* Returns the sentences that open a report: the two sides, the overall change and the method. */
GStrv bd_diff_list_sentences (const BdDiffReport *report);

static inline const BdTextColumn *
bd_sheet_get_column (const BdSheet *self, guint cell)
{
  return &g_array_index (self->columns, BdTextColumn, cell % self->columns->len);
}
