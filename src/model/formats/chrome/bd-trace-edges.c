#include "formats/chrome/bd-trace-reader.h"

#include "base/bd-time-sort.h"

/* A span that has a begin and no end: either the end was lost, or the recording stopped first. */
typedef struct
{
  guint32 span;    /* in its track, where it ends at BD_TIME_NEVER */
  gint64 limit_ns; /* by when it must have ended; BD_TIME_NEVER if that is not known */
} OpenSpan;

typedef BD_COLUMN (OpenSpan) OpenSpans;

/* A span as the sweep sees it. */
typedef struct
{
  gint64 start_ns;
  gint64 limit_ns; /* its end, if it has one */
  gint64 shown_ns; /* until when the file shows it */
  guint32 span;
  gboolean is_open;
} Entry;

typedef BD_COLUMN (Entry) Entries;

typedef struct
{
  BdBuilder *builder;
  BdRawSpan *spans;
  Entries stack;
  guint32 open_task; /* the outermost in the stack, or BD_NONE */
} Sweep;

static int
compare_parents_first (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Entry *first = a;
  const Entry *second = b;

  if (first->start_ns != second->start_ns)
    return first->start_ns < second->start_ns ? -1 : 1;
  if (first->limit_ns != second->limit_ns)
    return first->limit_ns > second->limit_ns ? -1 : 1;

  return first->is_open - second->is_open;
}

/* Most open spans are the last of their thread, so few others can hold them or lie in them. */
static Entries
list_entries (const OpenSpans *open, const BdTrackBuilder *track, BdAllocator *allocator)
{
  Entries entries = { 0 };
  gint64 first_ns = BD_TIME_NEVER;

  for (const OpenSpan *row = open->items; row < open->items + open->len; row++)
    {
      gint64 start_ns = track->spans.items[row->span].start_ns;

      first_ns = MIN (first_ns, start_ns);
      bd_column_append (allocator, &entries,
                        (Entry){ start_ns, row->limit_ns, start_ns, row->span, TRUE });
    }

  for (guint32 i = 0; i < track->spans.len; i++)
    {
      const BdRawSpan *span = &track->spans.items[i];

      if (span->end_ns > first_ns && span->end_ns != BD_TIME_NEVER)
        bd_column_append (allocator, &entries,
                          (Entry){ span->start_ns, span->end_ns, span->end_ns, i, FALSE });
    }

  g_qsort_with_data (entries.items, (int) entries.len, sizeof (Entry), compare_parents_first, NULL);
  return entries;
}

static Entry *
get_innermost (const Sweep *self)
{
  return self->stack.len > 0 ? &self->stack.items[self->stack.len - 1] : NULL;
}

static void
leave (Sweep *self)
{
  const Entry *left = &self->stack.items[--self->stack.len];
  gint64 end_ns = MIN (left->shown_ns, left->limit_ns);
  Entry *parent = get_innermost (self);

  if (left->is_open)
    self->spans[left->span].end_ns = end_ns;
  if (parent != NULL)
    parent->shown_ns = MAX (parent->shown_ns, end_ns);
  if (self->open_task == self->stack.len)
    self->open_task = BD_NONE;
}

static gboolean
is_task (const Sweep *self, const Entry *entry)
{
  BdFrame frame = bd_builder_get_frame (self->builder, self->spans[entry->span].frame);
  BdFunction function = bd_builder_get_function (self->builder, frame.function);

  return bd_chromium_trace_is_task (bd_builder_get_string (self->builder, function.name).data);
}

/* A task inside a finished span belongs to a nested event loop, and ends nothing. */
static gboolean
follows_open_task (const Sweep *self, const Entry *entry)
{
  return self->open_task != BD_NONE && get_innermost (self)->is_open &&
         self->spans[self->stack.items[self->open_task].span].frame ==
             self->spans[entry->span].frame;
}

