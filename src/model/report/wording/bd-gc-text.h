#pragma once

#include "profile/bd-gc-log.h"

/* The words for a garbage collection. They are static, translated, plain text. */

/* "Major" or "Minor". */
const char *bd_wording_gc_kind (BdGcKind kind);

/* A sentence on why the collector ran. */
const char *bd_wording_gc_cause (BdGcCause cause);

/* "Aborted", "Unfinished", "Non-incremental" or the empty string. */
const char *bd_wording_gc_remark (const BdGc *collection);

/* The reason that says most: the one for which the cycle began, if the file has two. */
const char *bd_wording_gc_reason (const BdGc *collection);

/* "14.2 MB → 10.4 MB", or the empty string. Free it with g_free(). */
char *bd_wording_gc_heap (const BdGc *collection);
