#pragma once

#include "analysis/memory/bd-window-ranking.h"
#include "report/table/bd-table-source.h"

/* The description of the table of GCs. Its data borrows all that it points to. */
typedef struct
{
  const BdProfile *profile;
  const BdGcList *gcs;
  const guint32 *listed;  /* for each item, its row of @gcs */
  BdWindowRanker *ranker; /* finds what triggered each; may be NULL */
  guint32 n_top;          /* how many functions of each ranking JSON has */
} BdGcRows;

extern const BdTableSource bd_gc_source;