static void
enter (Sweep *self, Entry entry)
{
  while (self->stack.len > 0 && get_innermost (self)->limit_ns <= entry.start_ns)
    leave (self);
  if (follows_open_task (self, &entry))
    while (self->open_task != BD_NONE)
      leave (self);

  if (!bd_column_reserve (bd_builder_get_allocator (self->builder), &self->stack, 1))
    return;

  if (entry.is_open && self->stack.len > 0)
    entry.limit_ns = MIN (entry.limit_ns, get_innermost (self)->limit_ns);
  if (entry.is_open && self->open_task == BD_NONE && is_task (self, &entry))
    self->open_task = self->stack.len;
  self->stack.items[self->stack.len++] = entry;
}

/* Ends each of these spans that is known to have ended: because of its limit, because the span
 * around it did, or because its thread started the next task. It then ends with the last span that
 * it holds, since the file shows nothing of it after that. The others stay open.
 */
static void
settle_open_spans (const OpenSpans *self, BdBuilder *builder, BdTrackBuilder *track)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  if (self->len == 0 || bd_allocator_failed (allocator))
    return;

  Entries entries = list_entries (self, track, allocator);
  Sweep sweep = { builder, track->spans.items, .open_task = BD_NONE };

  for (guint32 i = 0; i < entries.len; i++)
    enter (&sweep, entries.items[i]);
  while (sweep.stack.len > 0 && get_innermost (&sweep)->limit_ns != BD_TIME_NEVER)
    leave (&sweep);

  bd_column_clear (&sweep.stack);
  bd_column_clear (&entries);
}

/* Which end the rest of the thread has for a begin. */
typedef enum
{
  OWN_END_NONE,
  OWN_END_NAMED,
  OWN_END_NAMELESS,
} OwnEnd;

/* A span is passed over when one that began before it ends. It has then most likely lost its end.
 * But it may also outlast the span around it, so it is the last choice of an end that names it.
 */
typedef enum
{
  LIST_ON_STACK,
  LIST_PASSED_OVER,
} List;

typedef struct
{
  guint32 edge;
  guint32 span;
  guint32 link; /* BD_NONE until the span is listed by its name */
} Begun;

/* A member of a list of the spans of one name, which starts at the innermost. */
typedef struct
{
  Begun begun;
  guint32 outer;
  gboolean has_moved; /* to LIST_PASSED_OVER */
  gboolean awaits_own_end;
} Link;

/* Nearly every end closes the top of the stack. So spans are listed by name only once an end does
 * not, and a closed span leaves the stack and its list only when it comes to their top.
 */
typedef struct
{
  BdAllocator *allocator;
  const BdTraceEdges *edges;
  BdRawSpans *spans;
  BD_COLUMN (Begun) stack;
  BD_COLUMN (Link) links;
  BdIdMap lists;    /* from a List and a name to the first link */
  guint8 *own_ends; /* an OwnEnd for each edge; NULL until a span is listed */
  BdRange closed;   /* what began strictly inside is still to be passed over */
} Pairing;

#define NOTHING_CLOSED ((BdRange){ BD_TIME_NEVER, BD_TIME_NEVER })

static inline const BdTraceEdge *
get_begin (const Pairing *self, const Begun *begun)
{
  return &self->edges->items[begun->edge];
}

static inline gboolean
is_closed (const Pairing *self, const Begun *begun)
{
  return self->spans->items[begun->span].end_ns != BD_TIME_NEVER;
}

static gboolean
take_end (BdIdMap *counts, BdAllocator *allocator, BdStringId name)
{
  guint32 count = bd_id_map_get (counts, 0, name);

  if (count == BD_NONE || count == 0)
    return FALSE;

  bd_id_map_set (counts, allocator, 0, name, count - 1);
  return TRUE;
}

