#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/common/bd-dotnet-leaves.h"
#include "formats/speedscope/bd-speedscope-calls.h"
#include "io/json/bd-json-path.h"

/* What the programs that write speedscope files mean by a frame, which the format leaves open. */
typedef struct
{
  BdFrameIndex frame;
  gboolean is_self_time; /* it is no function, and stands for its caller's own time */
  gboolean is_cpu_time;  /* it also says that the thread was running */
} Meaning;

static Meaning
interpret_frame (const BdSpeedscopeDocument *document,
                 const BdSpeedscopeFrame *frame,
                 BdBuilder *builder)
{
  BdFunction function = { frame->name, frame->file, .column = frame->column };
  BdFrame row = { 0 };
  BdSlice name = bd_builder_get_string (builder, frame->name);
  BdDotnetLeaf leaf = frame->file == 0 ? bd_dotnet_leaf_from_name (name) : BD_DOTNET_LEAF_NONE;
  gboolean is_pyinstrument =
      bd_slice_has_prefix (bd_builder_get_string (builder, document->exporter), "pyinstrument");

  /* pyinstrument gives a function's own time as a child, if the function has other children. */
  gboolean is_pyinstrument_self = is_pyinstrument && bd_slice_is (name, "[self]");

  /* JavaScript tools and Backdraft give the line and the column of the definition. pyinstrument
   * gives only its line. py-spy and rbspy give the line being executed, and no column.
   */
  if (frame->has_column || is_pyinstrument)
    function.line = frame->line;
  else
    row.line = frame->line;

  row.function = bd_builder_add_function (builder, &function);
  return (Meaning){
    .frame = bd_builder_add_frame (builder, &row),
    .is_self_time = leaf != BD_DOTNET_LEAF_NONE || is_pyinstrument_self,
    .is_cpu_time = leaf == BD_DOTNET_LEAF_MANAGED,
  };
}

typedef struct
{
  BdSpeedscopeDocument *document;
  BdBuilder *builder;
  BdAllocator *allocator;
  Meaning *meanings; /* of each of the file's frames */
  BdSpeedscopeCalls *calls;
  gboolean has_spans;
  guint64 n_negative_times;
  guint64 n_negative_weights;
  guint64 n_surplus_weights;
} Converter;

/* A call in another unit than time. */
typedef struct
{
  double start;
  double end;
  guint32 frame;
  BdStackIndex stack;
} Stretch;

typedef BD_COLUMN (Stretch) Stretches;

static BdStackIndex
push_frame (gpointer user_data, BdStackIndex caller, guint64 index)
{
  Converter *self = user_data;
  const Meaning *meaning = &self->meanings[index];

  if (meaning->is_self_time && caller != BD_NONE)
    return caller;

  return bd_builder_add_stack (self->builder, caller, meaning->frame);
}

static gint64
to_ns (const BdSpeedscopeProfile *profile, BdSpeedscopeValue value)
{
  return bd_speedscope_value_scale (value, profile->unit_decimals);
}

static void
append_stack (Converter *self, BdRows *rows, guint32 node)
{
  bd_column_append (self->allocator, &rows->stacks,
                    bd_pending_stacks_get (&self->document->stacks, node));
}

/* Puts the spans of @stack on the track, for one sample. Those that it shares with the sample
 * before grow instead. @open holds those of that sample, from the root.
 */
static void
grow_spans (Converter *self,
            BdRawSpans *spans,
            BdIndexColumn *open,
            BdStackIndex stack,
            BdRange range)
{
  g_auto (BdIndexColumn) frames = { 0 };

  for (; stack != BD_NONE; stack = bd_builder_get_stack_parent (self->builder, stack))
    bd_column_append (self->allocator, &frames, bd_builder_get_stack_frame (self->builder, stack));

  for (guint32 depth = 0; depth < frames.len && !bd_allocator_failed (self->allocator); depth++)
    {
      BdFrameIndex frame = frames.items[frames.len - 1 - depth];

      if (depth < open->len && spans->items[open->items[depth]].frame == frame)
        {
          spans->items[open->items[depth]].end_ns = range.end_ns;
          continue;
        }

      open->len = depth;
      bd_column_append (self->allocator, open, spans->len);
      bd_column_append (self->allocator, spans,
                        (BdRawSpan){ range.start_ns, range.end_ns, -1, frame });
    }

  open->len = MIN (open->len, frames.len);
}

/* Where a file has spans, `time` is theirs. It would leave out the threads that have only samples.
 */
static void
add_samples_as_spans (Converter *self, const BdRows *rows, BdTrackBuilder *track)
{
  g_auto (BdIndexColumn) open = { 0 };

  for (guint32 i = 0; i < rows->stacks.len && !bd_allocator_failed (self->allocator); i++)
    {
      gint64 start_ns = rows->times_ns.items[i];

      grow_spans (self, &track->spans, &open, rows->stacks.items[i],
                  (BdRange){ start_ns, start_ns + rows->durations_ns.items[i] });
    }
}

