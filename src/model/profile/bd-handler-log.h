#pragma once

#include "profile/bd-side-tables.h"

/* The side table of the scripts that a browser names in its events, whether or not a sample hit
 * them. They are stacks, so that a source map gives them their real names.
 */

typedef struct
{
  BdRange range; /* empty where only one moment of the call is known */
  BdTrackIndex track;
  BdStackIndex stack;
} BdHandler;

typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdHandler) rows; /* by track, then by start */
} BdHandlerLog;

extern const BdSideTablesType bd_handler_log_type;

typedef void (*BdHandlerFinder) (const BdProfile *profile, BdHandlerLog *log);

static inline void
bd_builder_set_handler_finder (BdBuilder *builder, BdHandlerFinder finder)
{
  bd_builder_set_finder (builder, &bd_handler_log_type, G_CALLBACK (finder));
}

/* Returns the innermost script that ran at the end of @range, or else the last one that ran in it.
 * Returns BD_NONE if there is none, or when memory runs out.
 */
BdFunctionIndex bd_handler_log_find (const BdProfile *profile, BdTrackIndex track, BdRange range);
