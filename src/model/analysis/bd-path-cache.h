#pragma once

#include "analysis/bd-path-table.h"

/* The last few transformed path tables of a profile. Every view asks for the same one, and the
 * next query mostly adds one transform to it or takes one back. Safe from any thread.
 */
typedef struct BdPathCache BdPathCache;

/* Borrowed from @profile. */
BdPathCache *bd_path_cache_get (const BdProfile *profile);

/* Held while a table is made, so that views which ask at once wait for one result. */
GMutex *bd_path_cache_get_making_lock (BdPathCache *self);

/* A table is known by its frame filter and the first @n_transforms of the query's transforms. */
BdPathTable *bd_path_cache_dup (BdPathCache *self,
                                const BdQuery *query,
                                guint n_transforms,
                                BdFrameFilter frames);
void bd_path_cache_add (BdPathCache *self,
                        const BdQuery *query,
                        guint n_transforms,
                        BdFrameFilter frames,
                        const BdPathTable *paths);
