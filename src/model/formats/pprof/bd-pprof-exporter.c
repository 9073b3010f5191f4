#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/bd-id-map.h"
#include "formats/bd-exporter.h"
#include "formats/common/bd-renumbering.h"
#include "formats/pprof/bd-pprof-document.h"
#include "io/protobuf/bd-protobuf-writer.h"

/* The field numbers of the inner messages of profile.proto. */
/* clang-format off */
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum { MAPPING_ID = 1, MAPPING_LIMIT = 3, MAPPING_FILE = 5, MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_LINE };
/* clang-format on */

/* Above any offset in a library. */
#define MAPPING_SIZE (G_GUINT64_CONSTANT (1) << 40)

/* Keeps the sums of a subtracted profile apart, since pprof takes its shares of those. */
#define BASELINE_BIT (G_GUINT64_CONSTANT (1) << 32)

/* The string table starts with these, and goes on with the profile's own. */
static const char *const words[] = { "",
                                     "pid",
                                     "tid",
                                     "process",
                                     "thread",
                                     "allocation_class",
                                     "nanoseconds",
                                     "alloc_objects",
                                     "alloc_space",
                                     "inuse_objects",
                                     "inuse_space",
                                     "pprof::base",
                                     "true" };

typedef struct
{
  const BdProfile *profile;
  BdMetricIndex default_metric;
  BdReach reach;
  BdRenumbering strings;
  guint8 *has_names; /* for each library: whether any of its locations has a function */
} Export;

/* A buffer for each depth of message. */
typedef struct
{
  BdOutput *output;
  GString *top, *middle, *inner;
} Buffers;

/* @text is one of the words. */
static guint64
get_word (const char *text)
{
  guint64 word = 0;

  while (!g_str_equal (words[word], text))
    word++;

  return word;
}

static guint64
get_string (const Export *self, BdStringId id)
{
  return id != 0 ? G_N_ELEMENTS (words) + (guint64) bd_renumbering_get (&self->strings, id) : 0;
}

/* Ids count from 1, and 0 is none. */
static guint64
get_id (const BdRenumbering *table, guint32 row)
{
  return (guint32) (bd_renumbering_get (table, row) + 1);
}

static void
end_record (const Buffers *buffers, guint field)
{
  bd_protobuf_append_message (buffers->top, field, buffers->middle);
  bd_protobuf_flush (buffers->top, buffers->output);
}

/* pprof's own options, such as -alloc_space, go by Go's names. */
static guint64
name_metric (const Export *self, BdMetricIndex metric)
{
  BdStringId id = self->profile->metrics[metric].id;
  const char *text = bd_profile_get_string (self->profile, id);

  if (g_str_equal (text, BD_METRIC_ALLOC_COUNT))
    return get_word ("alloc_objects");
  if (g_str_equal (text, BD_METRIC_ALLOC_BYTES))
    return get_word ("alloc_space");
  if (g_str_equal (text, BD_METRIC_RETAINED_COUNT))
    return get_word ("inuse_objects");

  return g_str_equal (text, BD_METRIC_RETAINED_BYTES) ? get_word ("inuse_space")
                                                      : get_string (self, id);
}

static void
write_sample_types (const Export *self, const Buffers *buffers)
{
  for (BdMetricIndex i = 0; i < self->profile->n_metrics; i++)
    {
      const BdMetric *metric = &self->profile->metrics[i];

      bd_protobuf_append_number (buffers->middle, TYPE_NAME, name_metric (self, i));
      bd_protobuf_append_number (buffers->middle, TYPE_UNIT,
                                 metric->unit == BD_UNIT_NS ? get_word ("nanoseconds")
                                                            : get_string (self, metric->unit_name));
      end_record (buffers, BD_PPROF_SAMPLE_TYPE);
    }
}