static gboolean
has_spans (const BdSpeedscopeDocument *document)
{
  for (guint32 i = 0; i < document->profiles.len; i++)
    if (document->profiles.items[i].unit == BD_UNIT_NS &&
        document->profiles.items[i].events.len > 0)
      return TRUE;

  return FALSE;
}

/* The file has no times for samples. As in speedscope, each starts where the last one ended. */
static void
add_timed_samples (Converter *self, const BdSpeedscopeProfile *profile, BdTrackBuilder *track)
{
  BdRows *rows = bd_track_builder_add_samples (track);
  gint64 time_ns = to_ns (profile, profile->start);

  bd_rows_measure_durations (rows,
                             bd_builder_add_metric (self->builder, BD_METRIC_TIME, BD_UNIT_NS));

  for (guint32 i = 0; i < profile->samples.len; i++)
    {
      gint64 duration_ns = to_ns (profile, profile->weights.items[i]);

      /* The writer's clock stepped back. */
      self->n_negative_times += duration_ns < 0;
      duration_ns = MAX (duration_ns, 0);

      append_stack (self, rows, profile->samples.items[i]);
      bd_column_append (self->allocator, &rows->times_ns, time_ns);
      bd_column_append (self->allocator, &rows->durations_ns, duration_ns);
      time_ns = MIN (time_ns + duration_ns, BD_TIME_LIMIT);
    }

  if (self->has_spans)
    add_samples_as_spans (self, rows, track);
}

/* Leaves that are no functions become their callers' own time, and some their CPU time too. */
static void
fold_leaves (Converter *self, BdRawSpans *spans)
{
  const BdSpeedscopeCall *calls = self->calls->rows.items;
  guint32 n_kept = 0;

  for (guint32 i = spans->len; i-- > 0;)
    {
      BdRawSpan *span = &spans->items[i];

      if (self->meanings[calls[i].frame].is_cpu_time)
        span->cpu_ns = CLAMP (span->end_ns - span->start_ns, 0, BD_TIME_LIMIT);
      if (span->cpu_ns > 0 && calls[i].caller != BD_NONE)
        {
          gint64 *caller_ns = &spans->items[calls[i].caller].cpu_ns;

          *caller_ns = MIN (MAX (*caller_ns, 0) + span->cpu_ns, BD_TIME_LIMIT);
        }
    }

  for (guint32 i = 0; i < spans->len; i++)
    if (!self->meanings[calls[i].frame].is_self_time || calls[i].caller == BD_NONE)
      spans->items[n_kept++] = spans->items[i];
  spans->len = n_kept;
}

static void
add_spans (Converter *self, const BdSpeedscopeProfile *profile, BdTrackBuilder *track)
{
  gboolean has_leaves = FALSE;

  for (guint32 i = 0; i < self->calls->rows.len; i++)
    {
      const BdSpeedscopeCall *call = &self->calls->rows.items[i];

      has_leaves |= self->meanings[call->frame].is_self_time;
      bd_column_append (self->allocator, &track->spans,
                        (BdRawSpan){
                            .start_ns = to_ns (profile, call->start),
                            .end_ns = to_ns (profile, call->end),
                            .cpu_ns = -1,
                            .frame = self->meanings[call->frame].frame,
                        });
    }

  if (has_leaves && !bd_allocator_failed (self->allocator))
    fold_leaves (self, &track->spans);
}

static BdMetricIndex
add_untimed_metric (BdBuilder *builder, BdUnit unit)
{
  if (unit == BD_UNIT_NONE)
    return bd_builder_add_metric (builder, BD_METRIC_WEIGHT, unit);

  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_ALLOC_BYTES, unit);

  bd_builder_set_metric_note (builder, metric, BD_NOTE_BYTES_AS_GIVEN);
  return metric;
}

static int
compare_parents_first (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Stretch *first = a;
  const Stretch *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;

  return (first->end < second->end) - (first->end > second->end);
}

static Stretches
sort_calls (Converter *self)
{
  Stretches sorted = { 0 };

  for (guint32 i = 0; i < self->calls->rows.len; i++)
    {
      const BdSpeedscopeCall *call = &self->calls->rows.items[i];

      bd_column_append (self->allocator, &sorted,
                        (Stretch){ bd_speedscope_value_to_double (call->start),
                                   bd_speedscope_value_to_double (call->end), call->frame });
    }

  g_qsort_with_data (sorted.items, (int) sorted.len, sizeof (Stretch), compare_parents_first, NULL);
  return sorted;
}

/* Calls in another unit than time become rows: a stack weighs the distance to the next event. */
static void
add_untimed_calls (Converter *self, BdRows *rows, BdWeightColumn *weights)
{
  Stretches calls = sort_calls (self);
  Stretches open = { 0 };
  double done = -G_MAXDOUBLE;

  for (guint32 i = 0; i <= calls.len; i++)
    {
      double next = i < calls.len ? calls.items[i].start : G_MAXDOUBLE;

      for (; open.len > 0; open.len--)
        {
          const Stretch *innermost = &open.items[open.len - 1];
          double until = MIN (innermost->end, next);

          if (until > done)
            {
              bd_column_append (self->allocator, &rows->stacks, innermost->stack);
              bd_column_append (self->allocator, weights, until - done);
              done = until;
            }
          if (innermost->end > next)
            break;
        }

      if (i < calls.len)
        {
          BdStackIndex caller = open.len > 0 ? open.items[open.len - 1].stack : BD_NONE;

          calls.items[i].stack = push_frame (self, caller, calls.items[i].frame);
          bd_column_append (self->allocator, &open, calls.items[i]);
          done = next;
        }
    }

  bd_column_clear (&open);
  bd_column_clear (&calls);
}

