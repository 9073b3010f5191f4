#pragma once

#include "analysis/memory/bd-pause-blame.h"

/* The words for a garbage collection. They are static, translated, plain text. */

/* "Major" or "Minor". */
const char *bd_wording_gc_kind (BdGcKind kind);

/* A sentence on why the collector ran. */
const char *bd_wording_gc_cause (BdGcCause cause);

/* "Aborted", "Unfinished", "Non-incremental" or the empty string. */
const char *bd_wording_gc_remark (const BdGc *gc);

/* The reason that says most: the one for which the cycle began, if the file has two. */
const char *bd_wording_gc_reason (const BdGc *gc);

/* "14.2 MB → 10.4 MB", or the empty string. Free it with g_free(). */
char *bd_wording_gc_heap (const BdGc *gc);

/* What the window and the command line say about pauses, as plain text. Free each with g_free(). */

/* How many collections there were, their pause with its share, and the worst one. */
char *bd_describe_gcs (const BdGcSummary *summary, const BdGcList *gcs, const BdProfile *profile);

/* How much of the pause has a cause, why the rest has none, and which bytes are in no window. */
char *bd_describe_pause_blame (const BdPauseBlame *blame);

/* What @sampled_bytes stand for. @factor is from bd_allocations_get_sampling_factor(). */
char *bd_describe_estimate (double sampled_bytes, double factor);
