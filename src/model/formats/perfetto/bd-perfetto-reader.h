#pragma once

#include "formats/chrome/bd-trace-reader.h"
#include "formats/common/bd-pending-stacks.h"
#include "formats/perfetto/bd-perfetto-clocks.h"
#include "formats/perfetto/bd-perfetto-schema.h"
#include "io/bd-output.h"

/* The reader of Perfetto's packets. Each kind of packet has a source file of its own.
 *
 * What explains a packet may come after it, so the file is read twice. The survey gathers clocks,
 * tracks, threads and the schema. The second pass turns track events into those of a JSON trace,
 * which the reader of Chrome's traces takes on another thread. That thread has the builder, so all
 * else waits in the columns here until the `commit` functions add it.
 */

/* A number in BdPerfettoReader.texts. 0 is the empty text. */
typedef guint32 BdPerfettoText;

/* The tables of a sequence's interned data, by their field numbers. */
typedef enum
{
  BD_INTERNED_CATEGORY = 1,
  BD_INTERNED_EVENT_NAME = 2,
  BD_INTERNED_ARGUMENT_NAME = 3,
  BD_INTERNED_LOCATION = 4, /* these give a row of `locations` */
  BD_INTERNED_FUNCTION_NAME = 5,
  BD_INTERNED_FRAME = 6,     /* a row of `frames` */
  BD_INTERNED_CALLSTACK = 7, /* a node of `stacks` */
  BD_INTERNED_BUILD_ID = 16,
  BD_INTERNED_PATH_PART = 17,
  BD_INTERNED_SOURCE_PATH = 18,
  BD_INTERNED_MAPPING = 19, /* a row of `mappings` */
  BD_INTERNED_LOG_BODY = 20,
  BD_INTERNED_ARGUMENT_TEXT = 29,
} BdInternedKind;

/* Nearly every event looks into the tables up to this one. */
#define BD_INTERNED_LAST_BUSY BD_INTERNED_LOCATION

#define BD_PERFETTO_MAX_EXTRA_COUNTERS 8

/* The tracks of the counters that an event gives values for, besides its own. */
typedef struct
{
  guint32 tracks[BD_PERFETTO_MAX_EXTRA_COUNTERS];
  guint n_tracks;
} BdPerfettoExtraCounters;

/* What perf's samples count, and how often they were taken. */
typedef struct
{
  BdPerfettoText name;
  guint64 frequency_hz;
  guint64 period;
} BdPerfettoTimebase;

/* The packets of one writer. They come in order, and depend on those before them. */
typedef struct
{
  guint32 index;
  gboolean has_state; /* nothing was lost since the state was last cleared */
  guint32 generation; /* is new, among all sequences, each time that it is */
  BdIdMap interned;   /* by kind and id */
  BdIndexColumn counted[BD_INTERNED_LAST_BUSY]; /* in its place, for ids that count up from 1 */
  BdPerfettoPrivateClocks clocks;
  guint32 thread; /* that writes the packets, or BD_NONE */

  /* The defaults */
  guint32 clock;
  guint32 track;                             /* may be BD_NONE */
  BdPerfettoExtraCounters extra_counters[2]; /* of integers, and of doubles */
  guint32 timebase;                          /* may be BD_NONE */

  /* What the events of old versions count from */
  guint64 time_us;
  guint64 cpu_time_us;

  guint32 waiting_heap_row; /* the last one whose stack is still to come, or BD_NONE */
} BdPerfettoSequence;

/* A packet that holds data, with what the sequence says of it. */
typedef struct
{
  BdPerfettoSequence *sequence;
  gint64 time_ns; /* BD_TIME_NEVER if it has none */
  BdProtobuf data;
} BdPerfettoPacket;

typedef struct
{
  gint64 time_ns;
  BdPerfettoText name;
} BdPerfettoOpenSlice;

