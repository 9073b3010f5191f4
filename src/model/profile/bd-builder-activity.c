#include "profile/bd-builder-private.h"

#include "base/bd-time-sort.h"

typedef struct
{
  gint64 time_ns;
  BdStackIndex stack;
  gboolean is_of_event; /* so it holds for a span that begins at the same time */
} Sample;

/* What the thread is in, inside one span. */
typedef struct
{
  gint64 end_ns;
  BdActivityKind kind;
  BdStackIndex base;    /* the span's own stack in the metric */
  guint32 n_outer;      /* how many frames of a sample lie outside the span */
  BdStackIndex sample;  /* the sampled stack that is open, or BD_NONE */
  BdStackIndex current; /* @base, and then the rest of the frames of @sample */
} Level;

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  guint8 *kinds;   /* a BdActivityKind for each frame */
  guint32 *depths; /* the number of frames of each stack that a span or a sample has */
  BdFrameIndex task_frame;
  BdIdMap grafts; /* by a level's base and number of outer frames, and a sampled stack */
  BdIndexColumn scratch;

  /* The rest is of one track. */
  BdRows *rows;
  BD_COLUMN (Sample) samples; /* by time, and followed by one at BD_TIME_NEVER */
  const Sample *next;
  BD_COLUMN (Level) levels; /* the first stands for the time outside all spans */
  gint64 done_ns;
} Merger;

void
bd_builder_set_activity_rules (BdBuilder *self, BdActivityRules rules, const char *task_name)
{
  self->activity_rules = rules;
  self->task_name = task_name;
}

static inline BdStackIndex
get_parent (const Merger *self, BdStackIndex stack)
{
  return self->builder->stacks.parents.items[stack];
}

static inline BdFrameIndex
get_frame (const Merger *self, BdStackIndex stack)
{
  return self->builder->stacks.keys.items[stack];
}

static inline BdFunctionIndex
get_function (const Merger *self, BdStackIndex stack)
{
  return self->builder->frames.rows.items[get_frame (self, stack)].function;
}

static inline BdActivityKind
get_kind (const Merger *self, BdStackIndex stack)
{
  return stack != BD_NONE ? self->kinds[get_frame (self, stack)] : BD_ACTIVITY_NO_STACK;
}

static inline gboolean
is_script (const Merger *self, BdStackIndex stack)
{
  return get_kind (self, stack) < BD_ACTIVITY_NO_SCRIPT;
}

static inline guint32
get_depth (const Merger *self, BdStackIndex stack)
{
  return stack != BD_NONE ? self->depths[stack] : 0;
}

static inline Level *
get_innermost (const Merger *self)
{
  return &self->levels.items[self->levels.len - 1];
}

/* Gives the time up to @time_ns to the innermost level. */
static void
advance (Merger *self, gint64 time_ns)
{
  BdStackIndex stack = get_innermost (self)->current;
  BdRows *rows = self->rows;
  guint32 last = rows->stacks.len - 1;
  gint64 start_ns = self->done_ns;

  self->done_ns = MAX (start_ns, time_ns);
  if (stack == BD_NONE || time_ns <= start_ns || bd_allocator_failed (self->allocator))
    return;

  if (rows->stacks.len > 0 && rows->stacks.items[last] == stack &&
      rows->times_ns.items[last] + rows->durations_ns.items[last] == start_ns)
    rows->durations_ns.items[last] += time_ns - start_ns;
  else
    {
      bd_column_append (self->allocator, &rows->stacks, stack);
      bd_column_append (self->allocator, &rows->times_ns, start_ns);
      bd_column_append (self->allocator, &rows->durations_ns, time_ns - start_ns);
    }
}

/* Returns the stack of @level with the inner frames of @sample below it. Each caller on the way is
 * remembered too, so the work is in proportion to the stacks that are new.
 */
