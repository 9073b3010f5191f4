#pragma once

#include "profile/bd-causal-builder.h"

/* Translates a trace into the causal graph: Chromium's by the events that it is known to write, and
 * any other by its flow events.
 */
extern const BdCausalHook bd_trace_causal_hook;
