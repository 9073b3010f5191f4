#pragma once

#include "analysis/query/bd-call-path-table.h"

/* The last few transformed path tables of a profile. Every view asks for the same one, and the
 * next query mostly adds one transform to it or takes one back. Safe from any thread.
 */
typedef struct BdCallPathCache BdCallPathCache;

/* Borrowed from @profile. */
BdCallPathCache *bd_call_path_cache_get (const BdProfile *profile);

/* Held while a table is made, so that views which ask at once wait for one result. */
GMutex *bd_call_path_cache_get_making_lock (BdCallPathCache *self);

/* A table is known by its frame filter and the first @n_transforms of the query's transforms. */
BdCallPathTable *bd_call_path_cache_dup (BdCallPathCache *self,
                                         const BdQuery *query,
                                         guint n_transforms,
                                         BdFrameFilter frames);
void bd_call_path_cache_add (BdCallPathCache *self,
                             const BdQuery *query,
                             guint n_transforms,
                             BdFrameFilter frames,
                             const BdCallPathTable *paths);
