#include "formats/firefox/links/bd-gecko-linker.h"

#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"

/* A page's request is stamped a little before its navigation is. */
#define MAX_NAVIGATION_LEAD_NS (200 * BD_LINK_MS)

typedef enum
{
  STEP_DOCUMENT,
  STEP_REQUEST,
  STEP_RESPONSE,
  STEP_COMPILE,
  STEP_SCRIPT,
  STEP_PARSE,
  STEP_STAGE,
  STEP_PAINT,
} StepKind;

/* Something that happens as pages load. All of them are gone through in order of time. */
typedef struct
{
  gint64 time_ns;
  StepKind kind;
  BdTrackIndex track;
  const BdGeckoFetch *fetch;
  const BdLinkEvent *event;
} Step;

/* The page that a thread is loading. */
typedef struct
{
  const BdGeckoFetch *document;
  gboolean is_loaded;
  BdGates gates;
  BdGate last_response;
} Page;

typedef struct
{
  BdLinker *linker;
  BD_COLUMN (Step) steps;
  Page *pages;       /* for each track */
  BdIdMap url_steps; /* from a track and a URL to its latest step */
} Loading;

static gboolean
is_document (const BdLinker *linker, const BdGeckoFetch *fetch)
{
  const BdLinkEvents *starts = &linker->events[BD_GECKO_NAVIGATION];

  if (!g_str_has_prefix (fetch->mime_type, "text/html"))
    return FALSE;

  gint64 end_ns = MIN (fetch->start_ns + MAX_NAVIGATION_LEAD_NS, fetch->delivered_ns);

  for (guint32 i =
           bd_linker_seek (linker, BD_GECKO_NAVIGATION, fetch->start_ns - MAX_NAVIGATION_LEAD_NS);
       i < starts->len && starts->items[i].start_ns <= end_ns; i++)
    if (starts->items[i].track == fetch->track)
      return TRUE;

  return FALSE;
}

static void
add_event_steps (Loading *self, BdGeckoKind events, StepKind kind)
{
  BD_FOR_EACH_EVENT (event, self->linker, events)
    bd_column_append (self->linker->allocator, &self->steps,
                      (Step){ kind == STEP_PAINT ? event->end_ns : event->start_ns, kind,
                              event->track, .event = event });
}

static void
collect_steps (Loading *self, const BdGeckoFetches *fetches)
{
  BdAllocator *allocator = self->linker->allocator;

  for (guint32 i = 0; i < fetches->len; i++)
    {
      const BdGeckoFetch *fetch = &fetches->items[i];
      StepKind kind = is_document (self->linker, fetch) ? STEP_DOCUMENT : STEP_REQUEST;

      bd_column_append (allocator, &self->steps,
                        (Step){ fetch->start_ns, kind, fetch->track, fetch });
      bd_column_append (allocator, &self->steps,
                        (Step){ fetch->delivered_ns, STEP_RESPONSE, fetch->track, fetch });
    }

  add_event_steps (self, BD_GECKO_BACKGROUND_COMPILE, STEP_COMPILE);
  add_event_steps (self, BD_GECKO_SCRIPT_STEP, STEP_SCRIPT);
  add_event_steps (self, BD_GECKO_PARSE, STEP_PARSE);
  add_event_steps (self, BD_GECKO_LOAD_STAGE, STEP_STAGE);
  add_event_steps (self, BD_GECKO_FIRST_PAINT, STEP_PAINT);
  bd_time_sort_rows (allocator, self->steps.items, self->steps.len, sizeof (Step));
}

static BdGate
gate_of (const Loading *self, BdTaskIndex task, BdCausalName name)
{
  gint64 end_ns = self->linker->graph->tasks[task].end_ns;

  return (BdGate){ end_ns, end_ns, task, name };
}

static void
add_gate (Loading *self, Page *page, BdTaskIndex task, BdCausalName name)
{
  if (page->document != NULL && !page->is_loaded && task != BD_NONE)
    bd_column_append (self->linker->allocator, &page->gates, gate_of (self, task, name));
}

