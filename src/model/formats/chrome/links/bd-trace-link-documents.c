#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"
#include "formats/chrome/links/bd-trace-linker.h"

/* A page load has no ids that join its steps. But the parser and the first paint wait for known
 * things, the gates, and each step is taken to follow from the last gate to open before it.
 */

typedef struct
{
  const BdLinkEvent *commit;
  guint32 previous; /* the frame's document before it, or BD_NONE */
  gint64 parsed_ns;
  BdGates gates;
  BdIndexColumn steps; /* the tasks that wait for gates */

  const BdLinkEvent *first_paint;
  const BdLinkEvent *first_content;
  gint64 first_content_shown_ns;
} Document;

typedef struct
{
  BdLinker *linker;
  BD_COLUMN (Document) rows;
  BdIdMap latest; /* by track and frame */
} Documents;

/* Returns the document that was in the event's frame at its time, or NULL. */
static Document *
find_document (const Documents *documents, const BdLinkEvent *event, const char *frame_path)
{
  guint32 row = bd_id_map_get (&documents->latest, event->track,
                               bd_linker_get_key (documents->linker, event, frame_path));

  while (row < documents->rows.len && documents->rows.items[row].commit->start_ns > event->start_ns)
    row = documents->rows.items[row].previous;

  return row < documents->rows.len ? &documents->rows.items[row] : NULL;
}

static void
add_gate (BdLinker *self, Document *document, const BdLinkEvent *event, BdCausalName name)
{
  if (event != NULL && event->task != BD_NONE)
    bd_column_append (
        self->allocator, &document->gates,
        (BdGate){ self->graph->tasks[event->task].end_ns, event->end_ns, event->task, name });
}

static void
add_step (BdLinker *self, Document *document, const BdLinkEvent *event)
{
  if (event != NULL && event->task != BD_NONE)
    bd_column_append (self->allocator, &document->steps, event->task);
}

static void
gather_documents (Documents *documents)
{
  BdLinker *linker = documents->linker;
  Document *document;

  BD_FOR_EACH_EVENT (commit, linker, BD_LINK_COMMIT)
    {
      guint64 frame = bd_linker_get_key (linker, commit, "data.frame");
      Document row = { .commit = commit,
                       .previous = bd_id_map_get (&documents->latest, commit->track, frame),
                       .parsed_ns = BD_TIME_NEVER };

      if (!bd_column_reserve (linker->allocator, &documents->rows, 1))
        return;

      add_gate (linker, &row, commit,
                bd_trace_add_file_name (linker, NULL, bd_linker_get_payload (linker, commit),
                                        "data.url"));
      bd_id_map_set (&documents->latest, linker->allocator, commit->track, frame,
                     documents->rows.len);
      documents->rows.items[documents->rows.len++] = row;
    }

  BD_FOR_EACH_EVENT (event, linker, BD_LINK_PARSED)
    if ((document = find_document (documents, event, "data.frame")) != NULL &&
        document->parsed_ns == BD_TIME_NEVER)
      {
        document->parsed_ns = event->start_ns;
        add_step (linker, document, event);
      }

  BD_FOR_EACH_EVENT (event, linker, BD_LINK_PAINT)
    if ((document = find_document (documents, event, "data.frame")) != NULL &&
        document->first_paint == NULL)
      document->first_paint = event;
  BD_FOR_EACH_EVENT (event, linker, BD_LINK_PAINT_CONTENT)
    if ((document = find_document (documents, event, "data.frame")) != NULL &&
        document->first_content == NULL)
      document->first_content = event;
}

