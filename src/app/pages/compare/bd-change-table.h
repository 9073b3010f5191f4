#pragma once

#include <adwaita.h>

#include "bd-table.h"
#include "paint/bd-diff-painter.h"

typedef struct
{
  BdChange change;
  BdUnit unit;
  const char *verdict;            /* NULL for the usual word */
  const BdFunctionChange *source; /* for a row with totals */
  BdFunctionIndex function;       /* in the catalog, or BD_NONE */
  const char *name;               /* NULL for that of the function */
  const char *detail;             /* may be NULL */
  guint32 key;                    /* the owner's */
} BdChangeRow;

/* The rows of a table, which may be put together in a worker. */
typedef struct
{
  BdComparison *comparison;
  GArray *rows;
  GStringChunk *strings; /* for those that the comparison does not hold */
  double largest;
} BdChangeRows;

BdChangeRows *bd_change_rows_new (const BdComparison *comparison);
void bd_change_rows_free (BdChangeRows *self);

/* Copies the strings. The result is valid until the next row is added. */
BdChangeRow *bd_change_rows_add (BdChangeRows *self,
                                 BdChange change,
                                 BdUnit unit,
                                 const char *name,
                                 const char *detail);

/* Puts the largest change first. */
void bd_change_rows_sort (BdChangeRows *self);

/* A change that nothing has tested. */
BdChange bd_change_untested (double before, double after);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdChangeRows, bd_change_rows_free)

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
