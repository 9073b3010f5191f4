#include "formats/common/sched/bd-sched-sleeps.h"

#include "base/bd-bisect.h"
#include "base/bd-key-sort.h"

/* How many of the threads that ended during a sleep are tried as its cause, from the last on. */
#define MAX_EXITS_TRIED 256

/* The times at which threads ended, with their tracks, in order. */
typedef BD_COLUMN (BdKeyed) Exits;

/* What is known of a process from the threads in it. */
typedef struct
{
  gint64 exit_ns;      /* of its last thread */
  BdTrackIndex parent; /* a thread of another process, or BD_NONE */
} Process;

static gboolean
may_end_sleep (const BdSleeps *self,
               const Process *processes,
               const BdSleep *sleep,
               BdTrackIndex ended,
               gint64 exit_ns)
{
  const BdSchedSigns reads = BD_SIGN_POLL | BD_SIGN_EVENT_LOOP | BD_SIGN_SOCKET | BD_SIGN_PIPE;
  BdProcessIndex own = bd_sleeps_get_process (self, sleep->track);
  const Process *process = &processes[bd_sleeps_get_process (self, ended)];
  BdTrackIndex creator = self->parents[ended];
  gboolean is_prompt = sleep->end_ns - exit_ns <= BD_SCHED_MAX_EXIT_DELAY_NS;
  gboolean is_sibling = bd_sleeps_get_process (self, ended) == own;
  gboolean is_child = own == 0 ? creator == sleep->track
                               : process->exit_ns == exit_ns && process->parent != BD_NONE &&
                                     bd_sleeps_get_process (self, process->parent) == own;

  if (sleep->signs & (BD_SIGN_TIME | BD_SIGN_CONDITION | BD_SIGN_LOCK))
    return FALSE;
  if (sleep->signs & (BD_SIGN_CHILD | BD_SIGN_VFORK))
    return is_child;
  if (sleep->signs & BD_SIGN_JOIN)
    return is_sibling;
  if (sleep->signs & reads)
    return is_child && is_prompt;

  /* Without frame pointers in the C library, the stack of a join shows only its futex. */
  return sleep->signs & BD_SIGN_FUTEX && is_sibling && is_prompt &&
         (creator == sleep->track || creator == BD_NONE);
}

static void
infer_exit (const BdSleeps *self, const Process *processes, const Exits *all, BdSleep *sleep)
{
  const BdKeyed *exits = all->items;
  guint32 end;

  BD_BISECT (end, 0, all->len, exits[probe].key < sleep->end_ns);
  for (guint32 i = end; i-- > 0 && exits[i].key > sleep->start_ns && end - i < MAX_EXITS_TRIED;)
    if (may_end_sleep (self, processes, sleep, (BdTrackIndex) exits[i].value, exits[i].key))
      {
        sleep->waker = (BdTrackIndex) exits[i].value;
        sleep->cause_ns = exits[i].key;
        sleep->verdict = BD_SLEEP_HAND_OFF;
        sleep->evidence = sleep->signs & (BD_SIGN_JOIN | BD_SIGN_FUTEX) ? BD_EVIDENCE_THREAD_EXIT
                                                                        : BD_EVIDENCE_CHILD_EXIT;
        return;
      }
}

void
bd_sleeps_infer_exits (BdSleeps *self)
{
  Exits exits = { 0 };
  g_autofree Process *processes =
      bd_allocator_new0 (self->allocator, Process, self->profile->n_processes);

  if (processes == NULL)
    return;

  for (BdProcessIndex i = 0; i < self->profile->n_processes; i++)
    processes[i] = (Process){ -BD_TIME_LIMIT, BD_NONE };

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    {
      Process *process = &processes[bd_sleeps_get_process (self, track)];
      BdTrackIndex parent = self->parents[track];
      gint64 exit_ns = bd_sleeps_find_exit (self, track);

      if (bd_sleeps_next_state (self, track, NULL) != NULL)
        process->exit_ns = MAX (process->exit_ns, exit_ns);
      if (parent != BD_NONE &&
          bd_sleeps_get_process (self, parent) != bd_sleeps_get_process (self, track))
        process->parent = parent;
      if (exit_ns != BD_TIME_NEVER)
        bd_column_append (self->allocator, &exits, (BdKeyed){ exit_ns, track });
    }

  bd_key_sort (self->allocator, exits.items, exits.len);
  for (guint32 i = 0; i < self->rows.len; i++)
    {
      BdSleep *sleep = &self->rows.items[i];
      const BdMarker *next = bd_sleeps_find_state (self, sleep->track, sleep->end_ns + 1);

      /* With a recorded wake-up the next state is runnable, and with no end there is none. */
      if (sleep->evidence == BD_EVIDENCE_NO_WAKER && next != NULL && next->name == self->running &&
          sleep->arrival_ns == sleep->end_ns)
        infer_exit (self, processes, &exits, sleep);
    }

  bd_column_clear (&exits);
}