/* Scripts parse HTML and send requests too, but for reasons of their own. */
static void
gather_gates (Documents *documents, const BdBlockingResources *resources)
{
  BdLinker *linker = documents->linker;
  Document *document;

  BD_FOR_EACH_EVENT (event, linker, BD_LINK_PARSE)
    if (!event->is_in_script &&
        (document = find_document (documents, event, "beginData.frame")) != NULL &&
        event->start_ns <= document->parsed_ns)
      {
        add_gate (linker, document, event, 0);
        add_step (linker, document, event);
      }

  BD_FOR_EACH_EVENT (event, linker, BD_LINK_SEND_REQUEST)
    if (!bd_linker_task_has (linker, event->task, BD_TASK_HAS_SCRIPT | BD_TASK_HAS_MICROTASKS) &&
        (document = find_document (documents, event, "data.frame")) != NULL &&
        event->start_ns <= document->parsed_ns)
      add_step (linker, document, event);

  for (guint32 i = 0; i < resources->len; i++)
    {
      const BdBlockingResource *resource = &resources->items[i];
      BdSlice payload = bd_linker_get_payload (linker, resource->send);

      if ((document = find_document (documents, resource->send, "data.frame")) == NULL)
        continue;

      add_gate (linker, document, resource->finish,
                bd_trace_add_file_name (linker, NULL, payload, "data.url"));
      add_gate (linker, document, resource->evaluation,
                bd_trace_add_file_name (linker, "EvaluateScript", payload, "data.url"));
      add_step (linker, document, resource->evaluation);
    }
}

/* Returns the edge from the last gate before @task, whose source is BD_NONE if there is none. */
static BdEdge
make_gate_edge (BdLinker *self, const Document *document, BdTaskIndex task)
{
  const BdGate *gates = document->gates.items;
  guint32 n_open = document->gates.len == 0
                       ? 0
                       : bd_time_lower_bound (&gates->time_ns, sizeof (BdGate), document->gates.len,
                                              self->graph->tasks[task].start_ns + 1);
  BdEdge edge = n_open > 0 ? bd_edge (gates[n_open - 1].task, gates[n_open - 1].time_ns, task)
                           : bd_edge (BD_NONE, 0, task);

  edge.name = bd_causal_builder_add_name (self->builder, "document");
  edge.evidence = BD_EVIDENCE_PAGE_LOAD;
  return edge;
}

static void
link_steps (BdLinker *self, Document *document)
{
  bd_time_sort_rows (self->allocator, document->gates.items, document->gates.len, sizeof (BdGate));

  for (guint32 i = 0; i < document->steps.len; i++)
    {
      BdEdge edge = make_gate_edge (self, document, document->steps.items[i]);

      if (edge.source != BD_NONE && edge.source != edge.target)
        bd_linker_add_edge (self, &edge, BD_RANK_LOADING);
    }
}

/* Lets the last script to change the page after the last gate take the gate's place. */
static void
prefer_later_script (const BdLinker *self, BdEdge *edge)
{
  const BdLinkEvent *changes = self->events[BD_LINK_INVALIDATE].items;
  const BdTask *paint = &self->graph->tasks[edge->target];

  for (guint32 i = bd_linker_seek (self, BD_LINK_INVALIDATE, paint->start_ns);
       i-- > 0 && changes[i].start_ns > edge->at_ns;)
    if (changes[i].track == paint->track &&
        bd_linker_task_has (self, changes[i].task, BD_TASK_HAS_SCRIPT | BD_TASK_HAS_MICROTASKS))
      {
        edge->source = changes[i].task;
        edge->at_ns = changes[i].start_ns;
        edge->ready_ns = paint->start_ns;
        edge->kind = BD_SEGMENT_FRAME;
      }
}

static void
link_first_paint (BdLinker *self, const Document *document, const BdLinkEvent *paint)
{
  if (paint == NULL || paint->task == BD_NONE)
    return;

  BdEdge edge = make_gate_edge (self, document, paint->task);

  if (edge.source == BD_NONE)
    return;

  /* A blank first paint waits for gates alone; content that comes later may be a script's doing. */
  if (document->first_paint != NULL && paint->start_ns > document->parsed_ns &&
      (paint->task != document->first_paint->task ||
       self->graph->tasks[paint->task].start_ns - edge.at_ns > BD_LONG_TASK_NS))
    prefer_later_script (self, &edge);

  bd_linker_add_edge (self, &edge, BD_RANK_FIRST_PAINT);
}

static void
add_milestone (BdLinker *self,
               const Document *document,
               const char *name,
               const BdLinkEvent *shown,
               const BdLinkEvent *work)
{
  if (work != NULL && work->start_ns <= shown->start_ns)
    bd_linker_add_milestone (self, work->task, shown->start_ns, name,
                             document != NULL ? &document->gates : NULL);
}