static void
add_untimed_rows (Converter *self, const BdSpeedscopeProfile *profile, BdTrackBuilder *track)
{
  BdRows *rows = bd_track_builder_add_rows (track);
  BdWeightColumn *weights =
      bd_rows_measure (rows, add_untimed_metric (self->builder, profile->unit));

  for (guint32 i = 0; i < profile->samples.len; i++)
    {
      self->n_negative_weights += profile->weights.items[i].digits < 0;
      append_stack (self, rows, profile->samples.items[i]);
      bd_column_append (self->allocator, weights,
                        bd_speedscope_value_to_double (profile->weights.items[i]));
    }

  add_untimed_calls (self, rows, weights);
}

static void
add_profile (Converter *self, const BdSpeedscopeProfile *profile)
{
  BdTrackBuilder *track = bd_builder_add_track (self->builder);

  track->tid = bd_builder_add_number (self->builder, track->index + 1);
  track->name = profile->name;

  /* rbspy gives each process the weights of all, which are equal. */
  self->n_surplus_weights += profile->weights.len - profile->samples.len;
  bd_speedscope_calls_pair (self->calls, profile, self->document->frames.len, self->allocator);

  if (profile->unit != BD_UNIT_NS)
    add_untimed_rows (self, profile, track);
  else if (profile->events.len > 0)
    add_spans (self, profile, track);
  else
    add_timed_samples (self, profile, track);
}

static void
warn_of_slips (const Converter *self)
{
  gulong n;

  if ((n = self->n_negative_times) > 0)
    bd_builder_warn (self->builder, BD_WARN_DURATIONS_NEGATIVE, n);
  if ((n = self->n_negative_weights) > 0)
    bd_builder_warn (self->builder, BD_WARN_WEIGHTS_NEGATIVE, n);
  if ((n = self->n_surplus_weights) > 0)
    bd_builder_warn (self->builder, BD_WARN_WEIGHTS_WITHOUT_SAMPLE, n);
  if ((n = self->calls->n_out_of_order) > 0)
    bd_builder_warn (self->builder, BD_WARN_EVENTS_OUT_OF_ORDER, n);
  if ((n = self->calls->n_never_opened) > 0)
    bd_builder_warn (self->builder, BD_WARN_FRAMES_NEVER_OPENED, n);
  if ((n = self->calls->n_never_closed) > 0)
    bd_builder_warn (self->builder, BD_WARN_FRAMES_NEVER_CLOSED, n);
}

static void
read_speedscope (BdInput *input, BdBuilder *builder)
{
  g_auto (BdSpeedscopeDocument) document = { 0 };
  g_auto (BdSpeedscopeCalls) calls = { 0 };
  Converter self = { &document, builder, bd_builder_get_allocator (builder), .calls = &calls };
  g_auto (BdJson) json;

  bd_json_init (&json, input);
  bd_speedscope_document_read (&document, &json, builder);
  if (bd_allocator_failed (self.allocator))
    return;

  if (document.n_frames_needed > document.frames.len)
    {
      bd_input_fail (input, BD_ERROR_MALFORMED, _ ("frame %u is used but is not in the file"),
                     document.n_frames_needed - 1);
      return;
    }

  g_autofree Meaning *meanings = self.meanings =
      bd_allocator_new0 (self.allocator, Meaning, document.frames.len);

  if (bd_allocator_failed (self.allocator))
    return;

  self.has_spans = has_spans (&document);
  bd_builder_set_product (builder, document.exporter);
  for (guint32 i = 0; i < document.frames.len; i++)
    meanings[i] = interpret_frame (&document, &document.frames.items[i], builder);

  bd_pending_stacks_resolve (&document.stacks, self.allocator, push_frame, &self);
  for (guint32 i = 0; i < document.profiles.len && !bd_allocator_failed (self.allocator); i++)
    add_profile (&self, &document.profiles.items[i]);

  warn_of_slips (&self);
}

static BdMatch
sniff_speedscope (const BdHead *head)
{
  gboolean has_profiles = bd_head_has_key (head, "profiles");
  gboolean has_shared = bd_head_has_key (head, "shared");

  if (has_profiles && has_shared)
    return BD_MATCH_CERTAIN;

  return (has_profiles || has_shared) && bd_head_has_key (head, "$schema") &&
                 bd_slice_find (bd_json_path_get_text (head->bytes, "$schema"), "speedscope") !=
                     NULL
             ? BD_MATCH_CERTAIN
             : BD_MATCH_NO;
}

const BdImporter bd_speedscope_importer = {
  .id = "speedscope",
  .title = N_ ("speedscope"),
  .sniff = sniff_speedscope,
  .read = read_speedscope,
};
