#include "profile/bd-builder-private.h"

#include "base/bd-time-sort.h"
#include "profile/bd-span-crossings.h"

/* Raw spans become spans where they lie. */
G_STATIC_ASSERT (sizeof (BdRawSpan) == sizeof (BdSpan));

typedef struct
{
  guint32 span;
  gint64 resumed_ns; /* when it last became the innermost */
  gint64 self_ns;
  gint64 cpu_ns;        /* -1 if unknown */
  gint64 callee_cpu_ns; /* as far as it is known */
  guint32 last_row;     /* its rows so far form a list through Nesting.previous_rows */
} OpenSpan;

/* The state of one track. It has stacks of its own at first, so that tracks nest in parallel. */
typedef struct
{
  BdAllocator *allocator;
  BdPrefixTree stacks;
  BdSpan *spans;
  BdRows *rows;
  BdWeightColumn *cpu; /* NULL if it is not measured */
  BdIndexColumn previous_rows;
  BD_COLUMN (OpenSpan) open;
  guint32 n_cut;
} Nesting;

typedef struct
{
  const GPtrArray *tracks;
  BdMetricIndex time_metric;
  BdMetricIndex cpu_metric; /* BD_NONE if samples have it already */
  Nesting *nestings;
} AllNestings;

static gint64
find_last_event (const BdTrackBuilder *track)
{
  gint64 last_ns = bd_track_builder_find_row_times (track).end_ns;

  for (guint32 i = 0; i < track->spans.len; i++)
    {
      const BdRawSpan *span = &track->spans.items[i];

      last_ns = MAX (last_ns, span->end_ns != BD_TIME_NEVER ? span->end_ns : span->start_ns);
    }

  /* The end of a marker may have been written by another thread. */
  for (guint32 i = 0; i < track->markers.len; i++)
    if (!(track->markers.items[i].flags & BD_MARKER_NO_START))
      last_ns = MAX (last_ns, track->markers.items[i].start_ns);
  for (guint32 i = 0; i < track->flow_events.len; i++)
    last_ns = MAX (last_ns, track->flow_events.items[i].time_ns);

  return last_ns;
}

void
bd_track_builder_close_spans (BdTrackBuilder *track)
{
  BdRawSpan *spans = track->spans.items;
  gboolean any_is_open = FALSE;

  for (guint32 i = 0; i < track->spans.len; i++)
    {
      spans[i].end_ns = MAX (spans[i].start_ns, spans[i].end_ns);
      any_is_open |= spans[i].end_ns == BD_TIME_NEVER;
    }

  track->cut_ns = any_is_open ? find_last_event (track) : BD_TIME_NEVER;
  for (guint32 i = 0; any_is_open && i < track->spans.len; i++)
    if (spans[i].end_ns == BD_TIME_NEVER)
      spans[i].end_ns = track->cut_ns;
    else if (spans[i].end_ns == track->cut_ns)
      spans[i].flags |= BD_SPAN_ENDS_AT_CUT;
}

static int
compare_longest_first (gconstpointer a, gconstpointer b, gpointer user_data)
{
  gint64 a_ns = ((const BdRawSpan *) a)->end_ns;
  gint64 b_ns = ((const BdRawSpan *) b)->end_ns;

  return (a_ns < b_ns) - (a_ns > b_ns);
}

static void
sort_parents_first (BdAllocator *allocator, BdRawSpan *spans, guint32 n_spans)
{
  bd_time_sort_rows (allocator, spans, n_spans, sizeof *spans);

  for (guint32 start = 0, end; start < n_spans; start = end)
    {
      gboolean is_sorted = TRUE;

      for (end = start + 1; end < n_spans && spans[end].start_ns == spans[start].start_ns; end++)
        is_sorted = is_sorted && spans[end].end_ns <= spans[end - 1].end_ns;

      if (!is_sorted)
        g_qsort_with_data (spans + start, (int) (end - start), sizeof *spans, compare_longest_first,
                           NULL);
    }
}

