#include "formats/probe/bd-probe-trace.h"

#include <stdlib.h>

#include "base/bd-bisect.h"
#include "base/bd-id-map.h"
#include "io/json/bd-json-path.h"

typedef struct
{
  const BdProfile *profile;
  BdCausalBuilder *builder;
  BdAllocator *allocator;
  const BdCausalGraph *graph;
  BdProbeEvents events;
  BdIndexColumn by_key; /* the events that have an id, by Key and then by time */
} Linking;

/* Ids are those of one process. */
typedef struct
{
  BdProbeKind kind;
  BdProcessIndex process;
  guint64 id;
  gint64 time_ns;
} Key;

static Key
get_key (const Linking *self, const BdProbeEvent *event, BdProbeKind kind, gint64 time_ns)
{
  return (Key){ kind, self->profile->tracks[event->track].process, event->id, time_ns };
}

static Key
get_own_key (const Linking *self, guint32 index)
{
  const BdProbeEvent *event = &self->events.items[index];

  return get_key (self, event, event->kind, event->start_ns);
}

static int
compare_ids (Key a, Key b)
{
  if (a.kind != b.kind)
    return a.kind < b.kind ? -1 : 1;
  if (a.process != b.process)
    return a.process < b.process ? -1 : 1;

  return (a.id > b.id) - (a.id < b.id);
}

static int
compare_events (gconstpointer a, gconstpointer b, gpointer self)
{
  guint32 first = *(const guint32 *) a;
  guint32 second = *(const guint32 *) b;
  int by_id = compare_ids (get_own_key (self, first), get_own_key (self, second));

  return by_id != 0 ? by_id : (first > second) - (first < second);
}

static void
index_events (Linking *self)
{
  for (guint32 i = 0; i < self->events.len; i++)
    if (self->events.items[i].id != 0)
      bd_column_append (self->allocator, &self->by_key, i);

  if (self->by_key.len > 1)
    qsort_r (self->by_key.items, self->by_key.len, sizeof (guint32), compare_events, self);
}

static gboolean
starts_by (Key own, Key key)
{
  int order = compare_ids (own, key);

  return order < 0 || (order == 0 && own.time_ns <= key.time_ns);
}

/* Returns the position in @by_key after the last event of @key that starts by its time. */
static guint32
seek (const Linking *self, Key key)
{
  guint32 position;

  BD_BISECT (position, 0, self->by_key.len,
             starts_by (get_own_key (self, self->by_key.items[probe]), key));
  return position;
}

/* Returns the event at @position, which may be out of range, if it is one of @key. */
static BdProbeEvent *
get_if (const Linking *self, guint32 position, Key key)
{
  if (position >= self->by_key.len ||
      compare_ids (get_own_key (self, self->by_key.items[position]), key) != 0)
    return NULL;

  return &self->events.items[self->by_key.items[position]];
}

static BdCausalName
add_name (const Linking *self, BdStringId name)
{
  return bd_causal_builder_add_name (self->builder, bd_profile_get_string (self->profile, name));
}

static BdTaskIndex
find_task (const Linking *self, const BdProbeEvent *event)
{
  return bd_causal_graph_find_task (self->graph, event->track, event->start_ns);
}

/* Returns the next hold by another thread that overlaps @wait, or NULL. *@position starts as
 * BD_NONE.
 */
static BdProbeEvent *
next_hold (const Linking *self, const BdProbeEvent *wait, guint32 *position)
{
  Key key = get_key (self, wait, BD_PROBE_HOLD, wait->start_ns);
  BdProbeEvent *hold;

  if (*position == BD_NONE)
    {
      *position = seek (self, key);
      if (get_if (self, *position - 1, key) != NULL)
        --*position;
    }

  while ((hold = get_if (self, (*position)++, key)) != NULL && hold->start_ns < wait->end_ns)
    if (hold->track != wait->track && hold->end_ns > wait->start_ns)
      return hold;

  return NULL;
}

