#include "formats/probe/bd-probe-trace.h"

/* What a thread does this soon after a job is taken to finish that job. */
#define AFTER_JOB_NS (1000 * 1000)

typedef struct
{
  BdProbePiece piece;  /* the current one; its end is how far it is known to run */
  gboolean is_running; /* else the piece counts only if an event comes to fall in it */
  guint32 job;         /* the outermost execution that is open, or BD_NONE */
} Thread;

typedef struct
{
  BdProbePieces *pieces;
  const BdProbeEvent *events;
  BdAllocator *allocator;
} Cutting;

static void
end_piece (const Cutting *self, Thread *thread, gint64 limit_ns)
{
  BdProbePiece piece = thread->piece;

  piece.end_ns = MIN (piece.end_ns, limit_ns);
  if (thread->is_running && piece.end_ns >= piece.start_ns)
    bd_column_append (self->allocator, self->pieces, piece);
}

/* The new piece keeps the name and the known end of the old one. */
static void
start_piece (Thread *thread, gint64 start_ns, BdProbePieceCause cause, guint32 event)
{
  thread->piece.start_ns = start_ns;
  thread->piece.end_ns = MAX (thread->piece.end_ns, start_ns);
  thread->piece.cause = cause;
  thread->piece.event = event;
}

static void
leave_job_by (const Cutting *self, Thread *thread, gint64 time_ns)
{
  if (thread->job == BD_NONE || self->events[thread->job].end_ns > time_ns)
    return;

  gint64 end_ns = self->events[thread->job].end_ns;

  end_piece (self, thread, end_ns);
  start_piece (thread, end_ns, BD_PIECE_AFTER_JOB, thread->job);
  thread->is_running = FALSE;
  thread->job = BD_NONE;
}

static void
show_running (Thread *thread, const BdProbeEvent *event)
{
  BdProbePiece *piece = &thread->piece;

  if (!thread->is_running &&
      (piece->cause == BD_PIECE_UNCAUSED ||
       (piece->cause == BD_PIECE_AFTER_JOB && event->start_ns - piece->start_ns > AFTER_JOB_NS)))
    {
      start_piece (thread, event->start_ns, BD_PIECE_UNCAUSED, BD_NONE);
      piece->name = 0;
    }

  if (piece->name == 0 && event->kind == BD_PROBE_SCOPE)
    piece->name = event->name;
  piece->end_ns = MAX (piece->end_ns, event->end_ns);
  thread->is_running = TRUE;
}

static void
restart (const Cutting *self, Thread *thread, guint32 index, BdProbePieceCause cause)
{
  const BdProbeEvent *event = &self->events[index];

  end_piece (self, thread, event->start_ns);
  start_piece (thread, event->start_ns, cause, index);
  if (thread->job == BD_NONE)
    thread->piece.name = event->name;
  thread->piece.end_ns = MAX (thread->piece.end_ns, event->end_ns);
  thread->is_running = TRUE;
}

static void
add_event (const Cutting *self, Thread *thread, guint32 index)
{
  const BdProbeEvent *event = &self->events[index];

  leave_job_by (self, thread, event->start_ns);

  switch (event->kind)
    {
    case BD_PROBE_EXECUTE:
      if (thread->job == BD_NONE)
        {
          restart (self, thread, index, BD_PIECE_EXECUTE);
          thread->job = index;
        }
      break;
    case BD_PROBE_INPUT:
      restart (self, thread, index, BD_PIECE_UNCAUSED);
      break;
    case BD_PROBE_RESPONSE:
      restart (self, thread, index, BD_PIECE_RESPONSE);
      break;
    case BD_PROBE_WAIT:
      thread->piece.end_ns = MAX (thread->piece.end_ns, event->start_ns);
      end_piece (self, thread, event->start_ns);
      start_piece (thread, event->end_ns, BD_PIECE_WOKEN, index);
      break;
    case BD_PROBE_DROPPED:
      end_piece (self, thread, event->start_ns);
      *thread = (Thread){ { .end_ns = event->start_ns, .track = event->track }, .job = BD_NONE };
      break;
    case BD_PROBE_LOCK:
    case BD_PROBE_HOLD:
      /* A worker takes its queue's lock between any two jobs, and that is no work of its own. */
      if (event->is_contended || (thread->is_running && event->kind == BD_PROBE_LOCK))
        show_running (thread, event);
      break;
    default:
      show_running (thread, event);
    }
}

void
bd_probe_pieces_cut (BdProbePieces *self,
                     const BdProbeEvents *events,
                     guint32 n_tracks,
                     BdAllocator *allocator)
{
  const Cutting cutting = { self, events->items, allocator };
  g_autofree Thread *threads = bd_allocator_new0 (allocator, Thread, n_tracks);

  if (threads == NULL)
    return;

  for (BdTrackIndex track = 0; track < n_tracks; track++)
    threads[track] = (Thread){ { .end_ns = -BD_TIME_LIMIT, .track = track }, .job = BD_NONE };
  for (guint32 i = 0; i < events->len; i++)
    add_event (&cutting, &threads[events->items[i].track], i);
  for (BdTrackIndex track = 0; track < n_tracks; track++)
    end_piece (&cutting, &threads[track], BD_TIME_LIMIT);
}