/* Gives the innermost span the time from when it was resumed to @end_ns. */
static void
add_self_row (Nesting *self, OpenSpan *open, gint64 end_ns)
{
  BdAllocator *allocator = self->allocator;
  BdRows *rows = self->rows;

  if (self->cpu != NULL)
    {
      bd_column_append (allocator, self->cpu, 0);
      bd_column_append (allocator, &self->previous_rows, open->last_row);
      open->last_row = rows->stacks.len;
    }

  bd_column_append (allocator, &rows->stacks, self->spans[open->span].stack);
  bd_column_append (allocator, &rows->times_ns, open->resumed_ns);
  bd_column_append (allocator, &rows->durations_ns, end_ns - open->resumed_ns);
  open->self_ns += end_ns - open->resumed_ns;
}

/* The file does not say when in a span its CPU time was used, so it is spread over its self time,
 * in whole nanoseconds that add up exactly.
 */
static void
spread_cpu (Nesting *self, const OpenSpan *open, gint64 cpu_ns)
{
  gint64 self_ns = open->self_ns;

  for (guint32 row = open->last_row; row != BD_NONE; row = self->previous_rows.items[row])
    {
      gint64 duration_ns = self->rows->durations_ns.items[row];
      gint64 share_ns =
          duration_ns == self_ns
              ? cpu_ns
              : (gint64) ((double) cpu_ns * ((double) duration_ns / (double) self_ns));

      self->cpu->items[row] = (double) share_ns;
      cpu_ns -= share_ns;
      self_ns -= duration_ns;
    }
}

static void
close_innermost (Nesting *self)
{
  OpenSpan *open = &self->open.items[--self->open.len];
  gint64 end_ns = self->spans[open->span].end_ns;
  gint64 own_cpu_ns = self->cpu != NULL ? open->cpu_ns - open->callee_cpu_ns : 0;

  if (end_ns > open->resumed_ns || (own_cpu_ns > 0 && open->last_row == BD_NONE))
    add_self_row (self, open, end_ns);
  if (own_cpu_ns > 0 && !bd_allocator_failed (self->allocator))
    spread_cpu (self, open, own_cpu_ns);

  if (self->open.len > 0)
    {
      OpenSpan *parent = open - 1;

      parent->resumed_ns = end_ns;
      parent->callee_cpu_ns += MAX (open->cpu_ns, open->callee_cpu_ns);
      parent->callee_cpu_ns = MIN (parent->callee_cpu_ns, BD_TIME_LIMIT);
    }
}

static void
open_span (Nesting *self, guint32 index)
{
  BdRawSpan raw;

  memcpy (&raw, &self->spans[index], sizeof raw);
  while (self->open.len > 0 &&
         self->spans[self->open.items[self->open.len - 1].span].end_ns <= raw.start_ns)
    close_innermost (self);

  BdSpan span = {
    raw.start_ns, raw.end_ns, BD_NONE, BD_NONE, self->open.len, raw.payload, raw.flags
  };

  if (self->open.len > 0)
    {
      OpenSpan *caller = &self->open.items[self->open.len - 1];
      const BdSpan *parent = &self->spans[caller->span];

      span.parent = caller->span;
      span.stack = parent->stack;
      if (span.start_ns > caller->resumed_ns)
        add_self_row (self, caller, span.start_ns);
    }

  span.stack = bd_prefix_tree_add (&self->stacks, self->allocator, span.stack, raw.frame);
  memcpy (&self->spans[index], &span, sizeof span);
  bd_column_append (self->allocator, &self->open,
                    (OpenSpan){ .span = index,
                                .resumed_ns = span.start_ns,
                                .cpu_ns = CLAMP (raw.cpu_ns, -1, BD_TIME_LIMIT),
                                .last_row = BD_NONE });
}

static gboolean
has_cpu_time (const BdTrackBuilder *track)
{
  for (guint32 i = 0; i < track->spans.len; i++)
    if (track->spans.items[i].cpu_ns >= 0)
      return TRUE;

  return FALSE;
}

static void
nest_track (guint32 index, BdAllocator *allocator, gpointer data)
{
  const AllNestings *all = data;
  BdTrackBuilder *track = all->tracks->pdata[index];

  if (track->spans.len == 0)
    return;

  Nesting self = { allocator, .rows = bd_track_builder_add_rows (track) };

  bd_rows_measure_durations (self.rows, all->time_metric);
  if (all->cpu_metric != BD_NONE && has_cpu_time (track))
    self.cpu = bd_rows_measure (self.rows, all->cpu_metric);

  sort_parents_first (allocator, track->spans.items, track->spans.len);
  if (!bd_allocator_failed (allocator))
    self.n_cut = bd_span_crossings_resolve (&track->spans, allocator);

  self.spans = (gpointer) track->spans.items;
  for (guint32 i = 0; i < track->spans.len && !bd_allocator_failed (allocator); i++)
    open_span (&self, i);
  while (self.open.len > 0)
    close_innermost (&self);

  bd_column_clear (&self.open);
  bd_column_clear (&self.previous_rows);
  all->nestings[index] = self;
}