static void
mark_contended_holds (const Linking *self)
{
  for (guint32 i = 0; i < self->events.len; i++)
    if (self->events.items[i].kind == BD_PROBE_LOCK)
      {
        guint32 position = BD_NONE;
        BdProbeEvent *hold;

        while ((hold = next_hold (self, &self->events.items[i], &position)) != NULL)
          hold->is_contended = TRUE;
      }
}

/* The moment in which a lock changes hands goes to the thread that let go of it. */
static void
add_wait (const Linking *self, const BdProbeEvent *event)
{
  BdWait wait = {
    .start_ns = event->start_ns,
    .task = find_task (self, event),
    .kind = event->kind == BD_PROBE_LOCK ? BD_SEGMENT_LOCK : BD_SEGMENT_IO,
    .name = add_name (self, event->name),
    .stack = event->stack,
    .holder = BD_NONE,
  };
  guint32 position = BD_NONE;
  const BdProbeEvent *hold;

  while (event->kind == BD_PROBE_LOCK && (hold = next_hold (self, event, &position)) != NULL)
    {
      if (wait.holder != BD_NONE && wait.holder != hold->track)
        {
          wait.end_ns = hold->start_ns;
          bd_causal_builder_add_wait (self->builder, &wait);
          wait.start_ns = hold->start_ns;
        }
      wait.holder = hold->track;
    }

  wait.end_ns = event->end_ns;
  bd_causal_builder_add_wait (self->builder, &wait);
}

static BdEdge
make_edge (const Linking *self, const BdProbeEvent *source, BdTaskIndex target)
{
  BdEdge edge = bd_edge (find_task (self, source), source->start_ns, target);

  edge.name = add_name (self, source->name);
  return edge;
}

/* Links the execution of a job to its dispatch, or a response to its request. */
static void
link_to_latest (const Linking *self, const BdProbeEvent *event, BdProbeKind kind)
{
  Key key = get_key (self, event, kind, event->start_ns);
  const BdProbeEvent *cause = get_if (self, seek (self, key) - 1, key);

  if (cause == NULL)
    return;

  BdEdge edge = make_edge (self, cause, find_task (self, event));

  if (kind == BD_PROBE_REQUEST)
    {
      edge.kind = BD_SEGMENT_NETWORK;
      edge.ready_ns = event->start_ns;
    }
  else
    {
      /* A job that runs within another explains only its own part of the task. */
      edge.scope_start_ns = event->start_ns;
      edge.scope_end_ns = event->end_ns;
    }

  if (kind == BD_PROBE_REQUEST || edge.source != edge.target)
    bd_causal_builder_add_edge (self->builder, &edge);
}

/* A waiter tests its condition once it is awake, so it acts on the last signal before that. With no
 * signal, the wait timed out.
 */
static void
link_wake_up (const Linking *self, const BdProbeEvent *wait, BdTaskIndex task)
{
  Key key = get_key (self, wait, BD_PROBE_SIGNAL, wait->end_ns);
  guint32 position = seek (self, key);
  const BdProbeEvent *last = get_if (self, position - 1, key);
  const BdProbeEvent *earlier = get_if (self, position - 2, key);
  gboolean was_signalled = last != NULL && last->start_ns >= wait->start_ns;
  BdEdge edge = make_edge (self, was_signalled ? last : wait, task);

  edge.name = add_name (self, wait->name);
  if (was_signalled)
    edge.is_inferred = earlier != NULL && earlier->start_ns >= wait->start_ns;
  else
    {
      edge.kind = BD_SEGMENT_TIMER;
      edge.ready_ns = wait->end_ns;
    }

  bd_causal_builder_add_edge (self->builder, &edge);
}

static void
link_piece (const Linking *self, const BdProbePiece *piece)
{
  BdTaskIndex task = bd_causal_graph_find_task (self->graph, piece->track, piece->start_ns);

  if (piece->cause == BD_PIECE_WOKEN)
    link_wake_up (self, &self->events.items[piece->event], task);
  else if (piece->cause == BD_PIECE_AFTER_JOB)
    {
      BdEdge edge =
          bd_edge (bd_causal_graph_find_task (self->graph, piece->track, piece->start_ns - 1),
                   piece->start_ns, task);

      edge.is_inferred = TRUE;
      bd_causal_builder_add_edge (self->builder, &edge);
    }
}