/* A thread, or a lane that stands for a track without one. */
typedef struct
{
  guint32 pid; /* BD_NONE if unknown */
  guint32 tid; /* BD_NONE for a lane */
  BdPerfettoText pid_text;
  BdPerfettoText tid_text;
  BdPerfettoText name;
  gboolean has_own_name; /* from its descriptor, so the kernel's short one does not replace it */
  BD_COLUMN (BdPerfettoOpenSlice) open_slices; /* in the order of the file */
} BdPerfettoThread;

/* A track in Perfetto's sense: that of a thread, a process, a counter or of any slices that nest.
 */
typedef struct
{
  guint64 uuid;
  guint64 parent_uuid;
  BdPerfettoText name;
  guint32 pid;    /* its own or an ancestor's; may be BD_NONE */
  guint32 thread; /* likewise */
  guint32 lane;   /* BD_NONE until it needs one */
  guint8 is_thread;
  guint8 is_process;

  /* Of a counter */
  guint8 counter_type;
  guint8 unit; /* a BdUnit */
  guint8 is_incremental;
  guint32 generation; /* of the sequence that @total belongs to */
  double multiplier;
  double total;
} BdPerfettoTrack;

typedef struct
{
  BdPerfettoText file;
  BdPerfettoText function;
  guint32 line;
} BdPerfettoLocation;

/* What a counter is, and whose. */
typedef struct
{
  BdPerfettoText name;
  guint32 pid;    /* BD_NONE for one of the whole system */
  guint32 thread; /* may be BD_NONE */
  BdUnit unit;
  guint64 id; /* tells counters of one name and process apart */
} BdPerfettoCounterKey;

typedef struct
{
  BdAllocator allocator;
  BdTraceReader *trace;
  BdTraceQueue *queue;

  BdInterner texts;
  BdPerfettoClocks clocks;
  BdPerfettoSchema schema;
  gboolean is_chromium;

  BD_COLUMN (BdPerfettoSequence) sequences;
  BdIdMap sequence_indexes;
  guint64 last_sequence_id; /* packets come in runs of one sequence */
  BdPerfettoSequence *last_sequence;
  guint32 n_generations;
  BD_COLUMN (BdPerfettoLocation) locations;

  BD_COLUMN (BdPerfettoThread) threads;
  BdIdMap thread_indexes; /* by pid and tid; with BD_NONE for the pid, the last of that tid */
  BdIdMap process_texts;
  BD_COLUMN (BdPerfettoTrack) tracks;
  BdIdMap track_indexes;

  BD_COLUMN (struct BdPerfettoFlowUse) flow_uses;
  BD_COLUMN (struct BdPerfettoCounter) counters;
  BdIdMap counter_indexes;
  BD_COLUMN (struct BdPerfettoSchedRow) sched_rows;
  BD_COLUMN (struct BdPerfettoAtraceRow) atrace_rows;

  BD_COLUMN (struct BdPerfettoMapping) mappings;
  BD_COLUMN (struct BdPerfettoFrame) frames;
  BD_COLUMN (BdPerfettoLocation) symbols; /* each address's run ends with a zeroed one */
  BdIdMap symbol_indexes;                 /* by module and address */
  BdPendingStacks stacks;
  BD_COLUMN (BdPerfettoTimebase) timebases;
  BD_COLUMN (struct BdPerfettoSample) samples;
  BD_COLUMN (struct BdPerfettoHeap) heaps;
  BdIdMap heap_indexes;
  BD_COLUMN (struct BdPerfettoHeapRow) heap_rows;

  /* The size of the texts that events and frames have used. An id can stand for a text of any
   * length, so this is kept in proportion to the file.
   */
  guint64 used_text_bytes;

  /* Scratch */
  BdOutput output;
  BdByteColumn json;
  BdByteColumn joined;

  /* What the warnings tell of */
  gulong n_gaps;
  gulong n_skipped;
  gulong n_kernel_gaps;
  gulong n_without_time;
  guint64 n_samples_lost;
  gboolean has_full_buffer;
  gboolean has_incomplete_heap;
  gboolean has_browser_samples;
  gboolean has_heap_graph;
} BdPerfettoReader;

