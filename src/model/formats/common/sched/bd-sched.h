#pragma once

#include "base/bd-id-map.h"
#include "formats/common/bd-arguments.h"
#include "profile/bd-causal-builder.h"

/* The states of threads, worked out from what Linux's scheduler records.
 *
 * An importer logs each record as it reads it, in any order. Once all are in, they are replayed in
 * order of time into markers that say when each thread ran, waited for a processor or slept.
 */

typedef enum
{
  BD_SCHED_RECORD_NONE,
  BD_SCHED_RECORD_SAMPLE, /* of what the thread was running */

  /* The records of perf itself */
  BD_SCHED_RECORD_SWITCH_IN,
  BD_SCHED_RECORD_SWITCH_OUT,
  BD_SCHED_RECORD_PREEMPTED,
  BD_SCHED_RECORD_EXIT,
  BD_SCHED_RECORD_FORK, /* on the parent, with the child's `tid` */

  /* The kernel's tracepoints, with the kernel's fields */
  BD_SCHED_RECORD_SWITCH,
  BD_SCHED_RECORD_WAKING,
  BD_SCHED_RECORD_WAKEUP,
  BD_SCHED_RECORD_WAKEUP_NEW,
} BdSchedRecordKind;

/* Why a thread left the processor. */
typedef enum
{
  BD_DEPARTURE_UNKNOWN,
  BD_DEPARTURE_PREEMPTED,
  BD_DEPARTURE_SLEEP,
  BD_DEPARTURE_IO,
  BD_DEPARTURE_EXIT,
} BdDeparture;

/* What the processor was doing when it woke a thread. */
typedef enum
{
  BD_WAKE_CONTEXT_UNKNOWN,
  BD_WAKE_CONTEXT_THREAD,
  BD_WAKE_CONTEXT_SOFTIRQ,   /* for the thread, as in a loopback send, or after an interrupt */
  BD_WAKE_CONTEXT_INTERRUPT, /* so the thread that it was running is a bystander */
} BdWakeContext;

typedef struct
{
  gint64 time_ns;
  BdTrackIndex track; /* on which it was taken */
  guint32 other_tid;  /* of the thread that it wakes, starts or switches to */
  BdStackIndex stack;
  guint8 kind;      /* a BdSchedRecordKind */
  guint8 departure; /* a BdDeparture */
  guint8 context;   /* a BdWakeContext */
} BdSchedRecord;

/* Set @builder and zero the rest. */
typedef struct
{
  BdBuilder *builder;
  BD_COLUMN (BdSchedRecord) records;
  gboolean is_seen[BD_SCHED_RECORD_WAKEUP_NEW + 1];
  BdIdMap contexts; /* by stack */
} BdSchedLog;

/* The names of markers of BD_MARKER_TYPE_THREAD_STATE. The payload of a runnable one has the
 * `waker`, the id of the thread that woke or started it. It is `doubtful` if an interrupt on that
 * thread would have looked the same. For a wake-up in an `interrupt` or a `softirq`, that key has
 * the id instead.
 */
#define BD_SCHED_RUNNING "Running"
#define BD_SCHED_RUNNABLE "Runnable"
#define BD_SCHED_SLEEPING "Sleeping"
#define BD_SCHED_IO "Waiting for I/O"

/* perf records no wake-up for a thread's exit. A sleep that ends later than this after one is not
 * put down to it, unless its stack says that it waits for an exit.
 */
#define BD_SCHED_MAX_EXIT_DELAY_NS (10 * 1000 * 1000)

/* Tells what a tracepoint such as `sched:sched_switch` is to the scheduler. */
BdSchedRecordKind bd_sched_classify_tracepoint (BdSlice name);

/* @track is the thread that the record was taken on. @arguments may be NULL. */
void bd_sched_log_add (BdSchedLog *self,
                       BdSchedRecordKind kind,
                       BdTrackIndex track,
                       gint64 time_ns,
                       BdStackIndex stack,
                       const BdArguments *arguments);

/* The same for a format that gives a record's fields as numbers. */
void bd_sched_log_append (BdSchedLog *self, const BdSchedRecord *record);

/* Tells the context of a wake-up from the tracepoint's `common_flags`. */
BdWakeContext bd_sched_classify_flags (guint64 flags);

static inline gboolean
bd_sched_log_has_switches (const BdSchedLog *self)
{
  return self->is_seen[BD_SCHED_RECORD_SWITCH_IN] || self->is_seen[BD_SCHED_RECORD_SWITCH];
}

void bd_sched_log_clear (BdSchedLog *self);

/* Turns @log, which has switches, into each thread's states, its off-CPU and wall time, and the
 * causal graph.
 */
void bd_sched_add_states (BdSchedLog *log);

/* Translates thread states into the causal graph. */
void bd_sched_find_causes (const BdProfile *profile, BdCausalBuilder *builder);
