#pragma once

#include "profile/bd-collection-log.h"

/* The words for a garbage collection. They are static, translated, plain text. */

/* "Major" or "Minor". */
const char *bd_label_collection_kind (BdCollectionKind kind);

/* A sentence on why the collector ran. */
const char *bd_label_collection_cause (BdCollectionCause cause);

/* "Aborted", "Unfinished", "Non-incremental" or the empty string. */
const char *bd_label_collection_remark (const BdCollection *collection);

/* The reason that says most: the one for which the cycle began, if the file has two. */
const char *bd_label_collection_reason (const BdCollection *collection);

/* "14.2 MB → 10.4 MB", or the empty string. Free it with g_free(). */
char *bd_label_collection_heap (const BdCollection *collection);
