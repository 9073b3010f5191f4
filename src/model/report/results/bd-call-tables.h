#pragma once

#include "analysis/calls/bd-function-summary.h"
#include "analysis/calls/bd-function-table.h"
#include "analysis/calls/bd-line-table.h"
#include "analysis/memory/bd-class-table.h"
#include "analysis/memory/bd-pause-blame.h"
#include "report/table/bd-table-source.h"

/* The descriptions of the tables whose rows are functions. Each source follows the type of its
 * data, which borrows all that it points to.
 */

/* An item is a row of @functions. */
typedef struct
{
  const BdBreakdown *breakdown;
  const BdFunctionTable *functions;
  const guint32 *calls;           /* for each function of the profile; may be NULL */
  const BdFunctionTable *samples; /* the same functions by their samples; may be NULL */
} BdFunctionRows;

extern const BdTableSource bd_function_source;

/* An item is a node. */
typedef struct
{
  BdCallTree *tree;
  const BdBreakdown *second; /* that the tree was made with, or NULL */
} BdTreeRows;

extern const BdTableSource bd_call_tree_source;

/* For a tree of bytes, with counts as its second cost. */
extern const BdTableSource bd_allocation_tree_source;

/* The callers or the callees of one function. In this and the next, @parent is the function's
 * position in its own table, which CSV repeats in each row.
 */
typedef struct
{
  const BdBreakdown *breakdown;
  const BdNeighborColumn *neighbors;
  guint32 parent;
} BdNeighborRows;

extern const BdTableSource bd_neighbor_source;

typedef struct
{
  const BdLineTable *lines;
  BdUnit unit;
  guint32 parent; /* may be BD_NONE */
} BdLineRows;

extern const BdTableSource bd_line_source;

/* A tree of classes and their functions. An item is a row of @classes. */
typedef struct
{
  const BdAllocationTree *allocations;
  const BdClassTable *classes;
} BdClassRows;

extern const BdTableSource bd_class_source;

/* Functions by the pause that their allocations caused. An item is a row of @causes. */
typedef struct
{
  const BdPauseBlame *blame;
  const BdFunctionTable *causes;
} BdCauseRows;

extern const BdTableSource bd_cause_source;

/* For JSON that is nested by hand: "name", "file", "line", "column" and "library". */
void
bd_report_add_function (BdJsonWriter *json, const BdProfile *profile, BdFunctionIndex function);

/* The names of a stack's functions, innermost first. */
void bd_report_add_stack (BdJsonWriter *json,
                          const char *key,
                          const BdProfile *profile,
                          BdStackIndex stack);

/* A pause that was shared out among functions. Programs get it to the nanosecond, in ms. */
double bd_pause_to_ms (double pause_ns);
