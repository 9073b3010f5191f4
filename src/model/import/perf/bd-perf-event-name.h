#pragma once

#include "io/bd-slice.h"

typedef enum
{
  BD_PERF_EVENT_OTHER,
  BD_PERF_EVENT_CLOCK, /* its period is CPU time in nanoseconds */
  BD_PERF_EVENT_CYCLES,
  BD_PERF_EVENT_TRACEPOINT,
} BdPerfEventKind;

/* Sees through modifiers, terms and PMUs: `cycles:u`, `cpu-clock/freq=99/`, `cpu_core/cycles/`. */
BdPerfEventKind bd_perf_event_name_classify (BdSlice name);

/* Tells whether two CPU events count the same thing, in other modes or on other kinds of core. */
gboolean bd_perf_event_name_is_variant (BdSlice name, BdSlice other);