static void
add_origin (const Linking *self, const BdProbeEvent *event)
{
  BdSlice payload = bd_profile_get_payload (self->profile, event->payload);
  gint64 time_ns = bd_json_path_get_int (payload, "time_ns", event->start_ns);

  bd_causal_builder_add_origin (
      self->builder, &(BdOrigin){ MIN (time_ns, event->start_ns), event->start_ns,
                                  find_task (self, event), add_name (self, event->name) });
}

/* Going backwards, a sub-objective's objective is the one of its name that was seen last. */
static void
add_objectives (const Linking *self)
{
  g_auto (BdIdMap) next_objectives = { 0 };

  for (guint32 i = self->events.len; i-- > 0;)
    {
      const BdProbeEvent *event = &self->events.items[i];

      if (event->kind == BD_PROBE_OBJECTIVE)
        {
          BdObjective objective = { event->start_ns, event->start_ns, find_task (self, event),
                                    add_name (self, event->name), BD_OBJECTIVE_MARK };
          guint32 index = bd_causal_builder_add_objective (self->builder, &objective);

          bd_id_map_set (&next_objectives, self->allocator, 0, event->name, index);
          bd_id_map_set (&next_objectives, self->allocator, 0, 0, index);
        }
      else if (event->kind == BD_PROBE_SUB_OBJECTIVE)
        {
          g_autofree char *name = bd_json_path_dup_string (
              bd_profile_get_payload (self->profile, event->payload), "objective");
          BdStringId wanted = name != NULL ? bd_profile_find_string (self->profile, name) : 0;
          BdSubObjective part = { event->start_ns, bd_id_map_get (&next_objectives, 0, wanted),
                                  find_task (self, event), add_name (self, event->name) };

          if (part.objective != BD_NONE)
            bd_causal_builder_add_sub_objective (self->builder, &part);
        }
    }
}

static void
link_event (const Linking *self, const BdProbeEvent *event)
{
  if (event->kind == BD_PROBE_INPUT)
    add_origin (self, event);
  else if (event->kind == BD_PROBE_EXECUTE)
    link_to_latest (self, event, BD_PROBE_DISPATCH);
  else if (event->kind == BD_PROBE_RESPONSE)
    link_to_latest (self, event, BD_PROBE_REQUEST);
  else if (event->kind == BD_PROBE_LOCK || event->kind == BD_PROBE_IO)
    add_wait (self, event);
}

void
bd_probe_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  Linking self = { profile, builder, bd_causal_builder_get_allocator (builder) };
  BdProbePieces pieces = { 0 };

  bd_causal_builder_take_advice (builder, bd_diagnostic_new (BD_ADVICE_MARK_PROBE_INPUTS));

  bd_probe_events_collect (&self.events, profile, self.allocator);
  index_events (&self);
  mark_contended_holds (&self);
  bd_probe_pieces_cut (&pieces, &self.events, profile->n_tracks, self.allocator);

  for (guint32 i = 0; i < pieces.len; i++)
    {
      const BdProbePiece *piece = &pieces.items[i];

      bd_causal_builder_add_task (builder, &(BdTask){ piece->start_ns, piece->end_ns, piece->track,
                                                      add_name (&self, piece->name) });
    }
  self.graph = bd_causal_builder_seal_tasks (builder);

  for (guint32 i = 0; i < pieces.len; i++)
    link_piece (&self, &pieces.items[i]);
  for (guint32 i = 0; i < self.events.len; i++)
    link_event (&self, &self.events.items[i]);
  add_objectives (&self);

  bd_column_clear (&pieces);
  bd_column_clear (&self.events);
  bd_column_clear (&self.by_key);
}