/* Returns the last painting of @document before @shown, or NULL. */
static const BdLinkEvent *
find_last_paint (const Documents *documents,
                 const Document *document,
                 BdLinkKind kind,
                 const BdLinkEvent *shown)
{
  const BdLinkEvent *events = documents->linker->events[kind].items;

  for (guint32 i = bd_linker_seek (documents->linker, kind, shown->start_ns);
       i-- > 0 && events[i].start_ns >= document->commit->start_ns;)
    if (find_document (documents, &events[i], "data.frame") == document)
      return &events[i];

  return NULL;
}

/* Returns the painting that @shown, an event of @kind, tells of; or NULL. */
static const BdLinkEvent *
find_paint (const Documents *documents,
            Document *document,
            BdLinkKind kind,
            const BdLinkEvent *shown)
{
  /* For a document that was committed before recording began, there are no gates to go by. */
  if (document == NULL)
    {
      const BdLinkEvent *paints = documents->linker->events[BD_LINK_PAINT].items;
      guint32 end = bd_linker_seek (documents->linker, BD_LINK_PAINT, shown->start_ns);

      while (end > 0 && paints[end - 1].track != shown->track)
        end--;
      return end > 0 ? &paints[end - 1] : NULL;
    }

  if (kind == BD_LINK_FIRST_PAINT)
    return document->first_paint;

  if (kind == BD_LINK_FIRST_CONTENT)
    {
      if (document->first_content == NULL || document->first_content->start_ns > shown->start_ns)
        document->first_content = document->first_paint;
      document->first_content_shown_ns = shown->start_ns;
      return document->first_content;
    }

  const BdLinkEvent *paint =
      shown->start_ns == document->first_content_shown_ns
          ? document->first_content
          : find_last_paint (documents, document, BD_LINK_PAINT_CONTENT, shown);

  return paint != NULL ? paint : find_last_paint (documents, document, BD_LINK_PAINT, shown);
}

/* A paint is stamped when it is on screen, so the task around it has nothing to do with it. */
static void
add_paints (const Documents *documents, BdLinkKind kind, const char *name)
{
  BD_FOR_EACH_EVENT (shown, documents->linker, kind)
    {
      Document *document = find_document (documents, shown, "frame");

      add_milestone (documents->linker, document, name, shown,
                     find_paint (documents, document, kind, shown));
    }
}

/* The empty document that a new frame starts with loads too, but is never committed. */
static void
add_load_events (const Documents *documents, BdLinkKind kind, const char *name)
{
  BD_FOR_EACH_EVENT (event, documents->linker, kind)
    {
      const Document *document = find_document (documents, event, "frame");

      if (document != NULL || documents->rows.len == 0)
        add_milestone (documents->linker, document, name, event, event);
    }
}

void
bd_trace_link_documents (BdLinker *self, const BdBlockingResources *resources)
{
  Documents documents = { .linker = self };

  gather_documents (&documents);
  gather_gates (&documents, resources);
  for (guint32 i = 0; i < documents.rows.len; i++)
    link_steps (self, &documents.rows.items[i]);

  add_paints (&documents, BD_LINK_FIRST_PAINT, "firstPaint");
  add_paints (&documents, BD_LINK_FIRST_CONTENT, "firstContentfulPaint");
  add_paints (&documents, BD_LINK_LARGEST_CONTENT, "largestContentfulPaint");
  add_load_events (&documents, BD_LINK_CONTENT_LOADED, "domContentLoadedEventEnd");
  add_load_events (&documents, BD_LINK_LOADED, "loadEventEnd");

  for (guint32 i = 0; i < documents.rows.len; i++)
    {
      Document *document = &documents.rows.items[i];

      link_first_paint (self, document, document->first_paint);
      link_first_paint (self, document, document->first_content);
      bd_column_clear (&document->gates);
      bd_column_clear (&document->steps);
    }

  bd_column_clear (&documents.rows);
  bd_id_map_clear (&documents.latest);
}