static void
write_mappings (const Export *self, const Buffers *buffers)
{
  for (guint32 i = 0; i < self->reach.libraries.kept.len; i++)
    {
      BdLibraryIndex index = self->reach.libraries.kept.items[i];
      const BdLibrary *library = &self->profile->libraries[index];

      bd_protobuf_append_number (buffers->middle, MAPPING_ID, i + 1);
      bd_protobuf_append_number (buffers->middle, MAPPING_LIMIT, MAPPING_SIZE);
      bd_protobuf_append_number (
          buffers->middle, MAPPING_FILE,
          get_string (self, library->path != 0 ? library->path : library->name));
      bd_protobuf_append_number (buffers->middle, MAPPING_BUILD_ID,
                                 get_string (self, library->build_id));

      /* pprof looks up symbols only for a mapping that does not claim to have them. */
      bd_protobuf_append_number (buffers->middle, MAPPING_HAS_FUNCTIONS, self->has_names[index]);
      end_record (buffers, BD_PPROF_MAPPING);
    }
}

/* A location without a line is left for the reader to name. */
static gboolean
awaits_symbols (const BdProfile *profile, const BdFrame *frame)
{
  const BdFunction *function = &profile->functions[frame->function];

  return function->flags & BD_FUNCTION_UNRESOLVED && function->library != 0 &&
         frame->address_kind == BD_ADDRESS_FILE_OFFSET && frame->address < MAPPING_SIZE;
}

static void
write_locations (const Export *self, const Buffers *buffers)
{
  for (guint32 i = 0; i < self->reach.frames.kept.len; i++)
    {
      const BdFrame *frame = &self->profile->frames[self->reach.frames.kept.items[i]];
      BdLibraryIndex library = self->profile->functions[frame->function].library;

      bd_protobuf_append_number (buffers->middle, LOCATION_ID, i + 1);
      bd_protobuf_append_number (buffers->middle, LOCATION_MAPPING,
                                 get_id (&self->reach.libraries, library));
      if (frame->address_kind == BD_ADDRESS_FILE_OFFSET)
        bd_protobuf_append_number (buffers->middle, LOCATION_ADDRESS, frame->address);

      if (!awaits_symbols (self->profile, frame))
        {
          bd_protobuf_append_number (buffers->inner, LINE_FUNCTION,
                                     get_id (&self->reach.functions, frame->function));
          bd_protobuf_append_number (buffers->inner, LINE_NUMBER, frame->line);
          bd_protobuf_append_message (buffers->middle, LOCATION_LINE, buffers->inner);
        }
      end_record (buffers, BD_PPROF_LOCATION);
    }
}

static void
write_functions (const Export *self, const Buffers *buffers)
{
  for (guint32 i = 0; i < self->reach.functions.kept.len; i++)
    {
      const BdFunction *function = &self->profile->functions[self->reach.functions.kept.items[i]];

      bd_protobuf_append_number (buffers->middle, FUNCTION_ID, i + 1);
      bd_protobuf_append_number (buffers->middle, FUNCTION_NAME, get_string (self, function->name));
      bd_protobuf_append_number (buffers->middle, FUNCTION_FILE, get_string (self, function->file));
      bd_protobuf_append_number (buffers->middle, FUNCTION_LINE, function->line);
      end_record (buffers, BD_PPROF_FUNCTION);
    }
}

static void
write_tail (const Export *self, const Buffers *buffers)
{
  const BdProfile *profile = self->profile;

  write_mappings (self, buffers);
  write_locations (self, buffers);
  write_functions (self, buffers);

  for (gsize word = 0; word < G_N_ELEMENTS (words); word++)
    bd_protobuf_append_bytes (buffers->top, BD_PPROF_STRING, bd_slice_from_string (words[word]));
  for (guint32 i = 0; i < self->strings.kept.len; i++)
    {
      bd_protobuf_append_bytes (buffers->top, BD_PPROF_STRING,
                                bd_interner_get (&profile->strings, self->strings.kept.items[i]));
      bd_protobuf_flush (buffers->top, buffers->output);
    }

  bd_protobuf_append_number (buffers->top, BD_PPROF_DURATION, (guint64) profile->duration_ns);
  bd_protobuf_append_number (buffers->top, BD_PPROF_DEFAULT_SAMPLE_TYPE,
                             name_metric (self, self->default_metric));
  bd_protobuf_flush (buffers->top, buffers->output);
}