/* Moves the track's own stacks to the builder's table, and its spans to @out. */
static void
adopt_spans (BdBuilder *self, BdTrackBuilder *track, const Nesting *nesting, BdTrack *out)
{
  const BdPrefixTree *own = &nesting->stacks;
  g_autofree BdStackIndex *stacks =
      bd_allocator_new0 (&self->allocator, BdStackIndex, own->keys.len);

  if (stacks == NULL)
    return;

  for (guint32 i = 0; i < own->keys.len; i++)
    {
      guint32 parent = own->parents.items[i];

      stacks[i] = bd_builder_add_stack (self, parent != BD_NONE ? stacks[parent] : BD_NONE,
                                        own->keys.items[i]);
    }

  for (guint32 row = 0; row < nesting->rows->stacks.len; row++)
    nesting->rows->stacks.items[row] = stacks[nesting->rows->stacks.items[row]];
  for (guint32 i = 0; i < track->spans.len; i++)
    nesting->spans[i].stack = stacks[nesting->spans[i].stack];

  out->n_spans = track->spans.len;
  out->spans = bd_profile_keep_column (self->profile, &track->spans);
}

/* Returns the metric of that id if it measures any rows, or else BD_NONE. */
static BdMetricIndex
find_metric_in_use (const BdBuilder *self, const char *id)
{
  BdMetricIndex metric =
      bd_id_map_get (&self->metric_ids, 0, bd_profile_find_string (self->profile, id));

  for (guint t = 0; metric != BD_NONE && t < self->tracks->len; t++)
    {
      const BdTrackBuilder *track = self->tracks->pdata[t];

      for (guint r = 0; r < track->rows->len; r++)
        {
          const BdRows *rows = track->rows->pdata[r];

          for (guint m = 0; rows->stacks.len > 0 && m < rows->measures->len; m++)
            if (((const BdMeasure *) rows->measures->pdata[m])->metric == metric)
              return metric;
        }
    }

  return BD_NONE;
}

/* `time` is to be that of the spans. */
static void
rename_sample_time (BdBuilder *self)
{
  BdMetricIndex metric = find_metric_in_use (self, BD_METRIC_TIME);

  if (metric == BD_NONE)
    return;

  bd_id_map_set (&self->metric_ids, &self->allocator, 0, self->metrics.items[metric].id, BD_NONE);
  self->metrics.items[metric].id = bd_builder_add_string (self, BD_METRIC_SAMPLE_TIME);
}

static gboolean
has_spans (const BdBuilder *self)
{
  for (guint i = 0; i < self->tracks->len; i++)
    if (((const BdTrackBuilder *) self->tracks->pdata[i])->spans.len > 0)
      return TRUE;

  return FALSE;
}

void
bd_builder_nest_spans (BdBuilder *self, BdTrack *tracks)
{
  if (!has_spans (self))
    return;

  rename_sample_time (self);

  g_autofree Nesting *nestings = bd_allocator_new0 (&self->allocator, Nesting, self->tracks->len);
  AllNestings all = { self->tracks, bd_builder_add_metric (self, BD_METRIC_TIME, BD_UNIT_NS),
                      BD_NONE, nestings };
  gulong n_cut = 0;

  if (find_metric_in_use (self, BD_METRIC_CPU) == BD_NONE)
    all.cpu_metric = bd_builder_add_metric (self, BD_METRIC_CPU, BD_UNIT_NS);
  bd_builder_for_each_track (self, nest_track, &all);

  for (guint i = 0; nestings != NULL && i < self->tracks->len; i++)
    {
      if (nestings[i].rows != NULL)
        adopt_spans (self, self->tracks->pdata[i], &nestings[i], &tracks[i]);
      n_cut += nestings[i].n_cut;
      bd_prefix_tree_clear (&nestings[i].stacks);
    }

  if (n_cut > 0)
    bd_builder_warn (self, BD_WARN_SPANS_CUT, n_cut);
}
