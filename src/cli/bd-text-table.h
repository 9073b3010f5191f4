#pragma once

#include "io/bd-output.h"
#include "profile/bd-tables.h"

/* Aligned columns for a terminal. Cells are added row by row, and may hold any text.
 *
 * Rows are measured and written some thousands at a time, so memory stays small however long the
 * table is. A column can grow wider from one such batch to the next.
 */
typedef struct BdTextTable BdTextTable;

typedef enum
{
  BD_ALIGN_LEFT,
  BD_ALIGN_RIGHT,
} BdAlignment;

typedef struct
{
  const char *title; /* marked with N_(), or NULL. With no titles there is no heading */
  BdAlignment alignment;
} BdTextColumn;

/* Borrows @output and @columns. */
BdTextTable *bd_text_table_new (BdOutput *output, const BdTextColumn *columns, guint n_columns);
void bd_text_table_free (BdTextTable *self);

/* Starts each line with this many spaces. */
void bd_text_table_set_indent (BdTextTable *self, guint indent);

/* Each of these fills the next cell. */
void bd_text_table_add (BdTextTable *self, const char *text);
void bd_text_table_take (BdTextTable *self, char *text);

/* Fills two cells: @value, and its share of @total. */
void bd_text_table_add_cost (BdTextTable *self, double value, double total, BdUnit unit);

/* Writes the rows that are left. The last must be complete. */
void bd_text_table_finish (BdTextTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdTextTable, bd_text_table_free)