static void
add_label (const Buffers *buffers, const char *key, guint64 text)
{
  if (text == 0)
    return;

  bd_protobuf_append_number (buffers->inner, LABEL_KEY, get_word (key));
  bd_protobuf_append_number (buffers->inner, LABEL_TEXT, text);
  bd_protobuf_append_message (buffers->middle, SAMPLE_LABEL, buffers->inner);
}

/* @sample has the stack as its scope, and as its id the class with any BASELINE_BIT. */
static void
write_sample (const Export *self,
              const Buffers *buffers,
              const BdTrack *track,
              const BdIdEntry *sample,
              const double *values)
{
  const BdProfile *profile = self->profile;

  for (BdStackIndex stack = (BdStackIndex) sample->scope; stack != BD_NONE;
       stack = profile->stack_parents[stack])
    bd_protobuf_append_varint (buffers->inner,
                               get_id (&self->reach.frames, profile->stack_frames[stack]));
  bd_protobuf_append_message (buffers->middle, SAMPLE_LOCATIONS, buffers->inner);

  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    bd_protobuf_append_varint (buffers->inner,
                               (guint64) llround (CLAMP (values[metric], -0x1p62, 0x1p62)));
  bd_protobuf_append_message (buffers->middle, SAMPLE_VALUES, buffers->inner);

  add_label (buffers, "pid", get_string (self, profile->processes[track->process].pid));
  add_label (buffers, "tid", get_string (self, track->tid));
  add_label (buffers, "process", get_string (self, profile->processes[track->process].name));
  add_label (buffers, "thread", get_string (self, track->name));
  add_label (buffers, "allocation_class", get_string (self, (BdStringId) sample->id));
  add_label (buffers, "pprof::base", sample->id & BASELINE_BIT ? get_word ("true") : 0);
  end_record (buffers, BD_PPROF_SAMPLE);
}

/* Adds @series to the sums, which have a row of all metrics for each of @samples. */
static void
sum_series (const BdProfile *profile,
            const BdSeries *series,
            BdIdMap *samples,
            BdWeightColumn *sums,
            BdAllocator *allocator)
{
  guint32 n_metrics = profile->n_metrics;

  for (guint32 row = 0; row < series->n_rows; row++)
    {
      BdStringId class = series->classes != NULL ? series->classes[row] : 0;
      double weight = bd_series_get_weight (series, row);

      if (series->stacks[row] == BD_NONE || weight == 0)
        continue;

      guint64 id = class | (profile->has_baseline && weight < 0 ? BASELINE_BIT : 0);
      guint32 sample = bd_id_map_get (samples, series->stacks[row], id);

      if (sample == BD_NONE)
        {
          sample = samples->entries.len;
          bd_id_map_set (samples, allocator, series->stacks[row], id, sample);
          for (guint32 i = 0; i < n_metrics; i++)
            bd_column_append (allocator, sums, 0);
          if (bd_allocator_failed (allocator))
            return;
        }

      sums->items[(gsize) sample * n_metrics + series->metric] += weight;
    }
}

static void
write_samples (const Export *self,
               const Buffers *buffers,
               const BdTrack *track,
               BdAllocator *allocator)
{
  guint32 n_metrics = self->profile->n_metrics;
  g_auto (BdIdMap) samples = { 0 };
  BdWeightColumn sums = { 0 };

  for (guint32 i = 0; i < track->n_series && !bd_allocator_failed (allocator); i++)
    sum_series (self->profile, &track->series[i], &samples, &sums, allocator);

  for (guint32 i = 0; i < samples.entries.len && !bd_allocator_failed (allocator) &&
                      !bd_output_failed (buffers->output);
       i++)
    write_sample (self, buffers, track, &samples.entries.items[i],
                  sums.items + (gsize) i * n_metrics);

  bd_column_clear (&sums);
}

