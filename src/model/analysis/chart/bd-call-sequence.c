#include "analysis/chart/bd-call-sequence.h"

#include "analysis/chart/bd-sample-clock.h"
#include "base/bd-time-sort.h"
#include "profile/bd-series-lookup.h"

/* Turns a thread's changes of path into calls. */
typedef struct
{
  const BdCallPathTable *paths;
  BdAllocator allocator;
  BD_COLUMN (BdCall) calls;
  BdIndexColumn entered; /* scratch: the paths to open, innermost first */
  BdCallIndex innermost;
  BdCallIndex last_kept; /* empty calls after this one are by-products, and are dropped */
} Recorder;

/* Confines spans to the stretches of time that a query leaves in. */
typedef struct
{
  Recorder *recorder;
  const BdRange *window;
  const BdRange *windows_end;
  gboolean is_open;
  BdCallPathIndex path;
} Gate;

/* Paths and calls are numbered after their parents, and BD_NONE wraps round to before them all. */
static gboolean
is_after (guint32 index, guint32 other)
{
  return index + 1 > other + 1;
}

static BdCallPathIndex
get_open_path (const Recorder *self)
{
  return self->innermost != BD_NONE ? self->calls.items[self->innermost].path : BD_NONE;
}

static void
close_call (Recorder *self, gint64 time_ns)
{
  BdCallIndex index = self->innermost;
  BdCall *call = &self->calls.items[index];

  call->end_ns = time_ns;
  self->innermost = call->parent;
  if (call->start_ns == time_ns && is_after (index, self->last_kept))
    self->calls.len = index;
}

static void
open_call (Recorder *self, BdCallPathIndex path, gint64 time_ns)
{
  BdCallIndex parent = self->innermost;

  if (!bd_column_reserve (&self->allocator, &self->calls, 1))
    return;

  self->innermost = self->calls.len++;
  self->calls.items[self->innermost] = (BdCall){
    .start_ns = time_ns,
    .function = bd_call_path_table_get_function (self->paths, path),
    .path = path,
    .parent = parent,
    .depth = parent != BD_NONE ? self->calls.items[parent].depth + 1 : 0,
  };
}

/* Climbs from both paths to where they meet, so the cost is that of the calls that change. */
static void
move_to (Recorder *self, BdCallPathIndex path, gint64 time_ns)
{
  for (BdCallPathIndex open = get_open_path (self); open != path; open = get_open_path (self))
    {
      if (is_after (open, path))
        close_call (self, time_ns);
      else
        {
          bd_column_append (&self->allocator, &self->entered, path);
          path = bd_call_path_table_get_parent (self->paths, path);
        }
    }

  while (self->entered.len > 0)
    open_call (self, self->entered.items[--self->entered.len], time_ns);
}

static void
keep_calls (Recorder *self)
{
  self->last_kept = self->calls.len - 1;
}

/* Whether a span starts just where a sibling of the same function ends. Over all spans in turn, the
 * climbs take linear time.
 */
static gboolean
follows_namesake (const BdSpan *spans, guint32 span)
{
  guint32 sibling = span - 1;

  while (sibling != spans[span].parent && spans[sibling].parent != spans[span].parent)
    sibling = spans[sibling].parent;

  return sibling != spans[span].parent && spans[sibling].end_ns == spans[span].start_ns &&
         spans[sibling].stack == spans[span].stack;
}

/* Rows that merge spans with samples do not change where a span follows its namesake. So at the
 * start of such a span, the open call of its function is closed. Returns whether one was.
 */
static gboolean
end_namesake (Recorder *self, const BdProfile *profile, const BdSpan *span)
{
  BdFunctionIndex function = bd_profile_get_stack_function (profile, span->stack);
  BdCallIndex call = self->innermost;

  while (call != BD_NONE && self->calls.items[call].function != function)
    call = self->calls.items[call].parent;
  if (call == BD_NONE || self->calls.items[call].start_ns >= span->start_ns)
    return FALSE;

  move_to (self, bd_call_path_table_get_parent (self->paths, self->calls.items[call].path),
           span->start_ns);
  return TRUE;
}