/* bd-perfetto-sequences.c */

/* Gives 0 after a failure. @text must not be one of the reader's own. */
BdPerfettoText bd_perfetto_add_text (BdPerfettoReader *self, BdSlice text);

/* NUL-terminated and padded, and valid until the next text is added. */
static inline BdSlice
bd_perfetto_get_text (const BdPerfettoReader *self, BdPerfettoText text)
{
  return bd_interner_get (&self->texts, text);
}

static inline BdPerfettoText
bd_perfetto_read_text (BdPerfettoReader *self, const BdProtobufField *field)
{
  return bd_perfetto_add_text (self, bd_protobuf_get_bytes (field));
}

/* Both passes over one packet. Each returns the field of any compressed packets in @packed, whose
 * number is otherwise 0.
 */
void bd_perfetto_survey_packet (BdPerfettoReader *self, BdProtobuf packet, BdProtobufField *packed);
void bd_perfetto_read_packet (BdPerfettoReader *self, BdProtobuf packet, BdProtobufField *packed);

/* Returns BD_NONE for an id that @sequence has not defined. */
static inline guint32
bd_perfetto_find_interned (const BdPerfettoSequence *sequence, BdInternedKind kind, guint64 id)
{
  if (kind <= BD_INTERNED_LAST_BUSY && G_LIKELY (id - 1 < sequence->counted[kind - 1].len))
    return sequence->counted[kind - 1].items[id - 1];

  return bd_id_map_get (&sequence->interned, kind, id);
}

static inline BdPerfettoText
bd_perfetto_find_text (const BdPerfettoSequence *sequence, BdInternedKind kind, guint64 id)
{
  guint32 text = bd_perfetto_find_interned (sequence, kind, id);

  return text != BD_NONE ? text : 0;
}

/* Reads one entry of a table of texts. */
void bd_perfetto_intern_text (BdPerfettoReader *self,
                              BdPerfettoSequence *sequence,
                              BdInternedKind kind,
                              BdProtobuf entry);

/* bd-perfetto-tracks.c. The `ensure` functions return an index, or BD_NONE on failure. */

/* With BD_NONE for @pid, this is the last thread that has @tid. */
guint32 bd_perfetto_ensure_thread (BdPerfettoReader *self, guint32 pid, guint32 tid);
guint32 bd_perfetto_ensure_track (BdPerfettoReader *self, guint64 uuid);
guint32 bd_perfetto_ensure_lane (BdPerfettoReader *self, BdPerfettoTrack *track);

/* Takes note of what the kernel says of @tid. @pid may be BD_NONE, and @name may be 0. */
void
bd_perfetto_describe_task (BdPerfettoReader *self, guint32 tid, guint32 pid, BdPerfettoText name);

void bd_perfetto_read_track (BdPerfettoReader *self, BdProtobuf descriptor);
guint32 bd_perfetto_read_thread (BdPerfettoReader *self, BdProtobuf descriptor);
guint32 bd_perfetto_read_process (BdPerfettoReader *self, BdProtobuf descriptor);
void bd_perfetto_read_process_tree (BdPerfettoReader *self, BdProtobuf tree);

/* Gives each track the thread and the process of its ancestors. Call it after the survey. */
void bd_perfetto_link_tracks (BdPerfettoReader *self);

static inline void
bd_perfetto_set_thread (const BdPerfettoReader *self, BdTraceEvent *event, guint32 thread)
{
  const BdPerfettoThread *row = &self->threads.items[thread];

  bd_trace_event_set_text (event, BD_FIELD_PID, bd_perfetto_get_text (self, row->pid_text));
  bd_trace_event_set_text (event, BD_FIELD_TID, bd_perfetto_get_text (self, row->tid_text));
}

/* Names the threads and processes. It is the first of the commits. */
void bd_perfetto_commit_threads (BdPerfettoReader *self);

