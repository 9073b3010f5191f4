#pragma once

#include "profile/bd-builder.h"

/* Turns a stream of allocations and frees into rows, in constant time for each.
 *
 * Events name only a kind of block, which is a size and a stack, so a free is taken to end the
 * newest block of its kind. Blocks of a kind that are allocated in the same tick of the clock and
 * freed in the same tick share one row. Memory thus grows with ticks and kinds, not with events.
 */
typedef struct BdLiveBlocks BdLiveBlocks;

/* The rows go to @track. */
BdLiveBlocks *bd_live_blocks_new (BdBuilder *builder, BdTrackBuilder *track);
void bd_live_blocks_free (BdLiveBlocks *self);

/* Kinds are numbered from 0. Keep @size_bytes within BD_LIVE_BLOCKS_MAX_BYTES. */
#define BD_LIVE_BLOCKS_MAX_BYTES ((guint64) 1 << 53)
void bd_live_blocks_add_kind (BdLiveBlocks *self, BdStackIndex stack, guint64 size_bytes);

/* These return FALSE, and do nothing, for a kind that was not added. */
gboolean bd_live_blocks_allocate (BdLiveBlocks *self, guint64 kind_index);
gboolean bd_live_blocks_release (BdLiveBlocks *self, guint64 kind_index);

/* The clock starts at 0, and ignores a time that would turn it back. */
void bd_live_blocks_set_time (BdLiveBlocks *self, gint64 time_ns);
gint64 bd_live_blocks_get_time (const BdLiveBlocks *self);

/* Adds what is held at the end and at the peak, and the temporary blocks: those whose allocation
 * and free have no other event between them. Warns of frees that had no allocation.
 */
void bd_live_blocks_finish (BdLiveBlocks *self);
