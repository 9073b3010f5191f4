#pragma once

#include "profile/bd-causal-builder.h"

/* Translates a trace into the causal graph: Chromium's by the events that it is known to write, and
 * any other by its flow events.
 */
void bd_trace_find_causes (const BdProfile *profile, BdCausalBuilder *builder);
