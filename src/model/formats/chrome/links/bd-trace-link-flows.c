#include <stdlib.h>

#include "base/bd-time-sort.h"
#include "formats/chrome/links/bd-trace-linker.h"

/* Most of Chromium's flows follow an object through its life, and are no causes. These are. */
static const struct
{
  const char *name;
  gboolean posts_task; /* else it explains only the span that receives it */
} causal_flows[] = {
  { "SequenceManager PostTask", TRUE },
  { "ThreadPool_PostTask", TRUE },
  { "ThreadPool_PostJob", TRUE },
  { "Send mojo message", FALSE },
  { "v8::Debugger::AsyncTaskScheduled", FALSE },
};

#define N_CAUSAL_FLOWS G_N_ELEMENTS (causal_flows)

/* How far up from the receiving span the task's delay is looked for. */
#define MAX_DELAY_DEPTH 3

/* What an event binds to is looked up in order of time, while the tables are in the cache. Keys
 * come in no such order.
 */
typedef struct
{
  guint64 key;
  const BdFlowEvent *event;
  BdTrackIndex track;
  BdTaskIndex task;          /* that runs at the event */
  BdTaskIndex receiver_task; /* that runs once the receiver has the event */
  const BdSpan *receiver;    /* NULL for a start, and if there is none */
} Reference;

typedef struct
{
  BdLinker *linker;
  gboolean is_chromium;
  gboolean has_task_flows;
  BdStringId names[N_CAUSAL_FLOWS];
  guint32 n_dangling;
} Flows;

/* Returns N_CAUSAL_FLOWS for any other. */
static guint
classify (const Flows *flows, const BdFlowEvent *event)
{
  guint i = 0;

  while (i < N_CAUSAL_FLOWS && flows->names[i] != event->name)
    i++;

  return i;
}

static int
compare_references (const void *a, const void *b)
{
  const Reference *first = a;
  const Reference *second = b;

  if (first->key != second->key)
    return first->key < second->key ? -1 : 1;
  if (first->event->time_ns != second->event->time_ns)
    return first->event->time_ns < second->event->time_ns ? -1 : 1;

  return (int) first->event->phase - (int) second->event->phase;
}

/* Returns the span that a flow's end binds to, or NULL. */
static const BdSpan *
find_receiver (const BdTrack *track, const BdFlowEvent *event)
{
  if (track->n_spans == 0)
    return NULL;

  gboolean binds_to_next = event->phase == BD_FLOW_END_AT_NEXT;
  guint32 i = bd_time_lower_bound (&track->spans->start_ns, sizeof (BdSpan), track->n_spans,
                                   event->time_ns + !binds_to_next);

  if (binds_to_next)
    return i < track->n_spans ? &track->spans[i] : NULL;

  for (i = i > 0 ? i - 1 : BD_NONE; i != BD_NONE; i = track->spans[i].parent)
    if (track->spans[i].end_ns >= event->time_ns)
      return &track->spans[i];

  return NULL;
}

static gint64
find_delay (const BdProfile *profile, const BdTrack *track, const BdSpan *span)
{
  for (guint depth = 0; depth < MAX_DELAY_DEPTH; depth++, span = &track->spans[span->parent])
    {
      BdSlice payload = bd_profile_get_payload (profile, span->payload);

      if (bd_slice_find (payload, "task_delay_us") != NULL)
        return bd_trace_get_time (payload, "chrome_task_annotator.task_delay_us", BD_DECIMALS_US);
      if (span->parent == BD_NONE)
        break;
    }

  return 0;
}

/* Returns FALSE for an edge that is best left out. */
static gboolean
shape_chromium_edge (Flows *flows, BdEdge *edge, const Reference *end, const BdSpan *receiver)
{
  BdLinker *linker = flows->linker;

  if (edge->target == BD_NONE)
    return FALSE;

  /* The flow's own name tells only which of Chromium's queues it went through. */
  edge->name = linker->graph->tasks[edge->target].name;
  bd_trace_mend_late_cause (linker, edge, receiver->start_ns);

  if (!causal_flows[classify (flows, end->event)].posts_task)
    {
      edge->scope_start_ns = receiver->start_ns;
      edge->scope_end_ns = receiver->end_ns;
      return edge->source != BD_NONE;
    }

  gint64 delay_ns = find_delay (linker->profile, &linker->profile->tracks[end->track], receiver);

  flows->has_task_flows = TRUE;
  if (delay_ns > 0)
    {
      edge->kind = BD_SEGMENT_TIMER;
      edge->ready_ns += delay_ns;
    }

  /* A frame is posted by the compositor's clock, whatever the page did. */
  return edge->source != BD_NONE && !bd_linker_task_has (linker, edge->target, BD_TASK_IS_FRAME);
}

