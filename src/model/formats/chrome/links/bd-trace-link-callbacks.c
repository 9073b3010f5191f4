#include "base/bd-id-map.h"
#include "formats/chrome/links/bd-trace-linker.h"

/* A busy machine has been seen to write the start of a link 14 ms late. */
#define MAX_LATENESS_NS (50 * BD_LINK_MS)

/* A function of the web platform that calls back later, with an id that joins the two events. */
typedef struct
{
  const char *name;
  BdLinkKind schedule;
  BdLinkKind fire;
  const char *id_path;
  const char *delay_path; /* in milliseconds; may be NULL */
  BdSegmentKind kind;
  gboolean crosses_threads;
} Callback;

static const Callback callbacks[] = {
  { "setTimeout", BD_LINK_TIMER_INSTALL, BD_LINK_TIMER_FIRE, "data.timerId", "data.timeout",
    BD_SEGMENT_TIMER, FALSE },
  { "scheduler.postTask", BD_LINK_POST_TASK, BD_LINK_RUN_POSTED_TASK, "data.taskId", "data.delay",
    BD_SEGMENT_TIMER, FALSE },
  { "requestAnimationFrame", BD_LINK_REQUEST_FRAME, BD_LINK_FIRE_FRAME, "data.id", NULL,
    BD_SEGMENT_FRAME, FALSE },
  { "requestIdleCallback", BD_LINK_REQUEST_IDLE, BD_LINK_FIRE_IDLE, "data.id", NULL,
    BD_SEGMENT_QUEUE, FALSE },
  { "scheduler.yield", BD_LINK_YIELD, BD_LINK_RESUME, "data.taskId", NULL, BD_SEGMENT_QUEUE,
    FALSE },
  { "postMessage", BD_LINK_POST_MESSAGE, BD_LINK_HANDLE_MESSAGE, "data.traceId", NULL,
    BD_SEGMENT_QUEUE, TRUE },
};

void
bd_trace_mend_late_cause (const BdLinker *self, BdEdge *edge, gint64 effect_ns)
{
  if (edge->source != BD_NONE && edge->source != edge->target && edge->at_ns > effect_ns &&
      edge->at_ns - effect_ns <= MAX_LATENESS_NS &&
      self->graph->tasks[edge->source].start_ns <= effect_ns)
    edge->at_ns = edge->ready_ns = effect_ns;
}

static guint64
get_scope (const BdLinker *self, const Callback *callback, const BdLinkEvent *event)
{
  return callback->crosses_threads
             ? 0
             : bd_hash_mix (bd_linker_get_key (self, event, "data.frame"), event->track);
}

/* @cause is @schedule, or the last firing of an interval. */
static void
add_callback (BdLinker *self,
              const Callback *callback,
              const BdLinkEvent *schedule,
              const BdLinkEvent *cause,
              const BdLinkEvent *fire)
{
  BdSlice payload = bd_linker_get_payload (self, schedule);
  gboolean repeats = bd_slice_is (bd_json_path_find (payload, "data.singleShot"), "false");
  BdEdge edge = bd_edge (cause->task, cause->start_ns, fire->task);

  edge.name = bd_causal_builder_add_name (self->builder, repeats ? "setInterval" : callback->name);
  edge.kind = callback->kind;
  edge.scope_start_ns = fire->start_ns;
  bd_trace_mend_late_cause (self, &edge, fire->start_ns);

  if (callback->delay_path != NULL)
    edge.ready_ns += MAX (bd_trace_get_time (payload, callback->delay_path, BD_DECIMALS_MS), 0);
  else if (callback->kind == BD_SEGMENT_FRAME)
    {
      /* The rest of the frame has other causes. */
      edge.ready_ns = self->graph->tasks[fire->task].start_ns;
      edge.scope_end_ns = fire->end_ns;
    }

  bd_linker_add_edge (self, &edge, BD_RANK_CALLBACK);
}

static void
add_callbacks (BdLinker *self, const Callback *callback)
{
  const BdLinkEvents *schedules = &self->events[callback->schedule];
  const BdLinkEvents *fires = &self->events[callback->fire];
  g_auto (BdIdMap) pending = { 0 };
  g_auto (BdIdMap) last_fires = { 0 };
  guint32 next = 0;

  for (guint32 i = 0; i < fires->len; i++)
    {
      const BdLinkEvent *fire = &fires->items[i];

      /* A new document counts its ids from 1 again, so the latest earlier one is meant. A message's
       * id is unique, and its receiver can start before the sender has written the event.
       */
      for (; next < schedules->len &&
             (callback->crosses_threads || schedules->items[next].start_ns <= fire->start_ns);
           next++)
        bd_id_map_set (&pending, self->allocator,
                       get_scope (self, callback, &schedules->items[next]),
                       bd_linker_get_key (self, &schedules->items[next], callback->id_path), next);

      BdSlice id = bd_linker_get_text (self, fire, callback->id_path);
      guint32 schedule =
          bd_id_map_get (&pending, get_scope (self, callback, fire), bd_hash_bytes (id));

      if (id.len == 0 || schedule == BD_NONE || fire->task == BD_NONE)
        continue;

      guint32 last_fire = bd_id_map_get (&last_fires, 0, schedule);

      add_callback (self, callback, &schedules->items[schedule],
                    last_fire != BD_NONE ? &fires->items[last_fire] : &schedules->items[schedule],
                    fire);
      if (callback->fire == BD_LINK_TIMER_FIRE)
        bd_id_map_set (&last_fires, self->allocator, 0, schedule, i);
    }
}

void
bd_trace_link_callbacks (BdLinker *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (callbacks); i++)
    add_callbacks (self, &callbacks[i]);
}
