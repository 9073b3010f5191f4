#pragma once

#include "profile/bd-builder.h"

/* What sets a trace of the probe (docs/probe.md) apart from other trace events. */

/* Call this once all events are in @builder. @version is the one that the file declares. It warns
 * of dropped events, and registers the probe's causal links.
 */
void bd_probe_trace_finish (BdBuilder *builder, gint64 version);
