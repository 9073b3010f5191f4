#include "profile/bd-handler-log.h"

#include "base/bd-bisect.h"

/* How many calls that have ended are passed over in the search for the one around them. */
#define MAX_LOOK_BACK 16

static const BdSchemaField fields[] = {
  { "thread", offsetof (BdHandler, track), BD_SCHEMA_TRACK, .sort_key = 1 },
  { "start", offsetof (BdHandler, range.start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 2 },
  { "end", offsetof (BdHandler, range.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  { "stack", offsetof (BdHandler, stack), BD_SCHEMA_STACK },
};

static const BdSchema schema = {
  BD_SCHEMA_OF_STRUCTS ("handlers", BdHandler, fields),
  .offset = offsetof (BdHandlerLog, rows),
  .cut = BD_CUT_KEEPS_TOUCHING,
};

static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
  if (finder != NULL)
    ((BdHandlerFinder) finder) (profile, set);
}

static void
finish (gpointer set, guint32 n_tracks)
{
  bd_side_tables_sort (set, &schema);
}

const BdSideTablesType bd_handler_log_type = {
  sizeof (BdHandlerLog), &schema, 1, find, finish,
};

static BdFunctionIndex
find_script (const BdProfile *profile, BdStackIndex stack)
{
  for (; stack != BD_NONE; stack = profile->stack_parents[stack])
    if (profile->functions[bd_profile_get_stack_function (profile, stack)].flags & BD_FUNCTION_JS)
      return bd_profile_get_stack_function (profile, stack);

  return BD_NONE;
}

BdFunctionIndex
bd_handler_log_find (const BdProfile *profile, BdTrackIndex track, BdRange range)
{
  const BdHandlerLog *log = bd_profile_get_side_tables (profile, &bd_handler_log_type, NULL);
  const BdHandler *found = NULL;
  guint32 end;

  if (log == NULL)
    return BD_NONE;

  const BdHandler *rows = log->rows.items;

  BD_BISECT (end, 0, log->rows.len,
             rows[probe].track < track ||
                 (rows[probe].track == track && rows[probe].range.start_ns <= range.end_ns));

  for (guint32 i = end; i-- > end - MIN (end, MAX_LOOK_BACK) && rows[i].track == track;)
    {
      if (rows[i].range.end_ns >= range.end_ns)
        return find_script (profile, rows[i].stack);
      if (found == NULL && rows[i].range.end_ns > range.start_ns)
        found = &rows[i];
    }

  return found != NULL ? find_script (profile, found->stack) : BD_NONE;
}
