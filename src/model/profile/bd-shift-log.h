#pragma once

#include "profile/bd-side-tables.h"

/* The side table of layout shifts: the frames in which visible elements of a page moved. */

typedef struct
{
  gint64 time_ns;
  BdTrackIndex track;
  double score; /* what it adds to the whole page's; an iframe's is scaled by its size */
  gboolean had_recent_input; /* users expect such a shift, so the metric CLS leaves it out */
  guint32 n_elements;        /* that the browser names; it names only the largest few */
  double distance_px;        /* the longest way that one moved */
} BdShift;

typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdShift) rows; /* by time */
} BdShiftLog;

extern const BdSideTablesType bd_shift_log_type;

typedef void (*BdShiftFinder) (const BdProfile *profile, BdShiftLog *log);

static inline void
bd_builder_set_shift_finder (BdBuilder *builder, BdShiftFinder finder)
{
  bd_builder_set_finder (builder, &bd_shift_log_type, G_CALLBACK (finder));
}
