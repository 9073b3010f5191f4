#pragma once

#include "analysis/events/bd-marker-list.h"

/* The markers of a list grouped by name, with their number and their durations. */

/* The markers and spans of one name. Measures have groups of their own. */
typedef struct
{
  BdStringId name;
  BdCategoryIndex category; /* of the first */
  guint32 count;

  /* The rest are of those that have a duration, and are 0 if none has. Each counts in full, even
   * where it overlaps another or reaches out of the query's range.
   */
  guint32 n_timed;
  double total_ns;
  gint64 median_ns; /* of an even number, the mean of the middle two */
  gint64 p99_ns;    /* the shortest duration that 99% do not exceed */
  gint64 max_ns;
  BdMarkerRef longest; /* or the first, if none has a duration */
} BdMarkerGroup;

/* By total and then by count, the largest first. */
typedef struct
{
  BD_COLUMN (BdMarkerGroup) groups;
} BdMarkerSummary;

BdMarkerSummary *bd_marker_summary_new (const BdMarkerList *list, GError **error);
void bd_marker_summary_free (BdMarkerSummary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMarkerSummary, bd_marker_summary_free)
