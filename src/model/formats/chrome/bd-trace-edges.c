#include "formats/chrome/bd-trace-edges.h"

#include "base/bd-time-sort.h"
#include "formats/chrome/bd-trace-open-spans.h"

/* How far down the stack an end looks for its name. This keeps pairing linear. */
#define MAX_SEARCH_DEPTH 64

typedef struct
{
  const BdTraceEdge *begin;
  BdOpenSpan open;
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
give_up_oldest (BegunSpans *begun, BdOpenSpans *lost, BdAllocator *allocator)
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
  BdOpenSpans endless = { 0 };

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
  bd_open_spans_settle (&endless, builder, track);
  faults->n_without_end += endless.len;

  bd_column_clear (&endless);
  bd_column_clear (&begun);
  bd_column_clear (self);
}
