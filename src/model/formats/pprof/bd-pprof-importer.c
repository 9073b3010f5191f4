#include "config.h"

#include "formats/bd-importer.h"

#include <glib/gi18n.h>

#include "formats/common/bd-native-frame.h"
#include "formats/pprof/bd-pprof-convert.h"
#include "io/protobuf/bd-protobuf.h"

typedef struct
{
  const BdPprofDocument *document;
  BdBuilder *builder;
  BdAllocator *allocator;
  const BdPprofMetric *metrics;
  const BdPprofContext *contexts;
  gboolean has_times;
  gboolean has_classes;
  gboolean has_groups;

  BD_COLUMN (BdRows *) rows;            /* for each track */
  BD_COLUMN (BdWeightColumn *) weights; /* for each track, one of each type */
} Converter;

static void
survey_contexts (Converter *self)
{
  gboolean has_baseline = FALSE;

  self->has_times = TRUE;
  for (guint32 i = 0; i < self->document->samples.len; i++)
    {
      const BdPprofContext *context = &self->contexts[i];

      self->has_times &= context->time_ns != BD_TIME_NEVER;
      self->has_classes |= context->object_class != 0;
      self->has_groups |= (context->tid | context->thread_name | context->others) != 0;
      has_baseline |= context->is_baseline;
    }

  bd_builder_set_has_baseline (self->builder, has_baseline);
}

/* A thread without an id, and a set of labels, have their name for one. */
static BdTrackIndex
ensure_track (Converter *self, const BdPprofContext *context)
{
  BdStringId name = context->thread_name != 0 ? context->thread_name : context->others;
  BdProcessIndex process = bd_builder_add_process (
      self->builder, context->pid != 0 ? context->pid : context->process_name,
      context->process_name);
  BdTrackBuilder *track =
      bd_builder_ensure_track (self->builder, process, context->tid != 0 ? context->tid : name);

  if (name != 0)
    track->name = name;
  if (track->index < self->rows.len || bd_allocator_failed (self->allocator))
    return track->index;

  BdRows *rows = bd_track_builder_add_samples (track);

  if (context->tid == 0 && context->thread_name == 0)
    track->kind = BD_TRACK_LANE;
  if (track->tid == 0)
    track->name =
        bd_builder_add_string (self->builder, self->has_groups ? "No labels" : "All threads");

  bd_column_append (self->allocator, &self->rows, rows);
  for (guint32 type = 0; type < self->document->types.len; type++)
    bd_column_append (self->allocator, &self->weights,
                      bd_rows_measure (rows, self->metrics[type].metric));

  return track->index;
}

static void
add_sample (Converter *self, guint32 sample)
{
  const BdPprofDocument *document = self->document;
  const BdPprofContext *context = &self->contexts[sample];
  BdTrackIndex track = ensure_track (self, context);
  gsize n_types = document->types.len;

  if (bd_allocator_failed (self->allocator))
    return;

  BdRows *rows = self->rows.items[track];
  BdStackIndex stack =
      bd_pending_stacks_get (&document->stacks, document->samples.items[sample].node);

  bd_column_append (self->allocator, &rows->stacks,
                    bd_native_frame_ensure_stack (self->builder, stack));
  if (self->has_times)
    bd_column_append (self->allocator, &rows->times_ns, context->time_ns);
  if (self->has_classes)
    bd_column_append (self->allocator, &rows->classes, context->object_class);

  for (gsize type = 0; type < n_types; type++)
    {
      gint64 value = document->values.items[sample * n_types + type];

      bd_column_append (self->allocator, self->weights.items[track * n_types + type],
                        (double) value * self->metrics[type].scale);
    }
}

static void
read_pprof (BdInput *input, BdBuilder *builder)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  g_auto (BdPprofDocument) document = { 0 };

  if (!bd_pprof_document_read (&document, input, allocator))
    return;

  bd_builder_set_duration (builder, document.duration_ns);
  bd_pprof_stacks_resolve (&document, builder);

  g_autofree BdPprofMetric *metrics = bd_pprof_metrics_add (&document, builder);
  g_autofree BdPprofContext *contexts = bd_pprof_labels_interpret (&document, builder);

  Converter self = { &document, builder, allocator, metrics, contexts };

  if (metrics == NULL || contexts == NULL || bd_input_failed (input))
    return;

  survey_contexts (&self);
  for (guint32 i = 0; i < document.samples.len && !bd_allocator_failed (allocator); i++)
    add_sample (&self, i);

  bd_column_clear (&self.rows);
  bd_column_clear (&self.weights);
}

static gboolean
is_plausible_message (const BdProtobufField *message, guint32 last_field)
{
  BdProtobuf reader = bd_protobuf_enter (message);
  BdProtobufField field;

  while (bd_protobuf_next (&reader, &field))
    if (field.number > last_field || (field.type != BD_WIRE_VARINT && field.type != BD_WIRE_BYTES))
      return FALSE;

  return !bd_input_failed (reader.input);
}

static gboolean
is_plausible_field (const BdProtobufField *field, guint *n_strings)
{
  switch (field->number)
    {
    case BD_PPROF_SAMPLE_TYPE:
    case BD_PPROF_PERIOD_TYPE:
      return is_plausible_message (field, 3) && bd_protobuf_get_bytes (field).len <= 22;
    case BD_PPROF_SAMPLE:
    case BD_PPROF_MAPPING:
    case BD_PPROF_LOCATION:
    case BD_PPROF_FUNCTION:
      return is_plausible_message (field, 15);
    case BD_PPROF_STRING:
      return field->type == BD_WIRE_BYTES &&
             ((*n_strings)++ > 0 || bd_protobuf_get_bytes (field).len == 0);
    case BD_PPROF_COMMENT:
      return TRUE;
    default:
      return field->number <= 15 && field->type == BD_WIRE_VARINT;
    }
}

/* There is no signature, so the first fields must fit the schema. Letters such as `H` and `p` start
 * a number field, so those are no evidence.
 */
static BdMatch
sniff_pprof (const BdHead *head)
{
  g_auto (BdInput) input = { 0 };
  guint n_entries = 0, n_strings = 0;
  BdProtobufField field;

  bd_input_init_for_slice (&input, head->bytes);
  while (n_entries < 4 && bd_protobuf_read_field (&input, &field) &&
         is_plausible_field (&field, &n_strings))
    n_entries += field.number <= BD_PPROF_STRING;

  return n_entries == 4 ? BD_MATCH_CERTAIN : BD_MATCH_NO;
}

const BdImporter bd_pprof_importer = {
  .id = "pprof",
  .title = N_ ("pprof"),
  .sniff = sniff_pprof,
  .read = read_pprof,
};
