#pragma once

#include "formats/common/bd-runtime-log.h"
#include "formats/jfr/bd-jfr-chunk.h"

/* Turns the classes, stacks and threads that a chunk's events refer to into those of the profile.
 */

typedef struct
{
  BdJfrChunk *chunk;
  BdRuntimeLog *log;
  BdProcessIndex process; /* whose threads the chunk holds */

  /* private */
  BdIdMap tracks; /* by process and the system's thread id */
  BD_COLUMN (BdFrame) frames;
} BdJfrConstants;

void bd_jfr_constants_clear (BdJfrConstants *self);

/* Returns the class of @event's object as Java source spells it, or 0. */
BdStringId bd_jfr_constants_get_class (BdJfrConstants *self, const BdJfrObject *event);

/* Returns the stack of @event, or BD_NONE. If it is truncated, the log counts that. */
BdStackIndex bd_jfr_constants_get_stack (BdJfrConstants *self, const BdJfrObject *event);

/* Returns the track of the thread in the field @name, or BD_NONE if that is null. */
BdTrackIndex
bd_jfr_constants_find_track (BdJfrConstants *self, const BdJfrObject *event, BdJfrName name);

/* Returns the track of the thread that @event happened on, or else a lane. */
BdTrackIndex bd_jfr_constants_get_track (BdJfrConstants *self, const BdJfrObject *event);

/* Returns the system's id of that thread, or 0, and adds no track. */
guint32 bd_jfr_constants_get_tid (BdJfrConstants *self, const BdJfrObject *event);

/* Gives the thread `main` a track if the chunk knows of it, even if it has no events. */
void bd_jfr_constants_add_main_thread (BdJfrConstants *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdJfrConstants, bd_jfr_constants_clear)
