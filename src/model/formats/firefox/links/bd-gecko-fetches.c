#include "formats/firefox/links/bd-gecko-linker.h"

#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"
#include "profile/bd-request-log.h"

/* How many of the latest requests are searched for one that is still coming in. */
#define MAX_IN_FLIGHT 64

BdEdge
bd_gecko_fetch_make_edge (const BdGeckoFetch *fetch,
                          const BdLinker *linker,
                          gint64 arrived_ns,
                          BdTaskIndex target)
{
  BdEdge edge = bd_edge (fetch->sender, fetch->start_ns, target);

  edge.ready_ns = MAX (arrived_ns, bd_gecko_get_busy_since (linker, target));
  edge.kind = BD_SEGMENT_NETWORK;
  edge.name = fetch->name;
  edge.request = fetch->request;
  return edge;
}

static BdGeckoFetch
make_fetch (BdLinker *self, const BdRequest *request, const BdLinkEvent *start, gint64 end_ns)
{
  BdRange server = request->phases[BD_PHASE_SERVER];
  BdRange download = request->phases[BD_PHASE_DOWNLOAD];
  gint64 first_byte_ns = server.start_ns < server.end_ns ? server.end_ns : end_ns;
  BdCausalName name = bd_causal_builder_add_name (self->builder, request->url);
  BdCausalRequest row = bd_request_to_causal (request, name);

  return (BdGeckoFetch){
    .start_ns = start->start_ns,
    .first_byte_ns = first_byte_ns,
    .last_byte_ns = download.start_ns < download.end_ns ? download.end_ns : first_byte_ns,
    .delivered_ns = end_ns,
    .track = start->track,
    .sender = start->task,
    .receiver = bd_causal_graph_find_task (self->graph, start->track, end_ns),
    .request = bd_causal_builder_add_request (self->builder, &row),
    .name = name,
    .url = request->url,
    .mime_type = request->mime_type,
  };
}

static guint64
get_id (const BdProfile *profile, BdPayloadId payload)
{
  return (guint64) bd_json_path_get_int (bd_profile_get_payload (profile, payload), "id", 0);
}

static void
collect (BdLinker *self, const BdRequestLog *requests, BdGeckoFetches *fetches)
{
  const BdLinkEvents *events = &self->events[BD_GECKO_NETWORK];
  g_auto (BdIdMap) starts = { 0 };

  for (guint32 i = events->len; i-- > 0;)
    bd_id_map_set (&starts, self->allocator, events->items[i].track,
                   get_id (self->profile, events->items[i].payload), i);

  for (guint32 i = 0; i < requests->rows.len; i++)
    {
      const BdRequest *request = &requests->rows.items[i];
      BdMarker last = bd_marker_ref_get (request->last, self->profile);
      guint32 start =
          bd_id_map_get (&starts, request->last.track, get_id (self->profile, last.payload));

      if (start != BD_NONE && request->outcome != BD_REQUEST_UNFINISHED)
        bd_column_append (self->allocator, fetches,
                          make_fetch (self, request, &events->items[start], last.end_ns));
    }

  bd_time_sort_rows (self->allocator, fetches->items, fetches->len, sizeof *fetches->items);
}

/* A channel event does not say whose it is, so each response that is coming in is a candidate. */
static void
ask_for_channel (BdInference *inference, const BdGeckoFetches *fetches, const BdLinkEvent *event)
{
  BdLinker *self = inference->linker;
  BdTaskIndex task = event->task;

  if (task == BD_NONE || bd_linker_task_has (self, task, BD_TASK_HAS_RESPONSE))
    return;

  guint32 end = bd_time_lower_bound (&fetches->items[0].start_ns, sizeof *fetches->items,
                                     fetches->len, event->start_ns);

  for (guint32 i = end - MIN (end, MAX_IN_FLIGHT); i < end; i++)
    {
      const BdGeckoFetch *fetch = &fetches->items[i];

      if (fetch->track != event->track || fetch->first_byte_ns > event->start_ns ||
          fetch->delivered_ns <= event->start_ns)
        continue;

      BdEdge edge = bd_gecko_fetch_make_edge (fetch, self, fetch->first_byte_ns, task);

      if (!bd_linker_task_has (self, task, BD_TASK_HAS_RESPONSE))
        {
          BdEdge question = bd_inference_make_edge (inference, task, -BD_TIME_LIMIT);

          question.evidence = BD_EVIDENCE_ONLY_PENDING;
          bd_inference_ask (inference, &question, BD_GECKO_CHANNEL_EVENT);
          bd_linker_mark_task (self, task, BD_TASK_HAS_RESPONSE);
        }
      bd_inference_offer_edge (inference, &edge);
    }
}

void
bd_gecko_link_fetches (BdInference *inference, BdGeckoFetches *fetches)
{
  BdLinker *self = inference->linker;
  g_autoptr (GError) error = NULL;
  const BdRequestLog *requests = bd_request_log_get (self->profile, &error);

  if (requests == NULL)
    {
      bd_allocator_fail (self->allocator, error->message);
      return;
    }

  collect (self, requests, fetches);
  if (fetches->len == 0)
    return;

  for (const BdGeckoFetch *fetch = fetches->items; fetch < fetches->items + fetches->len; fetch++)
    if (fetch->receiver != BD_NONE)
      {
        BdEdge edge = bd_gecko_fetch_make_edge (fetch, self, fetch->last_byte_ns, fetch->receiver);

        bd_linker_mark_task (self, fetch->receiver, BD_TASK_HAS_RESPONSE);
        bd_gecko_add_edge (self, &edge, BD_RANK_LOADING);
      }

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_CHANNEL_EVENT)
    ask_for_channel (inference, fetches, event);
}
