#include "formats/firefox/links/bd-gecko-linker.h"

/* IndexedDB works in the parent process. With the feature `ipcmessages` its requests and replies
 * have markers, but no id that joins them. Without it there are only its events.
 */

/* Without markers, a request is looked for among the scripts of this much time. */
#define MAX_REPLY_DELAY_NS (50 * BD_LINK_MS)

/* The messages that ask for each kind of reply, and those that give it, by the ends of their names.
 */
static const struct
{
  const char *event;
  const char *requests[5];
  const char *replies[4];
} exchanges[] = {
  { "success",
    { "IDBRequestConstructor", "IDBFactoryRequestConstructor", "IDBCursorConstructor",
      "IDBCursor::Msg_Continue", NULL },
    { "IDBRequest::Msg___delete__", "IDBFactoryRequest::Msg___delete__", "IDBCursor::Msg_Response",
      NULL } },
  { "complete", { "IDBTransaction::Msg_Commit", NULL }, { "IDBTransaction::Msg_Complete", NULL } },
};

static gboolean
is_message (const BdLinker *linker,
            const BdLinkEvent *event,
            const char *direction,
            const char *const *endings)
{
  /* Nearly all messages are of other protocols, and need no parsing. */
  if (bd_slice_find (bd_linker_get_payload (linker, event), "IDB") == NULL ||
      !bd_slice_is (bd_linker_get_text (linker, event, "direction"), direction) ||
      !bd_slice_is (bd_linker_get_text (linker, event, "phase"), "endpoint"))
    return FALSE;

  for (; *endings != NULL; endings++)
    if (bd_slice_has_suffix (bd_linker_get_text (linker, event, "messageType"), *endings))
      return TRUE;

  return FALSE;
}

/* A transaction commits by itself, just after the event of its last request. */
static BdCandidate
find_sender (BdLinker *linker, const BdLinkEvent *message)
{
  const BdCausalGraph *graph = linker->graph;
  BdTaskIndex next = bd_causal_graph_seek_task (graph, message->track, message->start_ns);

  if (message->task == BD_NONE && next > graph->track_starts[message->track] &&
      graph->tasks[next - 1].name == bd_causal_builder_add_name (linker->builder, "success"))
    return (BdCandidate){ graph->tasks[next - 1].end_ns, next - 1, TRUE };

  return (BdCandidate){ message->start_ns, message->task, TRUE };
}

static void
ask (BdInference *inference, BdTaskIndex task, BdLinkEvidence evidence)
{
  BdEdge edge = bd_inference_make_edge (inference, task, -BD_TIME_LIMIT);

  edge.ready_ns = bd_gecko_get_busy_since (inference->linker, task);
  edge.kind = BD_SEGMENT_IO;
  edge.name = bd_causal_builder_add_name (inference->linker->builder, "IndexedDB");
  edge.evidence = evidence;
  bd_inference_ask (inference, &edge, edge.name);
}

/* A reply is dispatched at once, so its event is the next task. */
static void
match_replies (BdInference *inference, guint exchange)
{
  BdLinker *linker = inference->linker;
  const BdCausalGraph *graph = linker->graph;
  BdCausalName event_name = bd_causal_builder_add_name (linker->builder, exchanges[exchange].event);
  g_auto (BdPosts) posts = { 0 };

  BD_FOR_EACH_EVENT (event, linker, BD_GECKO_IPC)
    if (is_message (linker, event, "sending", exchanges[exchange].requests))
      bd_column_append (linker->allocator, &posts.rows,
                        (BdPost){ find_sender (linker, event), event->track });

  BD_FOR_EACH_EVENT (event, linker, BD_GECKO_IPC)
    if (is_message (linker, event, "receiving", exchanges[exchange].replies))
      {
        BdTaskIndex task = bd_causal_graph_seek_task (graph, event->track, event->start_ns);

        if (task < graph->track_starts[event->track + 1] && graph->tasks[task].name == event_name &&
            !bd_linker_task_has (linker, task, BD_TASK_IS_EXPLAINED))
          {
            ask (inference, task, BD_EVIDENCE_ONLY_PENDING);
            bd_inference_offer_posts (inference, &posts, event->track, -BD_TIME_LIMIT);
          }
      }
}

/* What ran before the last event of a database was a candidate for that, which stands in for it. */
static void
match_events (BdInference *inference)
{
  static const char *const types[] = { "complete", "success", "upgradeneeded", NULL };
  BdLinker *linker = inference->linker;
  g_auto (BdIdMap) lasts = { 0 };

  BD_FOR_EACH_EVENT (event, linker, BD_GECKO_DOM_EVENT)
    {
      if (event->is_in_script || event->task == BD_NONE ||
          !bd_linker_is_one_of (bd_linker_get_text (linker, event, "eventType"), types) ||
          bd_linker_task_has (linker, event->task, BD_TASK_IS_EXPLAINED))
        continue;

      BdTaskIndex last = bd_id_map_get (&lasts, 0, event->track);
      BdRange range = { event->start_ns - MAX_REPLY_DELAY_NS, event->start_ns };

      if (last != BD_NONE)
        range.start_ns = MAX (range.start_ns, linker->graph->tasks[last].start_ns + 1);

      ask (inference, event->task, BD_EVIDENCE_ONLY_RECENT);
      bd_inference_offer_scripts (inference, event->track, range);
      bd_id_map_set (&lasts, linker->allocator, 0, event->track, event->task);
    }
}

void
bd_gecko_ask_for_database_events (BdInference *inference)
{
  if (inference->linker->events[BD_GECKO_IPC].len == 0)
    match_events (inference);
  else
    for (guint exchange = 0; exchange < G_N_ELEMENTS (exchanges); exchange++)
      match_replies (inference, exchange);
}