static void
record_samples (Recorder *self,
                const BdProfile *profile,
                const BdTrack *track,
                BdSeriesCursor cursor,
                const BdSampleClock *clock)
{
  guint32 n_spans = clock->series->durations_ns != NULL ? track->n_spans : 0;
  guint32 span = 0;
  gint64 end_ns = -BD_TIME_LIMIT;

  while (bd_series_cursor_next (&cursor))
    {
      BdRange range = bd_sample_clock_get_range (clock, &cursor);

      if (range.start_ns > end_ns)
        move_to (self, BD_NONE, end_ns);

      BdCallPathIndex path = self->paths->stack_paths[cursor.stack];

      move_to (self, path, range.start_ns);
      for (; span < n_spans && track->spans[span].start_ns < range.end_ns; span++)
        if (track->spans[span].start_ns >= range.start_ns &&
            follows_namesake (track->spans, span) &&
            end_namesake (self, profile, &track->spans[span]))
          move_to (self, path, track->spans[span].start_ns);

      keep_calls (self);
      end_ns = range.end_ns;
    }

  move_to (self, BD_NONE, end_ns);
}

static void
gate_move_to (Gate *self, BdCallPathIndex path, gint64 time_ns)
{
  while (self->window < self->windows_end)
    {
      gint64 edge_ns = self->is_open ? self->window->end_ns : self->window->start_ns;

      if (edge_ns > time_ns)
        break;

      move_to (self->recorder, self->is_open ? BD_NONE : self->path, edge_ns);
      self->window += self->is_open;
      self->is_open = !self->is_open;
    }

  self->path = path;
  if (self->is_open)
    move_to (self->recorder, path, time_ns);
}

/* Leaves the spans from @innermost up to, but not including, @ancestor. */
static void
leave_spans (Gate *gate, const BdSpan *spans, guint32 innermost, guint32 ancestor)
{
  const BdCallPathIndex *stack_paths = gate->recorder->paths->stack_paths;

  for (guint32 span = innermost; span != ancestor; span = spans[span].parent)
    {
      guint32 parent = spans[span].parent;

      gate_move_to (gate, parent != BD_NONE ? stack_paths[spans[parent].stack] : BD_NONE,
                    spans[span].end_ns);
    }
}

/* Going back to the parent after each span is what keeps two equal neighbours apart. */
static void
record_spans (Recorder *self, const BdTrack *track, const BdRange *windows, guint32 n_windows)
{
  Gate gate = { self, windows, windows + n_windows, FALSE, BD_NONE };

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];

      leave_spans (&gate, track->spans, i - 1, span->parent);
      gate_move_to (&gate, self->paths->stack_paths[span->stack], span->start_ns);
      if (span->start_ns == span->end_ns && gate.is_open && gate.path != BD_NONE)
        keep_calls (self);
    }

  leave_spans (&gate, track->spans, track->n_spans - 1, BD_NONE);
}

static gboolean
is_of_spans (const BdProfile *profile, const BdTrack *track, const BdSeries *series)
{
  if (track->n_spans == 0)
    return FALSE;
  if (series == NULL || series->times_ns == NULL)
    return TRUE;

  const BdSeries *self_time = bd_series_find (profile, track, BD_METRIC_TIME);

  return self_time != NULL && self_time->times_ns == series->times_ns;
}

