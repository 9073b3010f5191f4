#pragma once

#include "base/bd-slice.h"

/* The names of perf's events, such as `cycles:u` and `sched:sched_switch`. */

typedef enum
{
  BD_PERF_EVENT_OTHER,
  BD_PERF_EVENT_CLOCK, /* its period is CPU time in nanoseconds */
  BD_PERF_EVENT_CYCLES,
  BD_PERF_EVENT_OFF_CPU, /* of `perf record --off-cpu`: its period is a sleep in nanoseconds */
  BD_PERF_EVENT_TRACEPOINT,
} BdPerfEventKind;

/* Sees through modifiers, terms and PMUs: `cycles:u`, `cpu-clock/freq=99/`, `cpu_core/cycles/`. */
BdPerfEventKind bd_perf_event_name_classify (BdSlice name);

/* Returns `cycles` for each of those three kinds of name. */
BdSlice bd_perf_event_name_get_base (BdSlice name);

/* Tells whether two events of one base name can never count the same thing, because they are on
 * different kinds of core or in different modes, as `cycles:u` and `cycles:k` are.
 */
gboolean bd_perf_event_names_are_disjoint (BdSlice name, BdSlice other);
