#pragma once

#include "analysis/calls/bd-breakdown.h"

/* The costs of the lines of a function or of a source file. */

typedef struct
{
  guint32 line;             /* from 1; 0 for the frames that name none */
  BdFunctionIndex function; /* of the first frame on it */
  BdCost cost;
} BdLineRow;

typedef enum
{
  BD_LINES_OF_FUNCTION,
  BD_LINES_OF_FILE, /* of all functions in the function's file */
} BdLineScope;

/* What each line of source costs. A line's total counts a stack once, however often the line
 * recurs in it. An inlined function has its own lines; the line that it was inlined at gets the
 * total. Where a query gives a frame's cost to its caller, the calling line has it as self cost.
 */
typedef struct
{
  BD_COLUMN (BdLineRow) rows; /* that have a cost, by line */
  double share_base;          /* of the whole query, as in BdBreakdown */
  gboolean is_signed;         /* the metric is */
} BdLineTable;

/* Fails when cancelled, or as bd_call_path_table_new() does. */
BdLineTable *bd_line_table_new (const BdProfile *profile,
                                const BdQuery *query,
                                BdFunctionIndex function,
                                BdLineScope scope,
                                GCancellable *cancellable,
                                GError **error);
void bd_line_table_free (BdLineTable *self);

/* Returns NULL for a line that costs nothing. */
const BdLineRow *bd_line_table_find (const BdLineTable *self, guint32 line);

/* The line with the largest total, and of those the largest self cost, whatever their signs;
 * 0 if none is known.
 */
guint32 bd_line_table_find_hottest (const BdLineTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLineTable, bd_line_table_free)
