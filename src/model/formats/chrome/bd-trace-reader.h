#pragma once

#include "formats/chrome/bd-trace-async.h"
#include "formats/chrome/bd-trace-counters.h"
#include "formats/chrome/bd-trace-labels.h"
#include "formats/chrome/bd-trace-profiles.h"
#include "formats/chrome/bd-trace-stack-samples.h"

/* Turns trace events into rows. An event that is whole in itself goes straight to its track; those
 * that need a partner or a table wait for bd_trace_reader_finish().
 */
struct BdTraceReader
{
  /* The parser's state lies next to this on the stack, and is written from another core. */
  _Alignas(64) BdBuilder *builder;
  BdAllocator *allocator;

  BdTraceThreads threads;
  BdTraceLabels labels;
  BdAsyncEdges async_edges;
  BdTraceCounters counters;
  BdTraceProfiles profiles;
  BdStackSamples stack_samples;

  gint64 probe_version; /* 0 unless Backdraft's probe wrote the trace */

  BdSampleFaults sample_faults;
  BdEdgeFaults edge_faults;
  guint64 n_unknown_phase;
  guint64 n_without_time;
  guint64 n_without_duration;
};

void bd_trace_reader_init (BdTraceReader *self, BdBuilder *builder);
void bd_trace_reader_clear (BdTraceReader *self);

/* For an element of `traceEvents`. */
void bd_trace_reader_add_event (BdTraceReader *self, const BdTraceEvent *fields);

/* For an element of `samples`. */
void bd_trace_reader_add_sample (BdTraceReader *self, const BdTraceEvent *event);

/* Tells whether there is no point in adding more events. */
static inline gboolean
bd_trace_reader_failed (const BdTraceReader *self)
{
  return self->profiles.error != NULL || bd_allocator_failed (self->allocator);
}

/* Returns why, or NULL. */
GError *bd_trace_reader_dup_error (const BdTraceReader *self);

/* Pairs and resolves what has waited, and warns of what was left out. */
void bd_trace_reader_finish (BdTraceReader *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdTraceReader, bd_trace_reader_clear)
