#pragma once

#include "report/results/bd-change-rows.h"
#include "widgets/table/bd-table.h"

/* A table of before, after and the signed change, for a page of a comparison. It keeps the order of
 * the rows until the user sorts them.
 */

typedef enum
{
  BD_SHOW_VERDICT = 1 << 0,
  BD_SHOW_PERCENT = 1 << 1,
  BD_SHOW_TOTALS = 1 << 2,
} BdChangeColumns;

/* @label names the table for screen readers. */
BdTable *bd_change_table_new (const char *label, const char *empty_text);

/* @subject is the title over the names of the rows. */
void bd_change_table_set_rows (BdTable *table,
                               BdChangeRows *rows,
                               const char *subject,
                               BdChangeColumns columns);

/* Returns NULL for BD_NONE. */
const BdChangeRow *bd_change_table_get_row (BdTable *table, BdItem item);

/* Selects the row of @function, or nothing. */
void bd_change_table_select_function (BdTable *table, BdFunctionIndex function);

/* One line of plain text about a row of this table; NULL for BD_NONE. */
char *bd_change_table_describe (BdTable *table, BdItem item);
