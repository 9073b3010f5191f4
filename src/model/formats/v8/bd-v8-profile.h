#pragma once

#include "formats/common/bd-sample-run.h"
#include "formats/v8/bd-v8-tree.h"

/* The reader of V8's CPU profiles, for .cpuprofile files and for the chunks in a trace. */

/* Samples and their times come in separate arrays, and in a trace in many chunks. Each item notes
 * when its chunk was written, because chunks need not lie in that order in the file.
 */
typedef struct
{
  gint64 chunk_ns;
  gint64 node_id;
  guint32 line; /* being executed; 0 if unknown */
  guint32 column;
} BdV8Sample;

typedef struct
{
  gint64 chunk_ns;
  gint64 value_ns;
} BdV8SampleTime;

/* A sample that was taken for an event of the trace, which has its id as `sampleTraceId`. */
typedef struct
{
  guint64 trace_id;
  gint64 node_id;
} BdV8TracedSample;

/* A CPU profile as it is read: a whole .cpuprofile, or the chunks of one in a trace. */
typedef struct
{
  BdV8Tree tree;
  BD_COLUMN (BdV8Sample) samples;
  BD_COLUMN (BdV8SampleTime) times;
  BD_COLUMN (BdV8TracedSample) traced_samples;
  gint64 start_ns; /* these two are BD_TIME_NEVER if unknown */
  gint64 end_ns;

  /* private */
  gboolean times_are_deltas;
} BdV8Profile;

#define BD_V8_PROFILE_INIT ((BdV8Profile){ .start_ns = BD_TIME_NEVER, .end_ns = BD_TIME_NEVER })

void bd_v8_profile_clear (BdV8Profile *self);

/* Reads an object with all or part of a profile, at its top or under `data`, `cpuProfile`, `result`
 * or `profile`.
 */
void bd_v8_profile_read (BdV8Profile *self, BdJson *json, BdBuilder *builder, gint64 chunk_ns);

/* Resolves the tree, and gives the samples the lines of their nodes' `positionTicks`. */
void bd_v8_profile_resolve (BdV8Profile *self, BdBuilder *builder, BdSampleFaults *faults);

/* Returns the stack of a resolved sample, with the place being executed in its last frame. */
BdStackIndex bd_v8_profile_add_sample_stack (const BdV8Profile *self,
                                             BdBuilder *builder,
                                             const BdV8Sample *sample);

/* Resolves the profile, and moves the samples that have a time to @track. */
void bd_v8_profile_commit (BdV8Profile *self,
                           BdBuilder *builder,
                           BdTrackBuilder *track,
                           BdSampleSink *sink,
                           BdSampleFaults *faults);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdV8Profile, bd_v8_profile_clear)
