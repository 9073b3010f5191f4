#include "profile/bd-span-crossings.h"

/* Files round starts and durations to microseconds, so an edge may be off by this much. */
#define ROUNDING_NS 2000

/* A piece that is more than this part of its span matters, however short it is. */
#define SLIVERS_PER_SPAN 8

#define MAX_PIECES_PER_SPAN 64
#define MAX_EXTRA_PIECES (1 << 22)

/* A span that is open, and the piece of it that is growing. */
typedef struct
{
  const BdRawSpan *whole;
  gint64 first_end_ns; /* of this span and those around it */
  gint64 cpu_left_ns;
  guint32 piece;
  gboolean is_continued;
} OpenSpan;

typedef struct
{
  BdAllocator *allocator;
  BdRawSpans pieces;
  BD_COLUMN (OpenSpan) open;        /* the longest first */
  BD_COLUMN (OpenSpan) interrupted; /* the shortest first */
  guint64 max_pieces;
  guint32 n_cut;
} Sweep;

static gint64
get_length (const BdRawSpan *span)
{
  return span->end_ns - span->start_ns;
}

static gboolean
any_cross (const BdRawSpans *spans, BdAllocator *allocator)
{
  BdTimeColumn ends_ns = { 0 };
  gboolean is_found = FALSE;

  for (guint32 i = 0; i < spans->len && !is_found; i++)
    {
      const BdRawSpan *span = &spans->items[i];

      while (ends_ns.len > 0 && ends_ns.items[ends_ns.len - 1] <= span->start_ns)
        ends_ns.len--;

      is_found = ends_ns.len > 0 && ends_ns.items[ends_ns.len - 1] < span->end_ns;
      bd_column_append (allocator, &ends_ns, span->end_ns);
    }

  bd_column_clear (&ends_ns);
  return is_found;
}

static gint64
get_first_end (const Sweep *self)
{
  return self->open.len > 0 ? self->open.items[self->open.len - 1].first_end_ns : BD_TIME_NEVER;
}

static void
start_piece (Sweep *self, OpenSpan span, gint64 time_ns)
{
  if (!bd_column_reserve (self->allocator, &self->pieces, 1))
    return;

  span.first_end_ns = MIN (span.whole->end_ns, get_first_end (self));
  span.piece = self->pieces.len++;
  self->pieces.items[span.piece] = *span.whole;
  self->pieces.items[span.piece].start_ns = time_ns;
  bd_column_append (self->allocator, &self->open, span);
}

static gboolean
is_needless (const BdRawSpan *piece, const BdRawSpan *whole)
{
  gint64 length_ns = get_length (piece);
  gboolean is_at_edge = piece->start_ns == whole->start_ns || piece->end_ns == whole->end_ns;

  if (length_ns == 0)
    return get_length (whole) > 0;

  return is_at_edge && length_ns <= MIN (ROUNDING_NS, get_length (whole) / SLIVERS_PER_SPAN);
}

/* The file does not say when in a span its CPU time was used, so pieces share it by length. */
static gint64
take_cpu (OpenSpan *span, const BdRawSpan *piece)
{
  gint64 left_ns = span->whole->end_ns - piece->start_ns;
  gint64 share_ns = span->cpu_left_ns;

  if (share_ns < 0)
    return -1;

  if (left_ns - get_length (piece) > ROUNDING_NS)
    share_ns = (gint64) ((double) share_ns * ((double) get_length (piece) / (double) left_ns));

  span->cpu_left_ns -= share_ns;
  return share_ns;
}

/* A piece that is to be dropped loses its frame. */
static void
end_innermost_piece (Sweep *self, gint64 time_ns)
{
  OpenSpan span = self->open.items[--self->open.len];
  BdRawSpan *piece = &self->pieces.items[span.piece];

  piece->end_ns = time_ns;
  if (is_needless (piece, span.whole))
    piece->frame = BD_NONE;
  else
    {
      piece->cpu_ns = take_cpu (&span, piece);
      piece->flags |= span.is_continued ? BD_SPAN_CONTINUED : 0;
      span.is_continued = TRUE;
    }

  if (span.whole->end_ns > time_ns)
    bd_column_append (self->allocator, &self->interrupted, span);
}

/* The span that ends last is enough to keep the thread as busy as it was. */
static void
cut_all_but_last (Sweep *self)
{
  OpenSpan *spans = self->interrupted.items;

  for (; self->interrupted.len > 1; self->n_cut++)
    if (spans[--self->interrupted.len].whole->end_ns > spans->whole->end_ns)
      *spans = spans[self->interrupted.len];
}

static void
resume_interrupted (Sweep *self, gint64 time_ns)
{
  if (self->pieces.len > self->max_pieces)
    cut_all_but_last (self);

  while (self->interrupted.len > 0)
    start_piece (self, self->interrupted.items[--self->interrupted.len], time_ns);
}

static void
end_spans_until (Sweep *self, gint64 time_ns)
{
  for (gint64 end_ns; self->open.len > 0 && (end_ns = get_first_end (self)) <= time_ns;)
    {
      while (get_first_end (self) == end_ns)
        end_innermost_piece (self, end_ns);
      resume_interrupted (self, end_ns);
    }
}

static void
start_span (Sweep *self, const BdRawSpan *span)
{
  end_spans_until (self, span->start_ns);
  while (self->open.len > 0 &&
         get_length (self->open.items[self->open.len - 1].whole) < get_length (span))
    end_innermost_piece (self, span->start_ns);

  start_piece (self, (OpenSpan){ span, .cpu_left_ns = MIN (span->cpu_ns, BD_TIME_LIMIT) },
               span->start_ns);
  resume_interrupted (self, span->start_ns);
}

guint32
bd_span_crossings_resolve (BdRawSpans *spans, BdAllocator *allocator)
{
  if (!any_cross (spans, allocator))
    return 0;

  Sweep self = { allocator, .max_pieces = MIN ((guint64) spans->len * MAX_PIECES_PER_SPAN,
                                               (guint64) spans->len + MAX_EXTRA_PIECES) };
  guint32 n_kept = 0;

  for (guint32 i = 0; i < spans->len && !bd_allocator_failed (allocator); i++)
    start_span (&self, &spans->items[i]);
  end_spans_until (&self, BD_TIME_LIMIT);

  for (guint32 i = 0; i < self.pieces.len; i++)
    if (self.pieces.items[i].frame != BD_NONE)
      self.pieces.items[n_kept++] = self.pieces.items[i];

  bd_column_clear (&self.open);
  bd_column_clear (&self.interrupted);
  bd_column_clear (spans);
  *spans = self.pieces;
  spans->len = n_kept;
  return self.n_cut;
}
