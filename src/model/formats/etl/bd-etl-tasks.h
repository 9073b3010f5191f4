#pragma once

#include "formats/etl/bd-etl-lives.h"

/* The processes and threads of a trace, and the tracks that they become. A sample gives only a
 * thread's id, so its process follows from the events that list, start and end threads.
 *
 * Set the builder of a zeroed struct, read the events, seal, and then look threads up.
 */

/* The index of a process's life. */
typedef guint32 BdEtlProcess;

typedef struct
{
  BdBuilder *builder;
  BdEtlLives processes;
  BdEtlLives threads;

  /* private */
  BdIdMap noted_pids;      /* by tid */
  BdIdMap n_namesakes;     /* how many processes, or threads of one process, have had each id */
  BdProcessIndex *built;   /* for each process; 0 until it has a track */
  guint32 *main_threads;   /* for each process: the index of a thread's life, plus one */
  BdTrackBuilder **tracks; /* for each thread's life */
} BdEtlTasks;

typedef struct
{
  BdTrackBuilder *track;
  BdEtlProcess process; /* BD_NONE if it is unknown */
  gint64 until_ns;      /* when the next thread with its id starts */
} BdEtlThread;

/* Reads one of the kernel's events. Returns FALSE if it tells of no process or thread. */
gboolean bd_etl_tasks_read (BdEtlTasks *self, const BdEtlEvent *event);

/* Call this for each thread that will be looked up. @pid, which may be BD_ETL_NO_ID, is what some
 * other event says its process is. That counts where no event of the thread's own does.
 */
void bd_etl_tasks_note_thread (BdEtlTasks *self, guint32 tid, guint32 pid);

void bd_etl_tasks_seal (BdEtlTasks *self);

/* Finds the thread that had @tid at @time_ns, and makes its track if it has none. Call it only
 * while the allocator has not failed.
 */
BdEtlThread bd_etl_tasks_ensure_thread (BdEtlTasks *self, guint32 tid, gint64 time_ns);

void bd_etl_tasks_clear (BdEtlTasks *self);
