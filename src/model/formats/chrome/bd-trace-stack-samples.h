#pragma once

#include "formats/chrome/bd-trace-threads.h"
#include "formats/v8/bd-v8-tree.h"

/* The samples that the trace format itself defines, as opposed to V8's profiles within a trace. */

/* The samples of one thread for one event, such as "cycles". */
typedef struct
{
  guint32 thread;
  BdStringId event_name;
  BdSampleRun run; /* whose stacks are numbers of frame ids until the commit */
} BdStackSampleGroup;

/* The format's own samples, which refer by `sf` to the table `stackFrames`. Hermes and perf
 * converters write them. A zeroed table is empty.
 */
typedef struct
{
  BdInterner frame_ids;
  BdV8Tree tree;
  BD_COLUMN (BdStackSampleGroup) groups;
  BdIdMap group_indexes;
} BdStackSamples;

/* Reads the value of `stackFrames`, before or after the samples. */
void bd_stack_samples_read_frames (BdStackSamples *self, BdJson *json, BdBuilder *builder);

/* Adds an element of `samples`, or a `P` event. */
void bd_stack_samples_add (BdStackSamples *self,
                           BdBuilder *builder,
                           const BdTraceThread *thread,
                           const BdTraceEvent *event);

void bd_stack_samples_commit (BdStackSamples *self,
                              BdBuilder *builder,
                              BdTraceThreads *threads,
                              BdSampleFaults *faults);
void bd_stack_samples_clear (BdStackSamples *self);