/* Returns the builder's track for @thread, or NULL on failure and for BD_NONE. */
BdTrackBuilder *bd_perfetto_commit_track (BdPerfettoReader *self, guint32 thread);

/* Returns the name of a process, or 0. */
BdPerfettoText bd_perfetto_get_process_name (const BdPerfettoReader *self, guint32 pid);

/* bd-perfetto-events.c */

void bd_perfetto_read_event (BdPerfettoReader *self, const BdPerfettoPacket *packet);
void bd_perfetto_read_event_defaults (BdPerfettoReader *self,
                                      BdPerfettoSequence *sequence,
                                      BdProtobuf defaults);

/* bd-perfetto-arguments.c */

/* Returns the arguments among the fields of @event as a JSON object. It is padded, and valid until
 * the next call.
 */
BdSlice bd_perfetto_write_arguments (BdPerfettoReader *self,
                                     const BdPerfettoSequence *sequence,
                                     BdProtobuf event);

/* bd-perfetto-flows.c */

/* Notes that the flow @id passes through @slice of @thread, by an event at @time_ns. */
void bd_perfetto_add_flow_use (BdPerfettoReader *self,
                               guint64 id,
                               gboolean is_last,
                               gint64 time_ns,
                               guint32 thread,
                               BdPerfettoOpenSlice slice);
void bd_perfetto_commit_flows (BdPerfettoReader *self);

/* bd-perfetto-counters.c */

void bd_perfetto_add_point (BdPerfettoReader *self,
                            const BdPerfettoCounterKey *key,
                            gint64 time_ns,
                            double value);
void bd_perfetto_read_process_stats (BdPerfettoReader *self, const BdPerfettoPacket *packet);
void bd_perfetto_read_system_stats (BdPerfettoReader *self, const BdPerfettoPacket *packet);
void bd_perfetto_commit_counters (BdPerfettoReader *self);
void bd_perfetto_clear_counters (BdPerfettoReader *self);

/* bd-perfetto-ftrace.c and bd-perfetto-atrace.c */

typedef struct BdPerfRecording BdPerfRecording;

void bd_perfetto_read_ftrace (BdPerfettoReader *self, BdProtobuf bundle);
void bd_perfetto_commit_sched (BdPerfettoReader *self, BdPerfRecording *recording);

/* Takes a line that a thread wrote into the kernel's trace. */
void bd_perfetto_read_atrace (BdPerfettoReader *self, gint64 time_ns, guint32 tid, BdSlice line);
void bd_perfetto_commit_atrace (BdPerfettoReader *self);

/* bd-perfetto-stacks.c */

/* The numbers of the fields that hold the tables of stacks in some message. */
typedef struct
{
  guint32 mappings;
  guint32 frames;
  guint32 callstacks;
} BdPerfettoStackFields;

/* The texts that the tables refer to must be interned already. */
void bd_perfetto_intern_stacks (BdPerfettoReader *self,
                                BdPerfettoSequence *sequence,
                                BdProtobuf message,
                                BdPerfettoStackFields fields);
void bd_perfetto_read_symbols (BdPerfettoReader *self, BdProtobuf module);

/* After this, bd_pending_stacks_get() gives the builder's stack for a node of `stacks`. */
void bd_perfetto_commit_stacks (BdPerfettoReader *self);

/* bd-perfetto-samples.c */

/* Returns a row of `timebases`. */
guint32 bd_perfetto_read_sample_defaults (BdPerfettoReader *self, BdProtobuf defaults);
void bd_perfetto_read_sample (BdPerfettoReader *self, const BdPerfettoPacket *packet);
void bd_perfetto_commit_samples (BdPerfettoReader *self, BdPerfRecording *recording);

/* bd-perfetto-heaps.c */

void bd_perfetto_read_heap_dumps (BdPerfettoReader *self, const BdPerfettoPacket *packet);
void bd_perfetto_commit_heaps (BdPerfettoReader *self);
