#pragma once

#include "formats/chrome/bd-text-pairs.h"
#include "formats/chrome/writers/bd-trace-writer.h"
#include "formats/v8/bd-v8-profile.h"

/* The reader turns trace events into rows. An event that is whole in itself goes straight to its
 * track. Those that need a partner or a table wait for bd_trace_reader_finish(), because events
 * need not come in order. Each kind of event has a source file of its own.
 */

/* A `B` or `E` event. */
typedef struct
{
  gint64 time_ns;
  gint64 cpu_time_ns; /* the thread's own clock; -1 if unknown */
  BdStringId name;
  BdFrameIndex frame; /* BD_NONE for an end */
  BdPayloadId payload;
} BdTraceEdge;

typedef BD_COLUMN (BdTraceEdge) BdTraceEdges;

/* The begin or the end of an asynchronous operation. */
typedef struct
{
  gint64 time_ns;
  guint64 id; /* a hash of the id, its scope and its category */
  BdTrackIndex track;
  BdStringId name;
  BdCategoryIndex category;
  BdPayloadId payload;
  guint8 is_begin;
  guint8 has_local_id : 1;
  guint8 has_track : 1; /* then @id is the track's, and an end closes its innermost operation */
  guint8 is_measure;
  guint8 is_paired;
  guint32 outer; /* the begin with the same key that was open before this one */
} BdAsyncEdge;

/* A (pid, tid) that the trace mentions. Many are only named, and get no track. */
typedef struct
{
  guint32 index;
  BdProcessIndex process;
  BdStringId pid;
  BdStringId tid;
  BdStringId name;
  BdTrackBuilder *track; /* see bd_trace_reader_ensure_track() */
  BdTraceEdges edges;
  BdSampleSink samples;
  BD_COLUMN (BdEventStack) traced_stacks; /* with a `sampleTraceId` in place of the time */
} BdTraceThread;

#define BD_TRACE_N_PAGE_COUNTERS 4

/* What an event's `name` and `cat` become. A trace has few distinct pairs of them. */
struct BdTraceLabel
{
  BdStringId name;
  BdStringId categories; /* the whole of `cat` */
  BdCategoryIndex category;
  BdRole role;
  BdFunctionFlags flags;
  gboolean is_user_timing;
  BdFrameIndex frame;           /* BD_NONE until a span needs it */
  const BdTraceWriter *watcher; /* NULL for nearly all */
  gboolean is_claimed;          /* the watcher has left out one of its events */
};

/* A CPU profile that V8 writes into a trace, in chunks. */
typedef struct
{
  BdV8Profile profile;
  guint32 thread;
  gboolean has_header;      /* its `Profile` event was seen */
  gint64 fallback_start_ns; /* for one that gives no `startTime` */
} BdTraceProfile;

/* The format's own samples of one thread for one event, such as "cycles". They refer by `sf` to the
 * table `stackFrames`. Hermes and perf converters write them.
 */
typedef struct
{
  guint32 thread;
  BdStringId event_name;
  BdSampleRun run; /* whose stacks are numbers of frame ids until the commit */
} BdStackSampleGroup;

typedef struct BdTraceScripts BdTraceScripts;

/* Set the first two members, and zero the rest. */
struct BdTraceReader
{
  /* The parser's state lies next to this on the stack, and is written from another core. */
  _Alignas(64) BdBuilder *builder;
  BdAllocator *allocator;
  GError *error; /* the first malformed content of an event */

  BD_COLUMN (BdTraceThread) threads;
  BdTextPairs thread_keys; /* by `pid` and `tid` as they are written */
  BdIdMap threads_by_ids;
  BdIdMap process_texts;
  BD_COLUMN (BdTraceLabel) labels;
  BdTextPairs label_keys;
  BD_COLUMN (BdAsyncEdge) async_edges;
  BD_COLUMN (BdCounterBuilder *) counters;
  BdIdMap counter_indexes;                                 /* by owner and name */
  BdStringId page_counter_names[BD_TRACE_N_PAGE_COUNTERS]; /* 0 until first used */
  BD_COLUMN (BdTraceProfile) profiles;
  BdIdMap latest_profiles; /* by pid and id */
  BD_COLUMN (BdStackSampleGroup) sample_groups;
  BdIdMap sample_group_indexes;
  BdInterner frame_ids;
  BdV8Tree stack_frames;
  BdTraceScripts *scripts; /* NULL until the trace tells of one */

  gint64 probe_version; /* 0 unless Backdraft's probe wrote the trace */