/* The sample types, a part for each track, and the tables. */
static GError *
write_part (guint32 part, BdOutput *output, gpointer data)
{
  const Export *self = data;
  g_autoptr (GString) top = g_string_new (NULL);
  g_autoptr (GString) middle = g_string_new (NULL);
  g_autoptr (GString) inner = g_string_new (NULL);
  Buffers buffers = { output, top, middle, inner };
  BdAllocator allocator = { 0 };

  if (part == 0)
    write_sample_types (self, &buffers);
  else if (part <= self->profile->n_tracks)
    write_samples (self, &buffers, &self->profile->tracks[part - 1], &allocator);
  else
    write_tail (self, &buffers);

  return allocator.error;
}

static void
mark_strings (Export *self, const BdStringId *ids, guint32 n_ids)
{
  for (guint32 i = 0; ids != NULL && i < n_ids; i++)
    if (ids[i] != 0)
      bd_renumbering_mark (&self->strings, ids[i]);
}

#define MARK_STRINGS(self, ...)                                                                    \
  mark_strings (self, (BdStringId[]){ __VA_ARGS__ }, G_N_ELEMENTS (((BdStringId[]){ __VA_ARGS__ })))

static void
prepare (Export *self, BdAllocator *allocator)
{
  const BdProfile *profile = self->profile;

  bd_reach_init (&self->reach, allocator, profile);
  bd_renumbering_init (&self->strings, allocator, bd_interner_get_size (&profile->strings));

  for (const BdTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    for (guint32 i = 0; i < track->n_series; i++)
      {
        bd_reach_mark_series (&self->reach, &track->series[i]);
        mark_strings (self, track->series[i].classes, track->series[i].n_rows);
        MARK_STRINGS (self, profile->processes[track->process].pid, track->tid,
                      profile->processes[track->process].name, track->name);
      }
  bd_reach_seal (&self->reach, allocator, profile);

  for (BdMetricIndex i = 0; i < profile->n_metrics; i++)
    MARK_STRINGS (self, profile->metrics[i].id, profile->metrics[i].unit_name);
  for (guint32 i = 0; i < self->reach.functions.kept.len; i++)
    {
      const BdFunction *function = &profile->functions[self->reach.functions.kept.items[i]];
      const BdLibrary *library = &profile->libraries[function->library];

      MARK_STRINGS (self, function->name, function->file, library->build_id,
                    library->path != 0 ? library->path : library->name);
    }
  bd_renumbering_seal (&self->strings, allocator);

  self->has_names = bd_allocator_new0 (allocator, guint8, profile->n_libraries);
  for (guint32 i = 0; self->has_names != NULL && i < self->reach.frames.kept.len; i++)
    {
      const BdFrame *frame = &profile->frames[self->reach.frames.kept.items[i]];

      self->has_names[profile->functions[frame->function].library] |=
          !awaits_symbols (profile, frame);
    }
}

static gboolean
write_profile (const BdExportJob *job, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  Export self = { job->profile, job->metric };

  prepare (&self, &allocator);
  if (!bd_allocator_failed (&allocator))
    bd_splicer_add (job->splicer, job->profile->n_tracks + 2, job->n_threads, write_part, &self);

  bd_reach_clear (&self.reach);
  bd_renumbering_clear (&self.strings);
  g_free (self.has_names);
  return bd_allocator_check (&allocator, error);
}

const BdExporter bd_pprof_exporter = {
  "pprof",
  N_ ("pprof"),
  ".pb",
  BD_COMPRESSION_GZIP,
  BD_HOLDS_METRICS | BD_HOLDS_THREADS | BD_HOLDS_FILES | BD_HOLDS_LIBRARIES | BD_HOLDS_NEGATIVES |
      BD_HOLDS_CLASSES,
  write_profile,
};
