#pragma once

#include "analysis/compare/bd-critical-path-comparison.h"
#include "analysis/compare/bd-group-changes.h"
#include "analysis/query/bd-search.h"
#include "report/table/bd-table-source.h"

/* The description of all of Compare's tables. Whatever was compared, a row is a cost before, a cost
 * after and a verdict, so one table can also hold rows of several kinds.
 */

typedef struct
{
  BdChange change;
  BdUnit unit;
  const char *kind;               /* "function", "library", "path" and the like, for programs */
  const char *name;               /* NULL for that of the function */
  const char *id;                 /* the name for programs, where that differs */
  BdFunctionIndex function;       /* in the catalog, or BD_NONE */
  const BdFunctionChange *source; /* for a row with totals */
  const char *verdict;            /* static; NULL for the usual word */
  const char *verdict_id;         /* likewise, for programs */

  /* Only for a step of a critical path, or a blocker. */
  const char *thread;
  const char *subject; /* the title of the step's kind, or the blocker's function */
  gboolean is_step;

  guint32 key; /* the owner's */
} BdChangeRow;

/* Which rows a list keeps. A zeroed filter keeps all. */
typedef struct
{
  gboolean hides_noise;
  gboolean keeps_only_noise;
  gboolean hides_small;   /* changes below the threshold, and kinds that took no time */
  gboolean hides_brief;   /* steps and blockers below 0.5% of the longer path */
  const BdSearch *search; /* for functions; it is borrowed while rows are added */
  guint32 limit;          /* on each list but the steps. Noise gives way to the other rows */
} BdChangeFilter;

/* The data of bd_change_source. It may be put together in a worker. */
typedef struct
{
  BdComparison *comparison;
  BdChangeFilter filter;
  BD_COLUMN (BdChangeRow) rows;
  double largest; /* the change that fills a bar; 0 for no bars */

  /* For each unit, and for the totals: the largest cost, which sets the precision of a column. */
  double largest_costs[BD_UNIT_OTHER + 1];
  double largest_total;
  gboolean has_fractions;

  gboolean has_margins;     /* that are worth a column, which those of one run a side are not */
  gboolean has_corrections; /* the column "adjusted" differs from "change" */

  /* The window's colour for a change, as in BdCell. It may be NULL. */
  guint32 (*get_color) (const BdChange *change, gpointer data);
  gpointer color_data;

  BdAllocator allocator; /* if it has failed, rows are missing */
  GStringChunk *strings;
  gboolean has_threads;
} BdChangeRows;

extern const BdTableSource bd_change_source;

BdChangeRows *bd_change_rows_new (const BdComparison *comparison);
BdChangeRows *bd_change_rows_ref (BdChangeRows *self);
void bd_change_rows_unref (BdChangeRows *self);

/* Copies the name, the thread and the subject. Of the filter, only the choice of verdicts applies.
 */
void bd_change_rows_add (BdChangeRows *self, BdChangeRow row);

/* Empties the list for other rows. The filter stays. */
void bd_change_rows_reset (BdChangeRows *self);

/* Puts the largest change first. */
void bd_change_rows_sort (BdChangeRows *self);

/* Each adds the rows of one result that pass the filter. */
void bd_change_rows_add_functions (BdChangeRows *self);
void bd_change_rows_add_groups (BdChangeRows *self, const BdGroupChanges *groups);
void bd_change_rows_add_objectives (BdChangeRows *self);
void bd_change_rows_add_gcs (BdChangeRows *self);
void bd_change_rows_add_kinds (BdChangeRows *self, const BdCriticalPathComparison *paths);
void bd_change_rows_add_steps (BdChangeRows *self, const BdCriticalPathComparison *paths);
void bd_change_rows_add_blockers (BdChangeRows *self, const BdCriticalPathComparison *paths);

/* The verdict as people read it. It may be empty. */
const char *bd_change_row_get_verdict (const BdChangeRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdChangeRows, bd_change_rows_unref)