static BdStackIndex
graft (Merger *self, const Level *level, BdStackIndex sample)
{
  guint64 scope = (guint64) level->n_outer << 32 | level->base;
  BdStackIndex stack = BD_NONE;

  for (; get_depth (self, sample) > level->n_outer &&
         (stack = bd_id_map_get (&self->grafts, scope, sample)) == BD_NONE;
       sample = get_parent (self, sample))
    bd_column_append (self->allocator, &self->scratch, sample);
  if (stack == BD_NONE)
    stack = level->base;

  while (self->scratch.len > 0)
    {
      sample = self->scratch.items[--self->scratch.len];
      stack = bd_builder_add_stack (self->builder, stack, get_frame (self, sample));
      bd_id_map_set (&self->grafts, self->allocator, scope, sample, stack);
    }

  return stack;
}

/* Opens the frames of @sample in the innermost level. Any sample but one of script closes all. */
static void
show (Merger *self, BdStackIndex sample)
{
  Level *level = get_innermost (self);

  if (!is_script (self, sample))
    sample = BD_NONE;
  if (sample != level->sample)
    level->current = graft (self, level, sample);
  level->sample = sample;
}

/* Returns the callers of @stack, itself included, that @other goes through as well. The lines that
 * the two are at do not matter.
 */
static BdStackIndex
keep_shared_frames (const Merger *self, BdStackIndex stack, BdStackIndex other)
{
  while (get_depth (self, other) > get_depth (self, stack))
    other = get_parent (self, other);
  while (get_depth (self, stack) > get_depth (self, other))
    stack = get_parent (self, stack);

  BdStackIndex shared = stack;

  for (; stack != other; stack = get_parent (self, stack), other = get_parent (self, other))
    if (get_function (self, stack) != get_function (self, other))
      shared = get_parent (self, stack);

  return shared;
}

/* The next span starts at @limit_ns. */
static void
take_sample (Merger *self, gint64 limit_ns)
{
  const Sample *sample = self->next++;

  if (get_innermost (self)->kind == BD_ACTIVITY_WORK)
    return;

  /* A lone sample just beside a task shows only that two clocks differ a little. */
  gboolean is_lone = self->levels.len == 1 &&
                     (self->next->time_ns >= limit_ns || !is_script (self, self->next->stack));

  advance (self, sample->time_ns);
  show (self, is_lone ? BD_NONE : sample->stack);
}

/* Takes the samples and the ends of spans that come before a span that starts at @time_ns. */
static void
run_until (Merger *self, gint64 time_ns)
{
  for (;;)
    {
      gint64 sample_ns = self->next->time_ns;
      gint64 end_ns = get_innermost (self)->end_ns;

      if (self->levels.len > 1 && end_ns <= MIN (sample_ns, time_ns))
        {
          advance (self, end_ns);
          self->levels.len--;
        }
      else if (sample_ns < time_ns)
        take_sample (self, time_ns);
      else
        return;
    }
}

/* The last sample may be a while old when a span begins. This brings the open frames up to date, as
 * far as the file lets it. The span that follows starts at @next_ns.
 */
static void
update_callers (Merger *self, BdRange span, BdActivityKind kind, gint64 next_ns)
{
  const Level *outer = get_innermost (self);
  const Sample *next = self->next;
  gboolean is_own = next->time_ns < span.end_ns && is_script (self, next->stack) &&
                    (next->is_of_event ? next->time_ns <= next_ns : next->time_ns < next_ns);

  if (outer->kind == BD_ACTIVITY_WORK)
    return;

  if (kind == BD_ACTIVITY_TASK || kind == BD_ACTIVITY_MICROTASKS || self->levels.len == 1)
    show (self, BD_NONE);
  else if ((next->is_of_event && next->time_ns == span.start_ns) ||
           (kind == BD_ACTIVITY_WORK && is_own))
    show (self, next->stack);
  else if (outer->kind == BD_ACTIVITY_TASK)
    show (self, BD_NONE);
}

