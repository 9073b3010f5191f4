#include "formats/speedscope/bd-speedscope-calls.h"

/* The events of one instant. */
typedef struct
{
  const BdSpeedscopeEvent *first;
  const BdSpeedscopeEvent *end;
} Instant;

static void
open_call (BdSpeedscopeCalls *self, const BdSpeedscopeEvent *event, BdAllocator *allocator)
{
  if (!bd_column_reserve (allocator, &self->rows, 1) ||
      !bd_column_reserve (allocator, &self->stack, 1))
    return;

  self->rows.items[self->rows.len] = (BdSpeedscopeCall){
    .start = event->at,
    .frame = event->frame,
    .caller = self->stack.len > 0 ? self->stack.items[self->stack.len - 1] : BD_NONE,
    .namesake = self->innermost.items[event->frame],
    .is_in_stack = TRUE,
  };
  self->innermost.items[event->frame] = self->stack.items[self->stack.len++] = self->rows.len++;
}

static void
leave_call (BdSpeedscopeCalls *self, BdSpeedscopeValue at)
{
  BdSpeedscopeCall *call = &self->rows.items[self->stack.items[--self->stack.len]];

  call->end = at;
  call->is_in_stack = FALSE;
}

/* The calls inside the closed one end with it, unless an event of their own follows. Returns FALSE
 * if the frame is not open.
 */
static gboolean
close_call (BdSpeedscopeCalls *self, const BdSpeedscopeEvent *event)
{
  guint32 *innermost = &self->innermost.items[event->frame];

  if (*innermost == BD_NONE)
    return FALSE;

  BdSpeedscopeCall *call = &self->rows.items[*innermost];

  while (call->is_in_stack)
    leave_call (self, event->at);
  call->end = event->at;
  *innermost = call->namesake;
  return TRUE;
}

static gboolean
nests (BdSpeedscopeCalls *self, Instant instant, BdAllocator *allocator)
{
  BdIndexColumn *opened = &self->scratch;
  guint32 depth = self->stack.len;

  opened->len = 0;
  for (const BdSpeedscopeEvent *event = instant.first; event < instant.end; event++)
    {
      if (event->opens)
        bd_column_append (allocator, opened, event->frame);
      else if (opened->len > 0)
        {
          if (opened->items[--opened->len] != event->frame)
            return FALSE;
        }
      else if (depth == 0 || self->rows.items[self->stack.items[--depth]].frame != event->frame)
        return FALSE;
    }

  return TRUE;
}

/* Old calls close first, then new ones open, and then those close that took no time. */
static void
add_in_likely_order (BdSpeedscopeCalls *self, Instant instant, BdAllocator *allocator)
{
  BdIndexColumn *late = &self->scratch;
  guint32 n_events = (guint32) (instant.end - instant.first);

  late->len = 0;
  for (guint32 i = 0; i < n_events; i++)
    if (!instant.first[i].opens && !close_call (self, &instant.first[i]))
      bd_column_append (allocator, late, i);
  for (guint32 i = 0; i < n_events; i++)
    if (instant.first[i].opens)
      open_call (self, &instant.first[i], allocator);
  for (guint32 i = 0; i < late->len; i++)
    self->n_never_opened += !close_call (self, &instant.first[late->items[i]]);
}

static void
add_instant (BdSpeedscopeCalls *self, Instant instant, BdAllocator *allocator)
{
  if (!nests (self, instant, allocator))
    {
      self->n_out_of_order++;
      add_in_likely_order (self, instant, allocator);
      return;
    }

  for (const BdSpeedscopeEvent *event = instant.first; event < instant.end; event++)
    if (event->opens)
      open_call (self, event, allocator);
    else
      close_call (self, event);
}

static gboolean
is_before (BdSpeedscopeValue a, BdSpeedscopeValue b)
{
  return a.decimals == b.decimals
             ? a.digits < b.digits
             : bd_speedscope_value_to_double (a) < bd_speedscope_value_to_double (b);
}

void
bd_speedscope_calls_pair (BdSpeedscopeCalls *self,
                          const BdSpeedscopeProfile *profile,
                          guint32 n_frames,
                          BdAllocator *allocator)
{
  const BdSpeedscopeEvent *events = profile->events.items;
  BdSpeedscopeValue last = profile->end;

  self->rows.len = 0;
  while (self->innermost.len < n_frames && !bd_allocator_failed (allocator))
    bd_column_append (allocator, &self->innermost, BD_NONE);

  for (guint32 i = 0, next; i < profile->events.len && !bd_allocator_failed (allocator); i = next)
    {
      BdSpeedscopeValue at = events[i].at;

      for (next = i + 1; next < profile->events.len && events[next].at.digits == at.digits &&
                         events[next].at.decimals == at.decimals;)
        next++;

      self->n_out_of_order += i > 0 && is_before (at, events[i - 1].at);
      add_instant (self, (Instant){ events + i, events + next }, allocator);
      if (is_before (last, at))
        last = at;
    }

  self->n_never_closed += self->stack.len;
  while (self->stack.len > 0)
    leave_call (self, last);
  for (guint32 i = 0; i < self->rows.len; i++)
    self->innermost.items[self->rows.items[i].frame] = BD_NONE;
}

void
bd_speedscope_calls_clear (BdSpeedscopeCalls *self)
{
  bd_column_clear (&self->rows);
  bd_column_clear (&self->stack);
  bd_column_clear (&self->innermost);
  bd_column_clear (&self->scratch);
}
