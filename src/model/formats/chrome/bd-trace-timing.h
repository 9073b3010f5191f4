#pragma once

#include "profile/bd-request-log.h"

/* The `timing` of a ResourceReceiveResponse event. What it lacks is BD_TIME_NEVER. */
typedef struct
{
  gint64 request_ns; /* when the network stack got the request */
  gint64 headers_ns; /* when the last of the response's headers had arrived */
  BdSlice json;
} BdTraceTiming;

/* @data is that member of the event's `args`. */
BdTraceTiming bd_trace_timing_read (BdSlice data);

/* Sets the phases up to the first byte, where it starts a download of no length. */
void bd_trace_timing_set_phases (const BdTraceTiming *self, BdRequest *request);
