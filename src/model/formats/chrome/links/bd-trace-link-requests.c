#include "base/bd-id-map.h"
#include "formats/chrome/bd-trace-finders.h"
#include "formats/chrome/links/bd-trace-linker.h"

/* The events of one request. All but the first may be NULL. */
typedef struct
{
  const BdLinkEvent *send;
  const BdLinkEvent *navigation;
  const BdLinkEvent *response;
  const BdLinkEvent *finish;
  const BdLinkEvent *parse;
  const BdLinkEvent *evaluation;

  BdEdge edge;       /* to any task that delivers a part of it */
  gint64 headers_ns; /* when they arrived; -1 if unknown */
  gint64 finish_ns;
} Request;

typedef struct
{
  BdLinker *linker;
  BD_COLUMN (Request) rows;
  BdIdMap by_id;
} Requests;

static Request *
find_request (const Requests *requests, const BdLinkEvent *event, const char *path)
{
  guint32 row =
      bd_id_map_get (&requests->by_id, 0, bd_linker_get_key (requests->linker, event, path));

  return row < requests->rows.len ? &requests->rows.items[row] : NULL;
}

static void
gather (Requests *requests)
{
  BdLinker *linker = requests->linker;
  Request *request;

  /* A redirect is sent under the same id. */
  BD_FOR_EACH_EVENT (event, linker, BD_LINK_SEND_REQUEST)
    if (find_request (requests, event, "data.requestId") == NULL)
      {
        bd_id_map_set (&requests->by_id, linker->allocator, 0,
                       bd_linker_get_key (linker, event, "data.requestId"), requests->rows.len);
        bd_column_append (linker->allocator, &requests->rows, (Request){ .send = event });
      }

  BD_FOR_EACH_EVENT (event, linker, BD_LINK_NAVIGATION)
    if ((request = find_request (requests, event, "data.navigationId")) != NULL &&
        request->navigation == NULL)
      request->navigation = event;
  BD_FOR_EACH_EVENT (event, linker, BD_LINK_RESPONSE)
    if ((request = find_request (requests, event, "data.requestId")) != NULL)
      request->response = event;
  BD_FOR_EACH_EVENT (event, linker, BD_LINK_FINISH)
    if ((request = find_request (requests, event, "data.requestId")) != NULL)
      request->finish = event;
  BD_FOR_EACH_EVENT (event, linker, BD_LINK_BACKGROUND_PARSE)
    if ((request = find_request (requests, event, "data.requestId")) != NULL)
      request->parse = event;
}

/* The event is written by the new document's thread, while the click may have been handled in
 * another process. A navigation that no page began, such as a reload, is an input itself.
 */
static BdTaskIndex
find_navigator (BdLinker *self, const BdLinkEvent *navigation)
{
  if (bd_linker_task_has (self, navigation->task, BD_TASK_HAS_INPUT | BD_TASK_HAS_SCRIPT))
    return navigation->task;

  for (BdTrackIndex track = 0; track < self->graph->n_tracks; track++)
    {
      BdTaskIndex task = bd_causal_graph_find_task (self->graph, track, navigation->start_ns);

      if (bd_linker_task_has (self, task, BD_TASK_HAS_INPUT))
        return task;
    }

  bd_linker_add_origin (self, navigation->task, navigation->start_ns, navigation->start_ns,
                        bd_slice_from_string ("navigationStart"));
  return navigation->task;
}

/* The phases count from the first hop, or from the navigation, where the edges start. */
static guint32
add_phases (BdLinker *self, Request *request)
{
  BdRequest row = bd_request_for_range ((BdRange){ request->edge.at_ns, BD_TIME_LIMIT });

  request->headers_ns = request->finish_ns = -1;
  if (request->finish != NULL)
    request->finish_ns = bd_trace_get_time (bd_linker_get_payload (self, request->finish),
                                            "data.finishTime", BD_DECIMALS_S);

  if (request->response != NULL)
    {
      BdTraceTiming timing = bd_trace_timing_read (
          bd_json_path_find (bd_linker_get_payload (self, request->response), "data"));

      request->headers_ns = timing.headers_ns != BD_TIME_NEVER ? timing.headers_ns : -1;
      bd_trace_timing_set_phases (&timing, &row);
      bd_request_set_phase (&row, BD_PHASE_DOWNLOAD, row.phases[BD_PHASE_DOWNLOAD].start_ns,
                            MAX (request->finish_ns, request->headers_ns));
    }

  bd_request_settle_phases (&row);

  BdCausalRequest causal = bd_request_to_causal (&row, request->edge.name);

  return bd_causal_builder_add_request (self->builder, &causal);
}

