#pragma once

#include "formats/common/bd-pending-stacks.h"
#include "io/bd-unpacker.h"

/* The framing of a .nettrace file of version 4 or 5: blocks of stacks, of descriptions of events,
 * and of the events themselves. These come in order of time only for each thread that wrote them.
 */

typedef enum
{
  BD_NETTRACE_OTHER_PROVIDER,
  BD_NETTRACE_SAMPLER,
  BD_NETTRACE_RUNTIME,
  BD_NETTRACE_RUNDOWN, /* lists all methods and modules when the trace ends */
  BD_NETTRACE_EVENT_PIPE,
} BdNettraceProvider;

typedef struct
{
  BdNettraceProvider provider;
  guint32 id;
  guint64 tid;
  gint64 time_ns;
  guint32 stack; /* a node of BdNettraceStream.stacks, or BD_NONE */
  BdSlice payload;
} BdNettraceEvent;

/* The id that stands for the callers that a stack lacks. All others are addresses. */
#define BD_NETTRACE_TRUNCATED G_MAXUINT64

/* Set the first two fields, and zero the rest. */
typedef struct
{
  BdInput *input;
  BdAllocator *allocator;

  /* These are set before the first event. */
  gint64 start_ns;
  gint64 date_ns; /* of time 0; 0 if unknown */
  gint64 interval_ns;
  guint32 pointer_bytes;
  guint32 pid;

  BdPendingStacks stacks;
  guint64 n_events;
  guint64 n_lost;
  unsigned long n_undescribed;

  /* private */
  guint64 ticks_per_second;
  BdIdMap stack_nodes;      /* by the file's id */
  BdIdMap event_types;      /* the provider above the event's id, by the id of the metadata */
  BdIdMap sequence_numbers; /* the last of each thread that wrote events */
} BdNettraceStream;

typedef void (*BdNettraceEventFunc) (gpointer user_data, const BdNettraceEvent *event);

/* Reads the whole input. Faults go to it. */
void bd_nettrace_stream_read (BdNettraceStream *self, BdNettraceEventFunc func, gpointer user_data);
void bd_nettrace_stream_clear (BdNettraceStream *self);

/* Takes UTF-16 up to its NUL, and puts it in @text as UTF-8. Returns that text. */
BdSlice bd_nettrace_unpack_text (BdUnpacker *bytes, GString *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdNettraceStream, bd_nettrace_stream_clear)