/* Makes the level of a span that has a frame, below the frames that are open. */
static Level
nest (Merger *self, const BdSpan *span, BdActivityKind kind)
{
  const Level *outer = get_innermost (self);
  const Sample *next = self->next;
  BdStackIndex callers = outer->sample;
  BdFrameIndex frame = kind == BD_ACTIVITY_TASK ? self->task_frame : get_frame (self, span->stack);

  /* A frame that a sample in the span lacks had returned before the span began. */
  if (next->time_ns < span->end_ns && is_script (self, next->stack))
    callers = keep_shared_frames (self, callers, next->stack);

  BdStackIndex base = callers == outer->sample ? outer->current : graft (self, outer, callers);

  if (kind != BD_ACTIVITY_TASK || base == BD_NONE || get_frame (self, base) != frame)
    base = bd_builder_add_stack (self->builder, base, frame);

  return (Level){ span->end_ns, kind, base, MAX (outer->n_outer, get_depth (self, callers)),
                  BD_NONE,      base };
}

static void
enter_span (Merger *self, const BdSpan *span, gint64 next_ns)
{
  BdActivityKind kind = get_kind (self, span->stack);

  run_until (self, span->start_ns);
  advance (self, span->start_ns);
  if (kind == BD_ACTIVITY_DISPATCH && get_innermost (self)->kind >= BD_ACTIVITY_SCRIPT)
    kind = BD_ACTIVITY_WORK;
  update_callers (self, (BdRange){ span->start_ns, span->end_ns }, kind, next_ns);

  Level level = *get_innermost (self);

  level.end_ns = span->end_ns;
  if (kind == BD_ACTIVITY_HIDDEN_SCRIPT)
    level.kind = kind;
  else if (kind != BD_ACTIVITY_INTERRUPT)
    level = nest (self, span, kind);

  bd_column_append (self->allocator, &self->levels, level);
}

/* Returns the first span from @index on that takes part, or the number of spans. */
static guint32
skip_details (const Merger *self, const BdTrack *track, guint32 index)
{
  for (; index < track->n_spans; index++)
    {
      BdActivityKind kind = get_kind (self, track->spans[index].stack);

      if (kind != BD_ACTIVITY_SKIPPED && kind < BD_ACTIVITY_NO_SCRIPT &&
          track->spans[index].end_ns > track->spans[index].start_ns)
        break;
    }

  return index;
}

/* V8 has no stack for a sample in a GC, so the one before it holds. Now and then it also fails to
 * walk the stack: one sample without script, between two with the same outermost function, is taken
 * for such a failure.
 */
static void
mend_samples (const Merger *self, Sample *samples, guint32 n_samples)
{
  BdStackIndex before = BD_NONE;

  for (guint32 i = 0; i < n_samples; i++)
    {
      BdStackIndex stack = samples[i].stack;
      BdStackIndex after = i + 1 < n_samples ? samples[i + 1].stack : BD_NONE;
      BdActivityKind kind = get_kind (self, stack);

      if (i > 0 &&
          (kind == BD_ACTIVITY_NO_STACK ||
           (kind == BD_ACTIVITY_NO_SCRIPT && is_script (self, before) && is_script (self, after) &&
            keep_shared_frames (self, before, after) != BD_NONE)))
        samples[i].stack = samples[i - 1].stack;
      before = stack;
    }
}

static void
list_samples (Merger *self, const BdTrackBuilder *track)
{
  const BdRows *rows = NULL;

  for (guint i = track->rows->len; i-- > 0;)
    if (((const BdRows *) track->rows->pdata[i])->are_samples)
      rows = track->rows->pdata[i];

  guint32 n_events = track->event_stacks.len;
  guint32 n_rows = rows != NULL ? rows->times_ns.len : 0;

  self->samples.len = 0;
  if (!bd_column_reserve (self->allocator, &self->samples, (gsize) n_events + n_rows + 1))
    return;

  Sample *samples = self->samples.items;
  const BdEventStack *events = track->event_stacks.items;
  g_autofree guint32 *order =
      bd_time_sort_order (self->allocator, (const gint64 *) events, sizeof *events, n_events);

  for (guint32 i = 0; i < n_rows; i++)
    samples[n_events + i] = (Sample){ rows->times_ns.items[i], rows->stacks.items[i], FALSE };
  bd_time_sort_rows (self->allocator, samples + n_events, n_rows, sizeof *samples);
  mend_samples (self, samples + n_events, n_rows);

  /* The samples move forward, to where they belong among the events. */
  for (guint32 i = 0, row = 0; i < n_events; i++)
    {
      BdEventStack event = events[order != NULL ? order[i] : i];

      for (; row < n_rows && samples[n_events + row].time_ns < event.time_ns; row++)
        samples[i + row] = samples[n_events + row];
      samples[i + row] = (Sample){ event.time_ns, event.stack, TRUE };
    }

  self->samples.len = n_events + n_rows;
  samples[self->samples.len] = (Sample){ BD_TIME_NEVER, BD_NONE };
  self->next = samples;
}

