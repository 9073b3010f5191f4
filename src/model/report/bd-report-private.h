#pragma once

#include "report/bd-report.h"

/* What the writers of a report share: a walk over the rows of a table, depth first. It asks for the
 * children of only the rows that it enters, and its stack is on the heap. It ends early once the
 * output or the report's allocator has failed.
 */

/* The siblings at one depth. */
typedef struct
{
  BdItem next;
  guint32 n_left;
  guint32 position; /* of the one that was visited last */
} BdRowLevel;

typedef struct
{
  BdReport *report;
  const BdReportTable *table;

  BdOutlineRow row;
  guint32 parent; /* the position of the row's parent among the rows visited; or BD_NONE */
  guint32 n_rows; /* visited so far */

  guint32 outline_row;
  BD_COLUMN (BdRowLevel) levels;
} BdRowWalk;

gboolean bd_row_walk_next (BdRowWalk *self);
void bd_row_walk_clear (BdRowWalk *self);

/* bd-report-data.c */
void bd_report_write_json_table (BdReport *self, const BdReportTable *table);
void bd_report_write_csv_table (BdReport *self, const BdReportTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdRowWalk, bd_row_walk_clear)
