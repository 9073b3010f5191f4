#pragma once

#include "formats/common/sched/bd-sched.h"

/* The log of the scheduler, as events in order of time that each belong to the thread they affect.
 */

typedef enum
{
  BD_SCHED_EVENT_IN,
  BD_SCHED_EVENT_OUT, /* in a state that is not known */
  BD_SCHED_EVENT_PREEMPTED,
  BD_SCHED_EVENT_SLEEP,
  BD_SCHED_EVENT_IO,
  BD_SCHED_EVENT_WAKE,
  BD_SCHED_EVENT_START,
  BD_SCHED_EVENT_EXIT,
} BdSchedEventKind;

/* Something that happened to a thread, whichever thread recorded it. */
typedef struct
{
  gint64 time_ns;
  BdSchedEventKind kind;
  BdTrackIndex track;
  BdTrackIndex waker;   /* BD_NONE for an interrupt, and where it does not apply */
  BdStackIndex stack;   /* in which it left the processor, or BD_NONE */
  gboolean is_record;   /* of perf itself, and not a tracepoint */
  gboolean is_doubtful; /* nothing tells whether the waker was only interrupted */
} BdSchedEvent;

typedef struct
{
  BD_COLUMN (BdSchedEvent) rows; /* by time */
  gboolean has_switch_records;   /* else arrivals are known only from other threads' departures */
  gboolean has_exits;
} BdSchedEvents;

/* Moves the records of @log into @self, which stays empty if no thread is switched. */
void bd_sched_events_collect (BdSchedEvents *self, BdSchedLog *log);