/* Links @task to the last gate before it, or else to the response of the document. */
static void
link_to_page (Loading *self,
              const Page *page,
              BdTaskIndex task,
              BdSegmentKind kind,
              BdLinkRank rank)
{
  BdLinker *linker = self->linker;
  guint32 n_gates = page->gates.len;

  if (page->document == NULL || task == BD_NONE)
    return;

  while (n_gates > 0 && page->gates.items[n_gates - 1].task >= task)
    n_gates--;

  BdEdge edge;

  if (n_gates > 0)
    {
      BdGate gate = page->gates.items[n_gates - 1];

      edge = bd_edge (gate.task, gate.time_ns, task);
      edge.kind = kind;
      if (kind == BD_SEGMENT_FRAME)
        edge.ready_ns = MAX (edge.at_ns, bd_gecko_get_busy_since (linker, task));
    }
  else if (page->document->first_byte_ns <= linker->graph->tasks[task].start_ns)
    edge = bd_gecko_fetch_make_edge (page->document, linker, page->document->first_byte_ns, task);
  else
    return;

  edge.evidence = BD_EVIDENCE_PAGE_LOAD;
  bd_gecko_add_edge (linker, &edge, rank);
}

static void
start_page (Loading *self, Page *page, const BdGeckoFetch *fetch)
{
  BdLinker *linker = self->linker;

  page->document = fetch;
  page->is_loaded = FALSE;
  page->gates.len = 0;
  page->last_response.task = BD_NONE;

  /* After a click on a link, the path goes on to the click. */
  if (!bd_linker_task_has (linker, fetch->sender, BD_TASK_HAS_INPUT))
    bd_linker_add_origin (linker, fetch->sender, fetch->start_ns, fetch->start_ns,
                          bd_slice_from_string ("navigation"));
}

static void
add_response (Loading *self, Page *page, guint32 index)
{
  const BdGeckoFetch *fetch = self->steps.items[index].fetch;

  if (fetch->receiver == BD_NONE)
    return;

  bd_id_map_set (&self->url_steps, self->linker->allocator, fetch->track,
                 bd_hash_bytes (bd_slice_from_string (fetch->url)), index);
  if (g_str_has_prefix (fetch->mime_type, "text/css"))
    add_gate (self, page, fetch->receiver, fetch->name);
  if (page->document != NULL && fetch->start_ns >= page->document->start_ns)
    page->last_response = gate_of (self, fetch->receiver, fetch->name);
}

/* A script's markers are named after its tag, as in `<script async src="URL">`. Each of its steps
 * follows from the one before, and the first from its response.
 */
static void
add_script_step (Loading *self, Page *page, guint32 index)
{
  BdLinker *linker = self->linker;
  const Step *step = &self->steps.items[index];
  g_autofree char *tag =
      bd_json_path_dup_string (bd_linker_get_payload (linker, step->event), "name");
  const char *url = tag != NULL ? strstr (tag, "src=\"") : NULL;

  if (url == NULL)
    return;

  url += strlen ("src=\"");

  BdSlice address = bd_slice_between (url, strchrnul (url, '"'));
  guint32 before = bd_id_map_get (&self->url_steps, step->track, bd_hash_bytes (address));
  BdTaskIndex task = step->event->task;
  gboolean is_last =
      step->event->name == bd_profile_find_string (linker->profile, "ScriptExecution");
  BdCausalName name = bd_causal_builder_add_slice (linker->builder, address);

  bd_id_map_set (&self->url_steps, linker->allocator, step->track, bd_hash_bytes (address),
                 is_last ? BD_NONE : index);
  if (before != BD_NONE && task != BD_NONE)
    {
      const Step *earlier = &self->steps.items[before];
      gint64 at_ns = earlier->kind == STEP_SCRIPT ? earlier->event->end_ns : earlier->time_ns;
      BdEdge edge = bd_edge (
          bd_causal_graph_find_task (linker->graph, step->track, earlier->time_ns), at_ns, task);

      edge.name = earlier->kind == STEP_COMPILE
                      ? bd_causal_builder_add_name (linker->builder, "background compile")
                      : name;
      bd_gecko_add_edge (linker, &edge, BD_RANK_LOADING);
    }

  if (is_last && g_str_has_prefix (tag, "<script src="))
    add_gate (self, page, task, name);
}

