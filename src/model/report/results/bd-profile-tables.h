#pragma once

#include "analysis/query/bd-query.h"
#include "report/table/bd-table-source.h"

/* The descriptions of the tables that say what a profile holds. */

/* The totals are of the query's threads and range. It borrows both. */
typedef struct
{
  const BdProfile *profile;
  const BdQuery *query;
  double share_base; /* in the query's metric */
} BdProfileRows;

BdProfileRows bd_profile_rows (const BdProfile *profile, const BdQuery *query);

/* An item is a metric. */
extern const BdTableSource bd_metric_source;

/* An item is a track, and its "total" is in the query's metric. */
extern const BdTableSource bd_thread_source;

/* Its data is a BdLibraryList. */
extern const BdTableSource bd_library_source;
