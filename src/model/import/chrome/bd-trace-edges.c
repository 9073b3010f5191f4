#include "import/chrome/bd-trace-edges.h"

#include "profile/bd-time-sort.h"

/* How far down the stack an end looks for its name. This keeps pairing linear. */
#define MAX_SEARCH_DEPTH 64

typedef struct
{
  const BdTraceEdge *begin;
  guint32 span;
} OpenSpan;

typedef BD_COLUMN (OpenSpan) OpenSpans;

/* An end closes the innermost open span. But where time stamps are equal, the file's order need not
 * be the true one, and then the name decides.
 */
static guint32
find_closed_span (const OpenSpans *open, const BdTraceEdge *end, gboolean more_end_at_once)
{
  guint32 top = open->len - 1;
  gint64 top_start_ns = open->items[top].begin->time_ns;

  for (guint32 depth = 0; end->name != 0 && depth < MIN (open->len, MAX_SEARCH_DEPTH); depth++)
    {
      const BdTraceEdge *begin = open->items[top - depth].begin;

      if (begin->name == end->name)
        return more_end_at_once || top_start_ns == end->time_ns || top_start_ns == begin->time_ns
                   ? top - depth
                   : top;
    }

  return top;
}

static void
close_span (BdRawSpan *span, BdBuilder *builder, const BdTraceEdge *begin, const BdTraceEdge *end)
{
  span->end_ns = end->time_ns;
  span->payload = bd_builder_join_payloads (builder, begin->payload, end->payload);
  if (begin->cpu_time_ns >= 0 && end->cpu_time_ns >= begin->cpu_time_ns)
    span->cpu_ns = end->cpu_time_ns - begin->cpu_time_ns;
}

guint32
bd_trace_edges_pair (BdTraceEdges *self, BdBuilder *builder, BdTrackBuilder *track)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  OpenSpans open = { 0 };
  guint32 n_unmatched = 0;

  bd_time_sort_rows (allocator, self->items, self->len, sizeof *self->items);

  for (guint32 i = 0; i < self->len && !bd_allocator_failed (allocator); i++)
    {
      const BdTraceEdge *edge = &self->items[i];

      if (edge->frame != BD_NONE)
        {
          bd_column_append (allocator, &open, (OpenSpan){ edge, track->spans.len });
          bd_column_append (
              allocator, &track->spans,
              (BdRawSpan){ edge->time_ns, BD_TIME_NEVER, -1, edge->frame, edge->payload });
        }
      else if (open.len == 0)
        n_unmatched++;
      else
        {
          gboolean more_end_at_once =
              i + 1 < self->len && edge[1].frame == BD_NONE && edge[1].time_ns == edge->time_ns;
          guint32 index = find_closed_span (&open, edge, more_end_at_once);
          OpenSpan *closed = &open.items[index];

          close_span (&track->spans.items[closed->span], builder, closed->begin, edge);
          open.len--;
          memmove (closed, closed + 1, (open.len - index) * sizeof *closed);
        }
    }

  bd_column_clear (&open);
  bd_column_clear (self);
  return n_unmatched;
}