/* Here one span may hold a thread's whole life, so the edge explains only the receiver, and that
 * only from the arrival on if it was running already.
 */
static void
shape_plain_edge (BdLinker *linker,
                  BdEdge *edge,
                  const BdFlowEvent *arrival,
                  const BdSpan *receiver)
{
  edge->name = bd_causal_builder_add_slice (
      linker->builder, bd_interner_get (&linker->profile->strings, arrival->name));
  edge->scope_start_ns = edge->at_ns > receiver->start_ns
                             ? MAX (arrival->time_ns, receiver->start_ns)
                             : receiver->start_ns;
  edge->scope_end_ns = receiver->end_ns;
  edge->ready_ns = edge->scope_start_ns;
}

/* @start is NULL for an end whose start is missing. */
static void
add_arrow (Flows *flows, const Reference *start, const Reference *end)
{
  BdLinker *linker = flows->linker;
  const BdSpan *receiver = end->receiver;

  flows->n_dangling += start == NULL || receiver == NULL;
  if (receiver == NULL)
    return;

  gint64 at_ns = start != NULL ? start->event->time_ns : receiver->start_ns;
  BdEdge edge = bd_edge (start != NULL ? start->task : BD_NONE, at_ns, end->receiver_task);

  if (!flows->is_chromium)
    shape_plain_edge (linker, &edge, end->event, receiver);
  else if (!shape_chromium_edge (flows, &edge, end, receiver))
    return;

  bd_linker_add_edge (linker, &edge, BD_RANK_FLOW);
}

/* Takes the events of one key, in order of time. A key can be used again once its flow has ended.
 */
static void
add_arrows (Flows *flows, const Reference *events, guint32 n_events)
{
  const Reference *last = NULL;

  /* An end can be stamped before its start. The walk judges how much of that is too much. */
  if (n_events == 2 && events[0].event->phase != BD_FLOW_START &&
      events[1].event->phase == BD_FLOW_START)
    {
      add_arrow (flows, &events[1], &events[0]);
      return;
    }

  for (const Reference *event = events; event < events + n_events; event++)
    {
      BdFlowPhase phase = event->event->phase;

      if (phase != BD_FLOW_START)
        add_arrow (flows, last, event);
      if (phase == BD_FLOW_START || phase == BD_FLOW_STEP)
        last = event;
    }
}

static Reference
make_reference (const BdLinker *linker, BdTrackIndex index, guint32 row)
{
  const BdTrack *track = &linker->profile->tracks[index];
  const BdFlowEvent *event = &track->flow_events[row];
  BdTaskIndex task = bd_causal_graph_find_task (linker->graph, index, event->time_ns);
  const BdSpan *receiver = event->phase != BD_FLOW_START ? find_receiver (track, event) : NULL;
  Reference reference = { event->key, event, index, task, task, receiver };

  if (receiver != NULL && receiver->start_ns > event->time_ns)
    reference.receiver_task = bd_causal_graph_find_task (linker->graph, index, receiver->start_ns);

  return reference;
}

gboolean
bd_trace_link_flows (BdLinker *self, gboolean is_chromium)
{
  Flows flows = { self, is_chromium };
  BD_COLUMN (Reference) references = { 0 };

  for (guint i = 0; i < N_CAUSAL_FLOWS; i++)
    flows.names[i] = bd_profile_find_string (self->profile, causal_flows[i].name);

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    for (guint32 row = 0; row < self->profile->tracks[track].n_flow_events; row++)
      if (!is_chromium ||
          classify (&flows, &self->profile->tracks[track].flow_events[row]) < N_CAUSAL_FLOWS)
        bd_column_append (self->allocator, &references, make_reference (self, track, row));

  if (references.len > 0)
    qsort (references.items, references.len, sizeof (Reference), compare_references);

  for (guint32 first = 0, end = 0; first < references.len; first = end)
    {
      while (end < references.len && references.items[end].key == references.items[first].key)
        end++;
      add_arrows (&flows, &references.items[first], end - first);
    }
  bd_column_clear (&references);

  /* A browser always has tasks in flight when recording starts. */
  if (flows.n_dangling > 0 && !is_chromium)
    bd_causal_builder_take_warning (self->builder,
                                    bd_diagnostic_new (BD_WARN_FLOWS_DANGLING, flows.n_dangling));

  return flows.has_task_flows;
}