static guint8 *
find_own_ends (const BdTraceEdges *edges, BdAllocator *allocator)
{
  guint8 *own_ends = bd_allocator_new0 (allocator, guint8, edges->len);
  g_auto (BdIdMap) counts = { 0 }; /* of the later ends that no begin has taken, by name */

  for (guint32 i = edges->len; own_ends != NULL && i-- > 0;)
    {
      BdStringId name = edges->items[i].name;

      if (edges->items[i].frame == BD_NONE)
        {
          guint32 count = bd_id_map_get (&counts, 0, name);

          bd_id_map_set (&counts, allocator, 0, name, count != BD_NONE ? count + 1 : 1);
        }
      else if (take_end (&counts, allocator, name))
        own_ends[i] = OWN_END_NAMED;
      else if (take_end (&counts, allocator, 0))
        own_ends[i] = OWN_END_NAMELESS;
    }

  return own_ends;
}

/* Returns the link of the innermost open span of @name, or BD_NONE. */
static guint32
find_in_list (Pairing *self, List list, BdStringId name)
{
  guint32 first = bd_id_map_get (&self->lists, list, name);
  guint32 link = first;

  while (link != BD_NONE &&
         (self->links.items[link].has_moved || is_closed (self, &self->links.items[link].begun)))
    link = self->links.items[link].outer;
  if (link != first)
    bd_id_map_set (&self->lists, self->allocator, list, name, link);

  return link;
}

/* Returns the new link, which is valid until the next call, or NULL on failure. */
static Link *
add_to_list (Pairing *self, List list, Begun *begun)
{
  BdStringId name = get_begin (self, begun)->name;

  if (!bd_column_reserve (self->allocator, &self->links, 1))
    return NULL;

  begun->link = self->links.len++;
  self->links.items[begun->link] = (Link){ *begun, find_in_list (self, list, name) };
  bd_id_map_set (&self->lists, self->allocator, list, name, begun->link);
  return &self->links.items[begun->link];
}

/* Lists the spans of the stack that are not listed yet. Returns FALSE on failure. */
static gboolean
list_stack (Pairing *self)
{
  guint32 first = self->stack.len;

  while (first > 0 && self->stack.items[first - 1].link == BD_NONE)
    first--;
  if (self->own_ends == NULL &&
      (self->own_ends = find_own_ends (self->edges, self->allocator)) == NULL)
    return FALSE;

  for (guint32 i = first; i < self->stack.len; i++)
    {
      OwnEnd own_end = self->own_ends[self->stack.items[i].edge];
      Link *link = add_to_list (self, LIST_ON_STACK, &self->stack.items[i]);

      if (link == NULL)
        return FALSE;

      /* The end is not surely this span's if an outer one that it could close has none. */
      guint32 parent = i > 0 ? self->stack.items[i - 1].link : BD_NONE;
      guint32 rival = own_end == OWN_END_NAMED ? link->outer : parent;

      link->awaits_own_end =
          own_end != OWN_END_NONE && (rival == BD_NONE || self->links.items[rival].awaits_own_end);
    }

  return TRUE;
}

/* Returns NULL if the begin of @end was lost. The result is valid until the next edge. */
static const Begun *
find_closed_span (Pairing *self, const BdTraceEdge *end)
{
  while (self->stack.len > 0 && is_closed (self, &self->stack.items[self->stack.len - 1]))
    self->stack.len--;

  const Begun *top = self->stack.len > 0 ? &self->stack.items[self->stack.len - 1] : NULL;

  if (end->name == 0 || (top != NULL && get_begin (self, top)->name == end->name))
    {
      self->stack.len -= top != NULL;
      return top;
    }

  if (!list_stack (self))
    return NULL;

  guint32 link = find_in_list (self, LIST_ON_STACK, end->name);

  if (link == BD_NONE)
    link = find_in_list (self, LIST_PASSED_OVER, end->name);
  if (link == BD_NONE)
    return top != NULL && !self->links.items[top->link].awaits_own_end ? top : NULL;

  const Begun *named = &self->links.items[link].begun;

  self->closed.start_ns = MIN (self->closed.start_ns, get_begin (self, named)->time_ns);
  self->closed.end_ns = end->time_ns;
  return named;
}