/* The events mark delivery to the thread. What lies between @arrival_ns and that is queueing. */
static void
add_delivery (BdLinker *self, const Request *request, const BdLinkEvent *event, gint64 arrival_ns)
{
  if (event == NULL || event->task == BD_NONE || event->task == request->edge.source)
    return;

  BdEdge edge = request->edge;
  gint64 start_ns = self->graph->tasks[event->task].start_ns;

  edge.target = event->task;
  edge.ready_ns = arrival_ns >= edge.at_ns ? MIN (arrival_ns, start_ns) : start_ns;
  bd_linker_add_edge (self, &edge, BD_RANK_LOADING);
}

/* Links what was done with a script, from the end of @before to @after. */
static void
add_script_step (BdLinker *self,
                 const Request *request,
                 const BdLinkEvent *before,
                 const BdLinkEvent *after)
{
  if (before == NULL || after == NULL || before->task == BD_NONE || before->task == after->task)
    return;

  BdEdge edge = bd_edge (
      before->task, MIN (self->graph->tasks[before->task].end_ns, after->start_ns), after->task);

  edge.name = request->edge.name;
  if (before->start_ns <= after->start_ns)
    bd_linker_add_edge (self, &edge, BD_RANK_SEQUENCE);
}

/* A script can be streamed straight to a parser thread. The page then hears of the response only
 * when that is done.
 */
static void
add_background_parse (BdLinker *self, const Request *request)
{
  const BdLinkEvent *parse = request->parse;
  const BdLinkEvent *finish = request->finish;

  add_delivery (self, request, parse, request->headers_ns);
  if (parse == NULL || finish == NULL || request->response == NULL ||
      parse->end_ns > request->response->start_ns)
    return;

  BdEdge edge = bd_edge (parse->task, parse->end_ns, finish->task);

  edge.name = request->edge.name;
  edge.request = request->edge.request;
  edge.evidence = BD_EVIDENCE_SCRIPT_URL;
  bd_linker_add_edge (self, &edge, BD_RANK_LOADING);
}

/* A script is run from the latest earlier request for its URL. */
static void
match_evaluations (Requests *requests)
{
  BdLinker *linker = requests->linker;
  g_auto (BdIdMap) by_url = { 0 };
  guint32 next = 0;

  BD_FOR_EACH_EVENT (event, linker, BD_LINK_EVALUATE_SCRIPT)
    {
      for (; next < requests->rows.len &&
             requests->rows.items[next].send->start_ns <= event->start_ns;
           next++)
        if (requests->rows.items[next].navigation == NULL)
          bd_id_map_set (&by_url, linker->allocator, requests->rows.items[next].send->track,
                         bd_linker_get_key (linker, requests->rows.items[next].send, "data.url"),
                         next);

      guint32 row =
          bd_id_map_get (&by_url, event->track, bd_linker_get_key (linker, event, "data.url"));

      if (row != BD_NONE && requests->rows.items[row].evaluation == NULL)
        requests->rows.items[row].evaluation = event;
    }
}

static void
add_request (BdLinker *self, Request *request, BdBlockingResources *resources)
{
  BdSlice blocking = bd_linker_get_text (self, request->send, "data.renderBlocking");

  /* A document's request is written only when it commits, after the response. */
  request->edge = request->navigation != NULL
                      ? bd_edge (find_navigator (self, request->navigation),
                                 request->navigation->start_ns, BD_NONE)
                      : bd_edge (request->send->task, request->send->start_ns, BD_NONE);
  request->edge.name =
      bd_linker_add_field (self, bd_linker_get_payload (self, request->send), "data.url");
  request->edge.kind = BD_SEGMENT_NETWORK;
  request->edge.request = add_phases (self, request);

  add_delivery (self, request, request->response, request->headers_ns);
  add_delivery (self, request, request->finish, request->finish_ns);
  add_background_parse (self, request);
  add_script_step (self, request, request->parse, request->evaluation);
  add_script_step (self, request, request->finish, request->evaluation);

  if (bd_slice_is (blocking, "blocking") || bd_slice_is (blocking, "in_body_parser_blocking"))
    bd_column_append (self->allocator, resources,
                      (BdBlockingResource){ request->send, request->finish, request->evaluation });
}

void
bd_trace_link_requests (BdLinker *self, BdBlockingResources *resources)
{
  Requests requests = { .linker = self };
  const Request *request;

  gather (&requests);
  match_evaluations (&requests);
  for (guint32 i = 0; i < requests.rows.len; i++)
    add_request (self, &requests.rows.items[i], resources);

  BD_FOR_EACH_EVENT (event, self, BD_LINK_DATA)
    if ((request = find_request (&requests, event, "data.requestId")) != NULL)
      add_delivery (self, request, event, request->finish_ns);

  bd_column_clear (&requests.rows);
  bd_id_map_clear (&requests.by_id);
}
