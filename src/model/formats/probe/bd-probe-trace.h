#pragma once

#include "profile/bd-builder.h"
#include "profile/bd-causal-builder.h"

/* What sets a trace of the probe (docs/probe.md) apart from other trace events. Its spans and
 * markers are collected as events, each thread is cut into pieces, and the pieces become the tasks
 * of the causal graph.
 */

/* Call this once all events are in @builder. @version is the one that the file declares. It warns
 * of dropped events, and registers the probe's causal links.
 */
void bd_probe_trace_finish (BdBuilder *builder, gint64 version);

typedef enum
{
  BD_PROBE_OTHER,
  BD_PROBE_INPUT,
  BD_PROBE_OBJECTIVE,
  BD_PROBE_SUB_OBJECTIVE,
  BD_PROBE_DISPATCH,
  BD_PROBE_REQUEST,
  BD_PROBE_RESPONSE,
  BD_PROBE_SIGNAL,
  BD_PROBE_EXECUTE,
  BD_PROBE_SCOPE,
  BD_PROBE_IO,
  BD_PROBE_LOCK,
  BD_PROBE_WAIT,
  BD_PROBE_HOLD,
  BD_PROBE_DROPPED,
} BdProbeKind;

/* A span or a marker of the probe. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  guint64 id; /* of the job, the request, the lock or the condition; 0 if there is none */
  BdTrackIndex track;
  BdProbeKind kind;
  BdStringId name;
  BdStackIndex stack;
  BdPayloadId payload;
  gboolean is_contended; /* for a hold: another thread waited for it */
} BdProbeEvent;

typedef BD_COLUMN (BdProbeEvent) BdProbeEvents;

/* Appends the events of all tracks, by start. */
void
bd_probe_events_collect (BdProbeEvents *self, const BdProfile *profile, BdAllocator *allocator);

/* A piece of a thread that becomes a task, and why it starts where it does. */
typedef enum
{
  BD_PIECE_UNCAUSED,
  BD_PIECE_EXECUTE,   /* @event is its execution */
  BD_PIECE_RESPONSE,  /* @event is the response */
  BD_PIECE_WOKEN,     /* @event is the wait that ended */
  BD_PIECE_AFTER_JOB, /* it closely follows the execution @event */
} BdProbePieceCause;

typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdTrackIndex track;
  BdStringId name;
  BdProbePieceCause cause;
  guint32 event;
} BdProbePiece;

typedef BD_COLUMN (BdProbePiece) BdProbePieces;

/* Cuts each thread at its jobs, inputs, responses and waits for conditions. Outside jobs, a thread
 * counts as running only where its events show that it does.
 */
void bd_probe_pieces_cut (BdProbePieces *self,
                          const BdProbeEvents *events,
                          guint32 n_tracks,
                          BdAllocator *allocator);

void bd_probe_find_causes (const BdProfile *profile, BdCausalBuilder *builder);