  BdSampleFaults sample_faults;
  guint64 n_without_begin;
  guint64 n_without_end;
  guint64 n_unknown_phase;
  guint64 n_without_time;
  guint64 n_without_duration;
};

void bd_trace_reader_clear (BdTraceReader *self);

/* Reads the list `traceEvents`, with one core parsing while another builds. Returns FALSE if the
 * input ends between two events, as writers that append as they go leave it.
 */
gboolean bd_trace_reader_read_events (BdTraceReader *self, BdJson *json);

/* A queue passes the events of another parser to the reader in the same way. Until it is finished,
 * the builder belongs to the other thread, and @input stops when @allocator fails. Finishing frees
 * the queue, and gives any failure of the reader to @input.
 */
typedef struct BdTraceQueue BdTraceQueue;

BdTraceQueue *bd_trace_queue_new (BdTraceReader *reader, BdInput *input, BdAllocator *allocator);
void bd_trace_queue_finish (BdTraceQueue *self);

/* Copies @event. Returns FALSE some time after the reader has failed. */
gboolean bd_trace_queue_push (BdTraceQueue *self, const BdTraceEvent *event);

/* Has the builder find its side tables in Chromium's events. */
void bd_trace_reader_set_finders (BdTraceReader *self);

/* These add an element of `traceEvents`, and one of `samples`. */
void bd_trace_reader_add_event (BdTraceReader *self, const BdTraceEvent *fields);
void bd_trace_reader_add_sample (BdTraceReader *self, const BdTraceEvent *event);

/* Pairs and resolves what has waited, and warns of what was left out. */
void bd_trace_reader_finish (BdTraceReader *self);

/* These give the event's thread and label, valid until the next call, or NULL after the allocator
 * has failed. A missing id is 0.
 */
BdTraceThread *bd_trace_reader_ensure_thread (BdTraceReader *self, const BdTraceEvent *event);
BdTraceLabel *bd_trace_reader_ensure_label (BdTraceReader *self, const BdTraceEvent *event);

/* Tells whether @text is one of @words, which `|` separates. One that ends in `*` matches any rest.
 */
gboolean bd_trace_words_match (const char *words, BdSlice text);

static inline BdTrackBuilder *
bd_trace_reader_ensure_track (BdTraceReader *self, BdTraceThread *thread)
{
  if (G_UNLIKELY (thread->track == NULL))
    thread->track = bd_builder_ensure_track (self->builder, thread->process, thread->tid);

  return thread->track;
}

/* The first takes note of an `M` event. The second names the tracks once all events are read. */
void bd_trace_reader_add_metadata (BdTraceReader *self, const BdTraceEvent *event);
void bd_trace_reader_name_tracks (BdTraceReader *self);

/* Adds a point for each number in a `C` event, whose counters belong to its process, or in
 * DevTools' `UpdateCounters` instant, whose counters belong to its thread.
 */
void bd_trace_reader_add_counters (BdTraceReader *self,
                                   BdTraceThread *thread,
                                   const BdTraceEvent *event);

/* Takes a `Profile`, `ProfileChunk` or `CpuProfile` event, and returns FALSE for any other. */
gboolean bd_trace_reader_add_profile (BdTraceReader *self,
                                      const BdTraceThread *thread,
                                      const BdTraceEvent *event);
void bd_trace_reader_commit_profiles (BdTraceReader *self);

/* Reads `sourceMaps` or `resources` of the metadata. The commit adds what the events have told. */
void bd_trace_reader_read_scripts (BdTraceReader *reader, BdJson *json);
void bd_trace_reader_commit_scripts (BdTraceReader *reader);
void bd_trace_scripts_free (BdTraceScripts *self);

/* The value of `stackFrames` may be read before or after the samples that refer to it. */
void bd_trace_reader_read_stack_frames (BdTraceReader *self, BdJson *json);
void bd_trace_reader_add_stack_sample (BdTraceReader *self,
                                       const BdTraceThread *thread,
                                       const BdTraceEvent *event);
void bd_trace_reader_commit_stack_samples (BdTraceReader *self);

/* Turns the edges of @thread, which has a track, into spans. An end closes the innermost open span
 * of its name, or else the innermost of all, unless that has an end of its own to come. Call this
 * once the track has its other spans, which tell how long a begin without an end can have lasted.
 */
void bd_trace_reader_pair_edges (BdTraceReader *self, BdTraceThread *thread);

/* Turns the asynchronous edges into markers on the tracks where they began. An edge that has no
 * partner gives a marker that is open at its other side.
 */
void bd_trace_reader_pair_async_edges (BdTraceReader *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdTraceReader, bd_trace_reader_clear)