/* Returns whether the track has both spans that take part and samples. */
static gboolean
merge_track (Merger *self, BdTrackBuilder *builder, const BdTrack *track, BdMetricIndex metric)
{
  guint32 first = skip_details (self, track, 0);

  list_samples (self, builder);
  if (self->samples.len == 0 && first == track->n_spans)
    return FALSE;

  self->rows = bd_track_builder_add_rows (builder);
  self->done_ns = -BD_TIME_LIMIT;
  self->levels.len = 1;
  self->levels.items[0] = (Level){ BD_TIME_NEVER, BD_ACTIVITY_TASK, BD_NONE, 0, BD_NONE, BD_NONE };
  bd_rows_measure_durations (self->rows, metric);

  for (guint32 i = first, next; i < track->n_spans && !bd_allocator_failed (self->allocator);
       i = next)
    {
      next = skip_details (self, track, i + 1);
      enter_span (self, &track->spans[i],
                  next < track->n_spans ? track->spans[next].start_ns : BD_TIME_NEVER);
    }
  if (!bd_allocator_failed (self->allocator))
    run_until (self, BD_TIME_NEVER);

  return self->samples.len > 0 && first < track->n_spans;
}

/* Returns FALSE on failure. */
static gboolean
prepare (Merger *self)
{
  BdBuilder *builder = self->builder;
  BdStringId task_name = bd_builder_add_string (builder, builder->task_name);

  self->task_frame = bd_builder_add_plain_frame (builder, &(BdFunction){ .name = task_name }, 0);
  self->kinds = bd_allocator_new0 (self->allocator, guint8, builder->frames.rows.len);
  self->depths = bd_allocator_new0 (self->allocator, guint32, builder->stacks.keys.len);
  if (!bd_column_reserve (self->allocator, &self->levels, 1) ||
      bd_allocator_failed (self->allocator))
    return FALSE;

  for (BdFrameIndex frame = 0; frame < builder->frames.rows.len; frame++)
    self->kinds[frame] = (guint8) builder->activity_rules (
        builder, &builder->functions.rows.items[builder->frames.rows.items[frame].function]);
  for (BdStackIndex stack = 0; stack < builder->stacks.keys.len; stack++)
    self->depths[stack] = get_depth (self, get_parent (self, stack)) + 1;

  return TRUE;
}

void
bd_builder_merge_activity (BdBuilder *self, const BdTrack *tracks)
{
  if (self->activity_rules == NULL || bd_builder_should_stop (self))
    return;

  Merger merger = { self, &self->allocator };
  BdMetricIndex metric = bd_builder_add_metric (self, BD_METRIC_ACTIVITY, BD_UNIT_NS);
  gboolean is_ready = prepare (&merger);

  for (guint t = 0; is_ready && t < self->tracks->len && !bd_builder_should_stop (self); t++)
    if (merge_track (&merger, self->tracks->pdata[t], &tracks[t], metric))
      bd_builder_set_default_metric (self, metric);

  g_free (merger.kinds);
  g_free (merger.depths);
  bd_id_map_clear (&merger.grafts);
  bd_column_clear (&merger.scratch);
  bd_column_clear (&merger.samples);
  bd_column_clear (&merger.levels);
}
