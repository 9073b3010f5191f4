#pragma once

#include "profile/bd-builder.h"
#include "profile/bd-causal-builder.h"

/* The names of markers of BD_MARKER_TYPE_THREAD_STATE. The payload of a runnable one has the
 * `waker`, the id of the thread that woke or started it, where there is one. It is `doubtful` if an
 * interrupt on that thread would have looked the same.
 */
#define BD_SCHED_RUNNING "Running"
#define BD_SCHED_RUNNABLE "Runnable"
#define BD_SCHED_SLEEPING "Sleeping"
#define BD_SCHED_IO "Waiting for I/O"

/* From the switches and wake-ups among the markers of a perf recording, adds each thread's states,
 * the off-CPU metric and the causal hook. It does nothing where there are no switches.
 */
void bd_sched_add_states (BdBuilder *builder);

/* Translates thread states into the causal graph. */
extern const BdCausalHook bd_sched_causal_hook;