BdCallSequence *
bd_call_sequence_new (const BdProfile *profile,
                      const BdCallPathTable *paths,
                      const BdRowFilter *filter,
                      BdTrackIndex track,
                      BdMetricIndex metric,
                      GError **error)
{
  const BdTrack *thread = &profile->tracks[track];
  const BdSeries *series = bd_track_get_series (thread, metric);
  g_autoptr (BdCallSequence) self = g_new0 (BdCallSequence, 1);
  Recorder recorder = { .paths = paths, .innermost = BD_NONE, .last_kept = BD_NONE };

  self->track = track;
  self->is_from_spans = is_of_spans (profile, thread, series);
  if (self->is_from_spans)
    {
      guint32 n_windows;
      const BdRange *windows = bd_row_filter_get_windows (filter, track, &n_windows);

      record_spans (&recorder, thread, windows, n_windows);
    }
  else if (series != NULL && series->times_ns != NULL)
    {
      BdSampleClock clock = bd_sample_clock (profile, thread, series);

      record_samples (&recorder, profile, thread,
                      bd_row_filter_walk (filter, track, metric, BD_RANGE_ALL), &clock);
    }

  self->calls = recorder.calls.items;
  self->n_calls = recorder.calls.len;
  bd_column_clear (&recorder.entered);
  return bd_allocator_check (&recorder.allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_call_sequence_free (BdCallSequence *self)
{
  g_free (self->calls);
  g_free (self);
}

BdCallIndex
bd_call_sequence_skip (const BdCallSequence *self, BdCallIndex call)
{
  const BdCall *calls = self->calls;
  BdCallIndex next = call + 1;

  /* All that starts before the call ends is below it; only empty calls at its end may follow. */
  if (next < self->n_calls)
    next += bd_time_lower_bound (&calls[next].start_ns, sizeof *calls, self->n_calls - next,
                                 calls[call].end_ns);
  while (next < self->n_calls && calls[next].depth > calls[call].depth)
    next++;

  return next;
}

gint64
bd_call_sequence_get_self_ns (const BdCallSequence *self, BdCallIndex call)
{
  gint64 self_ns = self->calls[call].end_ns - self->calls[call].start_ns;

  for (BdCallIndex child = call + 1; child < self->n_calls && self->calls[child].parent == call;
       child = bd_call_sequence_skip (self, child))
    self_ns -= self->calls[child].end_ns - self->calls[child].start_ns;

  return self_ns;
}

BdCallIndex
bd_call_sequence_find (const BdCallSequence *self, BdFunctionIndex function, BdRange range)
{
  BdCallIndex best = BD_NONE;
  gint64 best_shared_ns = 0;
  gint64 best_length_ns = G_MAXINT64;

  for (BdCallIndex i = 0; i < self->n_calls && self->calls[i].start_ns <= range.end_ns; i++)
    {
      const BdCall *call = &self->calls[i];
      gint64 shared_ns = MIN (call->end_ns, range.end_ns) - MAX (call->start_ns, range.start_ns);
      gint64 length_ns = call->end_ns - call->start_ns;

      if (call->function == function &&
          (shared_ns != best_shared_ns ? shared_ns > best_shared_ns : length_ns < best_length_ns))
        {
          best = i;
          best_shared_ns = shared_ns;
          best_length_ns = length_ns;
        }
    }

  return best;
}

GArray *
bd_call_sequence_dup_functions (const BdCallSequence *self, BdCallIndex call)
{
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (BdFunctionIndex));

  g_array_set_size (functions, self->calls[call].depth + 1);
  for (; call != BD_NONE; call = self->calls[call].parent)
    g_array_index (functions, BdFunctionIndex, self->calls[call].depth) =
        self->calls[call].function;

  return functions;
}

const BdSpan *
bd_call_sequence_find_span (const BdCallSequence *self, const BdProfile *profile, BdCallIndex call)
{
  const BdTrack *track = &profile->tracks[self->track];
  const BdCall *wanted = &self->calls[call];

  if (track->n_spans == 0)
    return NULL;

  for (guint32 i = bd_time_lower_bound (&track->spans->start_ns, sizeof (BdSpan), track->n_spans,
                                        wanted->start_ns);
       i < track->n_spans && track->spans[i].start_ns == wanted->start_ns; i++)
    {
      const BdSpan *span = &track->spans[i];

      /* Where samples are merged with the spans, their frames make a call deeper than its span. */
      if (span->end_ns == wanted->end_ns &&
          (span->depth >= wanted->depth || !self->is_from_spans) &&
          bd_profile_get_stack_function (profile, span->stack) == wanted->function)
        return span;
    }

  return NULL;
}

gboolean
bd_call_sequence_is_exact (const BdCallSequence *self, const BdProfile *profile, BdCallIndex call)
{
  return self->is_from_spans || bd_call_sequence_find_span (self, profile, call) != NULL;
}
