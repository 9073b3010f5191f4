#pragma once

#include "analysis/compare/bd-comparison.h"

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
