#pragma once

#include "analysis/memory/bd-pause-blame.h"

/* What the window and the command line say about pauses, as plain text. Free each with g_free(). */

/* How many collections there were, their pause with its share, and the worst one. */
char *
bd_describe_gcs (const BdGcSummary *summary, const BdGcList *collections, const BdProfile *profile);

/* How much of the pause has a cause, why the rest has none, and which bytes are in no window. */
char *bd_describe_pause_blame (const BdPauseBlame *blame);
