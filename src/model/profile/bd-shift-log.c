#include "profile/bd-shift-log.h"

static const BdSchemaField fields[] = {
  { "time", offsetof (BdShift, time_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 1 },
  { "thread", offsetof (BdShift, track), BD_SCHEMA_TRACK, .sort_key = 2 },
  { "score", offsetof (BdShift, score), BD_SCHEMA_DOUBLE },
  { "hadRecentInput", offsetof (BdShift, had_recent_input), BD_SCHEMA_BOOLEAN },
  { "elements", offsetof (BdShift, n_elements), BD_SCHEMA_UINT },
  { "distance", offsetof (BdShift, distance_px), BD_SCHEMA_DOUBLE },
};

static const BdSchema schema = {
  BD_SCHEMA_OF_STRUCTS ("layoutShifts", BdShift, fields),
  .offset = offsetof (BdShiftLog, rows),
  .cut = BD_CUT_KEEPS_WHOLE,
};

static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
  if (finder != NULL)
    ((BdShiftFinder) finder) (profile, set);
}

static void
finish (gpointer set, guint32 n_tracks)
{
  bd_side_tables_sort (set, &schema);
}

const BdSideTablesType bd_shift_log_type = {
  sizeof (BdShiftLog), &schema, 1, find, finish,
};
