#pragma once

#include <adwaita.h>

#include "paint/flame/bd-diff-painter.h"
#include "report/results/bd-change-rows.h"
#include "widgets/table/bd-table.h"

/* Before, after and the signed change, in the order of the rows until the user sorts them.
 *
 * Signals: selected (const BdChangeRow *row), where NULL is none, and activated (row)
 */
#define BD_TYPE_CHANGE_TABLE (bd_change_table_get_type ())
G_DECLARE_FINAL_TYPE (BdChangeTable, bd_change_table, BD, CHANGE_TABLE, AdwBin)

typedef enum
{
  BD_SHOW_VERDICT = 1 << 0,
  BD_SHOW_MARGIN = 1 << 1, /* if there was a test */
  BD_SHOW_PERCENT = 1 << 2,
  BD_SHOW_TOTALS = 1 << 3,
} BdChangeColumns;

/* @label names the table for screen readers. */
BdChangeTable *bd_change_table_new (const char *label, const char *empty_text);

/* Takes @rows. @subject is the title over their names. */
void bd_change_table_take_rows (BdChangeTable *self,
                                BdChangeRows *rows,
                                const char *subject,
                                BdChangeColumns columns);
void bd_change_table_set_colors (BdChangeTable *self, BdDiffColors colors);

/* Selects the row of @function, or nothing. */
void bd_change_table_select_function (BdChangeTable *self, BdFunctionIndex function);

/* One line of plain text about a row of this table; NULL for NULL. */
char *bd_change_table_describe (BdChangeTable *self, const BdChangeRow *row);
