#include "config.h"

#include "import/speedscope/bd-speedscope-importer.h"

#include <glib/gi18n.h>

#include "import/speedscope/bd-speedscope-document.h"
#include "io/bd-json-path.h"

typedef struct
{
  BdSpeedscopeDocument *document;
  BdBuilder *builder;
  BdAllocator *allocator;
} Converter;

static BdStackIndex
push_frame (gpointer user_data, BdStackIndex caller, guint64 index)
{
  Converter *self = user_data;

  return bd_builder_add_stack (self->builder, caller, self->document->frames.items[index]);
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

      append_stack (self, rows, profile->samples.items[i]);
      bd_column_append (self->allocator, &rows->times_ns, time_ns);
      bd_column_append (self->allocator, &rows->durations_ns, duration_ns);
      time_ns = MIN (time_ns + duration_ns, BD_TIME_LIMIT);
    }
}

static void
add_spans (Converter *self, const BdSpeedscopeProfile *profile, BdTrackBuilder *track)
{
  gint64 last_ns = to_ns (profile, profile->events.items[profile->events.len - 1].at);
  gint64 end_ns = MAX (last_ns, to_ns (profile, profile->end));
  g_auto (BdIndexColumn) open = { 0 };

  for (guint32 i = 0; i < profile->events.len && !bd_allocator_failed (self->allocator); i++)
    {
      const BdSpeedscopeEvent *event = &profile->events.items[i];

      if (event->opening == BD_NONE)
        {
          track->spans.items[open.items[--open.len]].end_ns = to_ns (profile, event->at);
          continue;
        }

      bd_column_append (self->allocator, &open, track->spans.len);
      bd_column_append (self->allocator, &track->spans,
                        (BdRawSpan){
                            .start_ns = to_ns (profile, event->at),
                            .end_ns = end_ns,
                            .cpu_ns = -1,
                            .frame = self->document->frames.items[event->opening],
                        });
    }
}

static BdMetricIndex
add_untimed_metric (BdBuilder *builder, BdUnit unit)
{
  if (unit == BD_UNIT_NONE)
    return bd_builder_add_metric (builder, BD_METRIC_WEIGHT, unit);

  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_ALLOC_BYTES, unit);

  bd_builder_set_metric_note (builder, metric,
                              _ ("Bytes as the file gives them. It does not say whether they are "
                                 "sampled, or whether freed memory is included."));
  return metric;
}

/* Events in another unit than time become rows: a stack weighs the distance to the next event. */
static void
add_untimed_rows (Converter *self, const BdSpeedscopeProfile *profile, BdTrackBuilder *track)
{
  BdRows *rows = bd_track_builder_add_rows (track);
  BdWeightColumn *weights =
      bd_rows_measure (rows, add_untimed_metric (self->builder, profile->unit));

  for (guint32 i = 0; i < profile->samples.len; i++)
    {
      append_stack (self, rows, profile->samples.items[i]);
      bd_column_append (self->allocator, weights,
                        bd_speedscope_value_to_double (profile->weights.items[i]));
    }

  for (guint32 i = 0; i < profile->events.len; i++)
    {
      const BdSpeedscopeEvent *event = &profile->events.items[i];
      BdSpeedscopeValue next = i + 1 < profile->events.len ? event[1].at : profile->end;
      double weight =
          bd_speedscope_value_to_double (next) - bd_speedscope_value_to_double (event->at);

      if (weight > 0)
        {
          append_stack (self, rows, event->node);
          bd_column_append (self->allocator, weights, weight);
        }
    }
}

static void
add_profile (Converter *self, const BdSpeedscopeProfile *profile)
{
  BdTrackBuilder *track = bd_builder_add_track (self->builder);
  g_autofree char *number = g_strdup_printf ("%u", track->index + 1);

  track->tid = bd_builder_add_string (self->builder, number);
  track->name = profile->name;

  if (profile->unit != BD_UNIT_NS)
    add_untimed_rows (self, profile, track);
  else if (profile->events.len > 0)
    add_spans (self, profile, track);
  else
    add_timed_samples (self, profile, track);
}

static void
read_speedscope (BdInput *input, BdBuilder *builder)
{
  g_auto (BdSpeedscopeDocument) document = { 0 };
  Converter self = { &document, builder, bd_builder_get_allocator (builder) };
  guint64 n_left_open = 0;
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

  bd_pending_stacks_resolve (&document.stacks, self.allocator, push_frame, &self);
  for (guint32 i = 0; i < document.profiles.len && !bd_allocator_failed (self.allocator); i++)
    {
      add_profile (&self, &document.profiles.items[i]);
      n_left_open += document.profiles.items[i].n_left_open;
    }

  if (n_left_open > 0)
    bd_builder_warn (
        builder,
        ngettext ("%llu frame is never closed, and lasts to the end of its profile.",
                  "%llu frames are never closed, and last to the end of their profile.",
                  n_left_open),
        (unsigned long long) n_left_open);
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
