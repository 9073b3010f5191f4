#include "formats/chrome/bd-trace-open-spans.h"

#include "formats/chrome/writers/bd-chromium-trace.h"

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
list_entries (const BdOpenSpans *open, const BdTrackBuilder *track, BdAllocator *allocator)
{
  Entries entries = { 0 };
  gint64 first_ns = BD_TIME_NEVER;

  for (const BdOpenSpan *row = open->items; row < open->items + open->len; row++)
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

void
bd_open_spans_settle (const BdOpenSpans *self, BdBuilder *builder, BdTrackBuilder *track)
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
