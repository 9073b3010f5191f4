#pragma once

#include "analysis/calls/bd-breakdown.h"

/* The flat list of functions with their self and total costs, as `top` prints it. */

typedef struct
{
  BdFunctionIndex function;
  BdCategoryIndex category; /* of its heaviest path */
  BdCost cost;
} BdFunctionRow;

typedef enum
{
  BD_SORT_BY_SELF,
  BD_SORT_BY_TOTAL,
} BdCostOrder;

/* Each function of a breakdown that has a cost. Recursion counts once towards a total. */
typedef struct
{
  BdFunctionRow *rows; /* heaviest first, whatever the sign; ties by name */
  guint32 n_rows;
  guint32 *function_rows; /* for each of the profile's functions: its row, or BD_NONE */
} BdFunctionTable;

/* Fails only when memory runs out. */
BdFunctionTable *
bd_function_table_new (const BdBreakdown *breakdown, BdCostOrder order, GError **error);
void bd_function_table_free (BdFunctionTable *self);

/* Zero for a function that has no row. */
BdCost bd_function_table_get_cost (const BdFunctionTable *self, BdFunctionIndex function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdFunctionTable, bd_function_table_free)
