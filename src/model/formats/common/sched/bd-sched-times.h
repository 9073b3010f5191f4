#pragma once

#include "profile/bd-builder.h"

/* The metrics that say where one thread's time went: `off-cpu` with its three parts, and `wall`.
 * Time off the processor goes to the program's part of the stack in which the thread left.
 *
 * `wall` covers the thread's whole life. Off the processor its stacks end in a frame that names the
 * part. On the processor each moment goes to the next sample, because a sampler counts only while
 * its thread runs. Say that a thread runs from 0 to 3 ms, sleeps until 10 and runs until 12, and is
 * sampled at 2 and at 11. The first sample then gets 0 to 2, and the second gets 2 to 3 and 10 to
 * 11. No sample follows the last millisecond, which goes to a frame that says so.
 */

typedef enum
{
  BD_OFF_CPU_SLEEPING,
  BD_OFF_CPU_BLOCKED,
  BD_OFF_CPU_RUNNABLE,
} BdOffCpuPart;

#define BD_N_OFF_CPU_PARTS (BD_OFF_CPU_RUNNABLE + 1)

/* Set the first two members and zero the rest. Add the thread's time in order. */
typedef struct
{
  BdBuilder *builder;
  BdTrackIndex track;

  /* private */
  BdRows *off_cpu;
  BdRows *parts[BD_N_OFF_CPU_PARTS];
  BdRows *wall;
  guint32 first_unsampled; /* no row of @wall before it waits for a sample */
} BdSchedTimes;

/* @sample is the stack that was sampled at the end of @range, or BD_NONE. */
void bd_sched_times_add_running (BdSchedTimes *self, BdRange range, BdStackIndex sample);

/* The thread spent @range in @part until @ready_ns, and was runnable from then on. @stack may be
 * BD_NONE.
 */
void bd_sched_times_add_absence (BdSchedTimes *self,
                                 BdRange range,
                                 BdOffCpuPart part,
                                 gint64 ready_ns,
                                 BdStackIndex stack);

void bd_sched_times_finish (BdSchedTimes *self);