/* The load event also waits for images and the like, so it follows the last response. */
static void
add_stage (Loading *self, Page *page, const BdLinkEvent *event)
{
  BdTaskIndex task = event->task;
  gboolean is_load = event->name == bd_profile_find_string (self->linker->profile, "Load");

  if (page->document == NULL || page->is_loaded || page->document->first_byte_ns > event->start_ns)
    return;

  if (is_load && page->last_response.task != BD_NONE &&
      (page->gates.len == 0 ||
       page->gates.items[page->gates.len - 1].task < page->last_response.task))
    add_gate (self, page, page->last_response.task, page->last_response.name);

  link_to_page (self, page, task, BD_SEGMENT_QUEUE, BD_RANK_GUESS);
  bd_linker_add_milestone (self->linker, task, event->end_ns,
                           is_load ? "loadEventEnd" : "domContentLoadedEventEnd", &page->gates);
  add_gate (self, page, task, 0);
  page->is_loaded = is_load;
}

/* The browser's own pages are painted too. The marker's text ends with the URL. */
static void
add_paint (Loading *self, const Page *page, const Step *step, BdTaskIndex task)
{
  BdSlice text = bd_linker_get_text (self->linker, step->event, "name");

  if (bd_slice_find (text, "URL chrome:") != NULL || bd_slice_find (text, "URL about:") != NULL)
    return;

  link_to_page (self, page, task, BD_SEGMENT_FRAME, BD_RANK_INTERACTION);
  bd_linker_add_milestone (self->linker, task, step->time_ns, "firstContentfulPaint", &page->gates);
}

static void
take_step (Loading *self, guint32 index)
{
  const Step *step = &self->steps.items[index];
  Page *page = &self->pages[step->track];
  BdTaskIndex task = bd_causal_graph_find_task (self->linker->graph, step->track, step->time_ns);

  switch (step->kind)
    {
    case STEP_DOCUMENT:
      start_page (self, page, step->fetch);
      break;
    case STEP_REQUEST:
      /* A request that no script made while a page loads is one that its parser found. */
      if (!page->is_loaded &&
          !bd_linker_task_has (self->linker, task, BD_TASK_HAS_SCRIPT | BD_TASK_IS_EXPLAINED))
        link_to_page (self, page, task, BD_SEGMENT_QUEUE, BD_RANK_GUESS);
      break;
    case STEP_RESPONSE:
      add_response (self, page, index);
      break;
    case STEP_COMPILE:
    case STEP_SCRIPT:
      add_script_step (self, page, index);
      break;
    case STEP_PARSE:
      if (!page->is_loaded)
        link_to_page (self, page, task, BD_SEGMENT_QUEUE, BD_RANK_GUESS);
      add_gate (self, page, task, 0);
      break;
    case STEP_STAGE:
      add_stage (self, page, step->event);
      break;
    case STEP_PAINT:
      add_paint (self, page, step, task);
      break;
    }
}

void
bd_gecko_link_loading (BdLinker *self, const BdGeckoFetches *fetches)
{
  g_autofree Page *pages = bd_allocator_new0 (self->allocator, Page, self->profile->n_tracks);
  Loading loading = { self, .pages = pages };

  if (pages == NULL)
    return;

  collect_steps (&loading, fetches);
  for (guint32 i = 0; i < loading.steps.len; i++)
    take_step (&loading, i);

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    bd_column_clear (&pages[track].gates);
  bd_column_clear (&loading.steps);
  bd_id_map_clear (&loading.url_steps);
}
