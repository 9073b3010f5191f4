#include "formats/firefox/links/bd-gecko-linker.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"

/* The marker of a job or a message opens about this long before or after its task's does. */
#define SAME_TASK_NS (BD_LINK_MS / 10)

/* A job or a message that begins in the middle of @task explains only the rest of it. */
static void
add_edge (BdLinker *self,
          const BdLinkEvent *start,
          const BdLinkEvent *end,
          BdTaskIndex task,
          BdCausalName name,
          BdLinkRank rank)
{
  BdEdge edge = bd_edge (start->task, start->start_ns, task);

  if (task != BD_NONE && end->start_ns - self->graph->tasks[task].start_ns > SAME_TASK_NS)
    edge.scope_start_ns = end->start_ns;
  edge.name = name;
  bd_gecko_add_edge (self, &edge, rank);
}

/* A flow's id is an address that is used again and again, so a job belongs to the latest start. */
void
bd_gecko_link_jobs (BdLinker *self)
{
  const BdLinkEvents *starts = &self->events[BD_GECKO_FLOW_START];
  g_auto (BdIdMap) open_flows = { 0 };
  guint32 n_started = 0;

  BD_FOR_EACH_EVENT (job, self, BD_GECKO_JOB)
    {
      for (; n_started < starts->len && starts->items[n_started].start_ns <= job->start_ns;
           n_started++)
        bd_id_map_set (&open_flows, self->allocator, 0,
                       bd_linker_get_key (self, &starts->items[n_started], "flow"), n_started);

      BdSlice id = bd_linker_get_text (self, job, "runnable");

      if (id.len == 0)
        id = bd_linker_get_text (self, job, "flow");

      guint32 start = id.len > 0 ? bd_id_map_get (&open_flows, 0, bd_hash_bytes (id)) : BD_NONE;

      if (start == BD_NONE)
        continue;

      add_edge (self, &starts->items[start], job, job->task, 0, BD_RANK_FLOW);
      bd_id_map_set (&open_flows, self->allocator, 0, bd_hash_bytes (id), BD_NONE);
    }
}

/* Gives the same key at both ends of a message. */
static guint64
hash_message (const BdLinker *self, const BdLinkEvent *event, gboolean is_sending)
{
  BdSlice payload = bd_linker_get_payload (self, event);
  BdStringId pid = bd_profile_get_track_process (self->profile, event->track)->pid;
  guint64 other = (guint64) bd_json_path_get_int (payload, "otherPid", 0);
  guint64 own = 0;
  guint64 hash = bd_hash_bytes (bd_json_path_get_text (payload, "messageType"));

  bd_number_scan_decimal (bd_interner_get (&self->profile->strings, pid), &own);
  hash = bd_hash_mix (hash, (guint64) bd_json_path_get_int (payload, "messageSeqno", 0));
  return bd_hash_mix (bd_hash_mix (hash, is_sending ? own : other), is_sending ? other : own);
}

static void
link_message (BdLinker *self, const BdLinkEvent *sent, const BdLinkEvent *received)
{
  const BdCausalGraph *graph = self->graph;
  BdTaskIndex task = bd_causal_graph_seek_task (graph, received->track, received->start_ns);

  if (task < graph->track_starts[received->track + 1] &&
      graph->tasks[task].start_ns - received->start_ns <= SAME_TASK_NS)
    add_edge (
        self, sent, received, task,
        bd_causal_builder_add_slice (self->builder, bd_linker_get_text (self, sent, "messageType")),
        BD_RANK_SEQUENCE);
}

void
bd_gecko_link_ipc (BdLinker *self)
{
  const BdLinkEvent *events = self->events[BD_GECKO_IPC].items;
  g_auto (BdIdMap) sent = { 0 };

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_IPC)
    {
      /* The display's tick is periodic, and says nothing of why a frame was needed. */
      if (!bd_slice_is (bd_linker_get_text (self, event, "phase"), "endpoint") ||
          bd_slice_has_prefix (bd_linker_get_text (self, event, "messageType"), "PVsync"))
        continue;

      gboolean is_sending = bd_slice_is (bd_linker_get_text (self, event, "direction"), "sending");
      guint64 key = hash_message (self, event, is_sending);

      if (is_sending)
        bd_id_map_set (&sent, self->allocator, 0, key, (guint32) (event - events));
      else if (bd_id_map_get (&sent, 0, key) != BD_NONE)
        link_message (self, &events[bd_id_map_get (&sent, 0, key)], event);
    }
}
