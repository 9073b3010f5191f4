#pragma once

#include "base/bd-id-map.h"
#include "formats/etl/bd-etl-event.h"

/* Which process, or which thread, had an id at each time. Windows gives an id out again within
 * moments, so each holder of it is a life of its own.
 *
 * Say that a rundown shows thread 8 in process 100, that it ends at time 20, and that a thread 8
 * starts in process 200 at 25. The id then has two lives. The first lasts until 25, since a thread
 * runs on for a moment after its end is logged.
 *
 * Add the sightings in any order, seal, and then look lives up. A zeroed table is empty.
 */

typedef struct
{
  gint64 time_ns;
  guint32 id;
  BdEtlOpcode opcode; /* any but a start or an end only says that it existed */
  guint32 pid;        /* of a thread's process; BD_ETL_NO_ID if it is not given */
  BdStringId name;    /* 0 if it is not given */
  guint32 position;   /* private */
} BdEtlSighting;

typedef struct
{
  guint32 id;
  guint32 pid;
  BdStringId name;
  gint64 start_ns;
  gint64 seen_ns; /* when its process was first given; BD_TIME_NEVER if it never was */
  gint64 end_ns;  /* BD_TIME_NEVER if no end was logged */
} BdEtlLife;

typedef struct
{
  BD_COLUMN (BdEtlLife) lives; /* by id, and then by start */

  /* private */
  BD_COLUMN (BdEtlSighting) sightings;
  BdIdMap known_ids;
} BdEtlLives;

void bd_etl_lives_add (BdEtlLives *self, BdAllocator *allocator, BdEtlSighting sighting);

/* Makes sure that @id has a life at every time, though nothing may be known of it. */
void bd_etl_lives_mention (BdEtlLives *self, BdAllocator *allocator, guint32 id);

void bd_etl_lives_seal (BdEtlLives *self, BdAllocator *allocator);

/* Returns the index of a life. @id was added or mentioned, and sealing did not fail. */
guint32 bd_etl_lives_find (const BdEtlLives *self, guint32 id, gint64 time_ns);

void bd_etl_lives_clear (BdEtlLives *self);
