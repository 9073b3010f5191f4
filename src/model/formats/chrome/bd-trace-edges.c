#include "formats/chrome/bd-trace-edges.h"

#include "base/bd-time-sort.h"
#include "formats/chrome/writers/bd-trace-writer.h"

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

/* How far down the stack an end looks for its name. This keeps pairing linear. */
#define MAX_SEARCH_DEPTH 64

typedef struct
{
  const BdTraceEdge *begin;
  OpenSpan open;
  gboolean is_passed_over; /* a span that began before it has ended */
} Begun;

typedef BD_COLUMN (Begun) BegunSpans;

/* A span that was passed over has most likely lost its end. But it may also outlast the span around
 * it, so it is the last choice of an end that names it.
 */
static guint32
find_closed_span (const BegunSpans *begun, const BdTraceEdge *end)
{
  guint32 innermost = BD_NONE;
  guint32 passed_over = BD_NONE;

  for (guint32 i = begun->len; i-- > 0 && begun->len - i <= MAX_SEARCH_DEPTH;)
    {
      const Begun *span = &begun->items[i];
      gboolean is_named = end->name != 0 && span->begin->name == end->name;

      if (span->is_passed_over && span->open.limit_ns != end->time_ns)
        passed_over = is_named && passed_over == BD_NONE ? i : passed_over;
      else if (is_named || end->name == 0)
        return i;
      else if (innermost == BD_NONE)
        innermost = i;
    }

  return passed_over != BD_NONE ? passed_over : innermost;
}

static void
close_span (BdRawSpan *span, BdBuilder *builder, const BdTraceEdge *begin, const BdTraceEdge *end)
{
  span->end_ns = end->time_ns;
  span->payload = bd_builder_join_payloads (builder, begin->payload, end->payload);
  if (begin->cpu_time_ns >= 0 && end->cpu_time_ns >= begin->cpu_time_ns)
    span->cpu_ns = end->cpu_time_ns - begin->cpu_time_ns;
}

/* Where times are equal, the order in the file need not be the true one. So only the spans that
 * began strictly inside the closed one are passed over.
 */
static void
remove_closed (BegunSpans *begun, guint32 closed, gint64 end_ns)
{
  gint64 start_ns = begun->items[closed].begin->time_ns;

  for (guint32 i = closed + 1; i < begun->len; i++)
    {
      Begun span = begun->items[i];

      if (span.begin->time_ns < end_ns)
        {
          span.open.limit_ns = MIN (span.open.limit_ns, end_ns);
          span.is_passed_over |= span.begin->time_ns > start_ns;
        }
      begun->items[i - 1] = span;
    }

  begun->len--;
}

/* Spans that were passed over must not pile up until they hide the open ones from the search. */
static void
give_up_oldest (BegunSpans *begun, OpenSpans *lost, BdAllocator *allocator)
{
  guint32 first = begun->len - MIN (begun->len, MAX_SEARCH_DEPTH);
  guint32 n_kept = first;

  for (guint32 i = first; i < begun->len; i++)
    if (begun->items[i].is_passed_over && begun->len - i > MAX_SEARCH_DEPTH / 2)
      bd_column_append (allocator, lost, begun->items[i].open);
    else
      begun->items[n_kept++] = begun->items[i];

  begun->len = n_kept;
}

void
bd_trace_edges_pair (BdTraceEdges *self,
                     BdBuilder *builder,
                     BdTrackBuilder *track,
                     BdEdgeFaults *faults)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BegunSpans begun = { 0 };
  OpenSpans endless = { 0 };

  bd_time_sort_rows (allocator, self->items, self->len, sizeof *self->items);

  for (guint32 i = 0; i < self->len && !bd_allocator_failed (allocator); i++)
    {
      const BdTraceEdge *edge = &self->items[i];
      guint32 closed;

      if (edge->frame != BD_NONE)
        {
          bd_column_append (allocator, &begun,
                            (Begun){ edge, { track->spans.len, BD_TIME_NEVER } });
          bd_column_append (
              allocator, &track->spans,
              (BdRawSpan){ edge->time_ns, BD_TIME_NEVER, -1, edge->frame, edge->payload });
        }
      else if ((closed = find_closed_span (&begun, edge)) == BD_NONE)
        faults->n_without_begin++;
      else
        {
          const Begun *span = &begun.items[closed];

          close_span (&track->spans.items[span->open.span], builder, span->begin, edge);
          remove_closed (&begun, closed, edge->time_ns);
          if (closed < begun.len)
            give_up_oldest (&begun, &endless, allocator);
        }
    }

  for (guint32 i = 0; i < begun.len; i++)
    bd_column_append (allocator, &endless, begun.items[i].open);
  settle_open_spans (&endless, builder, track);
  faults->n_without_end += endless.len;

  bd_column_clear (&endless);
  bd_column_clear (&begun);
  bd_column_clear (self);
}
