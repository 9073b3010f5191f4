#pragma once

#include "base/bd-hash-index.h"

/* Maps a pair of 64-bit numbers, such as (process, node id), to an index. A zeroed map is empty. */
typedef struct
{
  guint64 scope;
  guint64 id;
  guint32 value;
} BdIdEntry;

typedef struct
{
  BD_COLUMN (BdIdEntry) entries; /* in order of first insertion */
  BdHashIndex index;
} BdIdMap;

/* Returns BD_NONE for a key that was never set. */
guint32 bd_id_map_get (const BdIdMap *self, guint64 scope, guint64 id);
void
bd_id_map_set (BdIdMap *self, BdAllocator *allocator, guint64 scope, guint64 id, guint32 value);
void bd_id_map_clear (BdIdMap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdIdMap, bd_id_map_clear)