/* Where times are equal, the order in the file need not be the true one. So this waits until time
 * has moved on, and passes over only the spans that began strictly inside a closed one.
 */
static void
pass_over (Pairing *self)
{
  Begun *stack = self->stack.items;
  guint32 n_kept = self->stack.len;

  while (n_kept > 0 && get_begin (self, &stack[n_kept - 1])->time_ns > self->closed.start_ns)
    n_kept--;

  for (guint32 i = n_kept; i < self->stack.len; i++)
    if (get_begin (self, &stack[i])->time_ns == self->closed.end_ns)
      stack[n_kept++] = stack[i];
    else if (!is_closed (self, &stack[i]))
      {
        self->links.items[stack[i].link].has_moved = TRUE;
        add_to_list (self, LIST_PASSED_OVER, &stack[i]);
      }

  self->stack.len = n_kept;
  self->closed = NOTHING_CLOSED;
}

static void
close_span (BdRawSpan *span, BdBuilder *builder, const BdTraceEdge *begin, const BdTraceEdge *end)
{
  span->end_ns = end->time_ns;
  span->payload = bd_builder_join_payloads (builder, begin->payload, end->payload);
  if (begin->cpu_time_ns >= 0 && end->cpu_time_ns >= begin->cpu_time_ns)
    span->cpu_ns = end->cpu_time_ns - begin->cpu_time_ns;
}

/* Lists the open spans from @first on, which are in the order of their begins. Of spans that begin
 * together, an open one is taken to lie inside those that were written before it.
 */
static OpenSpans
list_open_spans (const BdRawSpans *spans, guint32 first, BdAllocator *allocator)
{
  OpenSpans open = { 0 };
  gint64 limit_ns = BD_TIME_NEVER;

  for (guint32 i = first; i < spans->len; i++)
    {
      const BdRawSpan *span = &spans->items[i];

      if (i > first && span->start_ns != spans->items[i - 1].start_ns)
        limit_ns = BD_TIME_NEVER;

      if (span->end_ns == BD_TIME_NEVER)
        bd_column_append (allocator, &open, (OpenSpan){ i, limit_ns });
      else if (span->end_ns > span->start_ns)
        limit_ns = MIN (limit_ns, span->end_ns);
    }

  return open;
}

void
bd_trace_reader_pair_edges (BdTraceReader *self, BdTraceThread *thread)
{
  BdBuilder *builder = self->builder;
  BdAllocator *allocator = self->allocator;
  BdTrackBuilder *track = thread->track;
  BdTraceEdges *edges = &thread->edges;
  Pairing pairing = { allocator, edges, &track->spans, .closed = NOTHING_CLOSED };
  guint32 first_span = track->spans.len;

  bd_time_sort_rows (allocator, edges->items, edges->len, sizeof *edges->items);

  for (guint32 i = 0; i < edges->len && !bd_allocator_failed (allocator); i++)
    {
      const BdTraceEdge *edge = &edges->items[i];
      const Begun *begun;

      if (edge->time_ns > pairing.closed.end_ns)
        pass_over (&pairing);

      if (edge->frame != BD_NONE)
        {
          bd_column_append (allocator, &pairing.stack, (Begun){ i, track->spans.len, BD_NONE });
          bd_column_append (
              allocator, &track->spans,
              (BdRawSpan){ edge->time_ns, BD_TIME_NEVER, -1, edge->frame, edge->payload });
        }
      else if ((begun = find_closed_span (&pairing, edge)) != NULL)
        close_span (&track->spans.items[begun->span], builder, get_begin (&pairing, begun), edge);
      else
        self->n_without_begin++;
    }

  OpenSpans endless = list_open_spans (&track->spans, first_span, allocator);

  settle_open_spans (&endless, builder, track);
  self->n_without_end += endless.len;

  bd_column_clear (&endless);
  bd_column_clear (&pairing.stack);
  bd_column_clear (&pairing.links);
  bd_id_map_clear (&pairing.lists);
  g_free (pairing.own_ends);
  bd_column_clear (edges);
}
