#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-parallel.h"
#include "formats/saved/bd-saved-writer.h"

/* Payloads are most of a file, and one thread often has most of them. This many make a part that
 * fits the splicer's queue.
 */
#define PAYLOADS_PER_PART 8192

typedef enum
{
  PART_HEAD,
  PART_THREAD,   /* up to the bracket that opens its payloads */
  PART_PAYLOADS, /* the last of a thread closes it */
  PART_COUNTERS,
  PART_SAVED_HEAD,
  PART_SAVED_THREAD,
  PART_SAVED_SERIES,
  PART_SAVED_COUNTER,
  PART_TEXT,
} PartKind;

typedef struct
{
  PartKind kind;
  guint32 index; /* of the track or the counter */
  guint32 first_row;
  gboolean follows_item; /* in the array or object that it adds to */
  const char *text;
} Part;

typedef struct
{
  BdFirefoxWriter writer;
  BdSavedTop saved_top;
  BD_COLUMN (Part) parts;
} Export;

static void
export_clear (Export *self)
{
  for (guint32 i = 0; self->writer.subcategories != NULL && i < self->writer.profile->n_categories;
       i++)
    bd_column_clear (&self->writer.subcategories[i]);
  g_free (self->writer.subcategories);
  bd_id_map_clear (&self->writer.subcategory_indexes);
  bd_interner_clear (&self->writer.texts);
  g_free (self->writer.layouts);
  bd_reach_clear (&self->writer.reach);
  bd_renumbering_clear (&self->writer.strings);
  bd_renumbering_clear (&self->writer.files);
  bd_id_map_clear (&self->writer.indexed);
  bd_saved_top_clear (&self->saved_top);
  bd_column_clear (&self->parts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Export, export_clear)

/* The first item, which takes the longest, is the side tables. The rest are the tracks. */
static void
survey (guint32 item, BdAllocator *allocator, gpointer data)
{
  BdFirefoxWriter *writer = data;

  if (item == 0)
    {
      bd_saved_mark_side_stacks (writer, allocator);
      return;
    }

  const BdTrack *track = &writer->profile->tracks[item - 1];

  for (guint32 i = 0; i < track->n_series; i++)
    if (i == 0 || track->series[i].stacks != track->series[i - 1].stacks)
      bd_reach_mark_series (&writer->reach, &track->series[i]);
  bd_firefox_mark_markers (writer, track);
}

static void
number_subcategories (BdFirefoxWriter *writer, BdAllocator *allocator)
{
  const BdIndexColumn *frames = &writer->reach.frames.kept;

  for (guint32 i = 0; i < frames->len; i++)
    {
      const BdFrame *frame = &writer->profile->frames[frames->items[i]];

      if (frame->subcategory == 0 || frame->category == BD_NONE ||
          bd_id_map_get (&writer->subcategory_indexes, frame->category, frame->subcategory) !=
              BD_NONE)
        continue;

      BdIndexColumn *names = &writer->subcategories[frame->category];

      bd_column_append (allocator, names, frame->subcategory);
      bd_id_map_set (&writer->subcategory_indexes, allocator, frame->category, frame->subcategory,
                     names->len);
    }
}

static void
seal (BdFirefoxWriter *writer, BdAllocator *allocator)
{
  const BdIndexColumn *functions = &writer->reach.functions.kept;

  bd_reach_seal (&writer->reach, allocator, writer->profile);
  number_subcategories (writer, allocator);
  for (guint32 i = 0; i < functions->len; i++)
    {
      const BdFunction *function = &writer->profile->functions[functions->items[i]];

      bd_renumbering_mark (&writer->strings, function->name);
      bd_renumbering_mark (&writer->strings, function->file);
      if (function->file != 0)
        bd_renumbering_mark (&writer->files, function->file);
    }

  bd_renumbering_mark (&writer->strings, 0);
  bd_renumbering_seal (&writer->files, allocator);
}

static void
prepare (Export *self, const BdExportJob *job, BdAllocator *allocator)
{
  const BdProfile *profile = job->profile;
  BdFirefoxWriter *writer = &self->writer;

  writer->profile = profile;
  bd_firefox_find_indexed_keys (writer, allocator);
  writer->layouts = bd_allocator_new0 (allocator, BdThreadLayout, profile->n_tracks);
  writer->subcategories = bd_allocator_new0 (allocator, BdIndexColumn, profile->n_categories);
  bd_reach_init (&writer->reach, allocator, profile);
  bd_renumbering_init (&writer->strings, allocator, bd_interner_get_size (&profile->strings));
  bd_renumbering_init (&writer->files, allocator, bd_interner_get_size (&profile->strings));
  if (bd_allocator_failed (allocator))
    return;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    writer->layouts[track] =
        bd_firefox_lay_out_thread (profile, &profile->tracks[track], job->metric);
  for (guint32 i = 0; i < profile->n_counters; i++)
    if (profile->counters[i].kind == BD_COUNTER_INPUT_DELAY &&
        profile->counters[i].track != BD_NONE)
      writer->layouts[profile->counters[i].track].input_delay = &profile->counters[i];

  bd_parallel_for (profile->n_tracks + 1, job->n_threads, allocator, survey, writer);
  seal (writer, allocator);
  if (!bd_allocator_failed (allocator))
    bd_saved_top_init (&self->saved_top, writer, allocator);
}

static void
plan_parts (Export *self, BdAllocator *allocator)
{
  const BdProfile *profile = self->writer.profile;
  gboolean has_series = FALSE;

#define ADD(...) bd_column_append (allocator, &self->parts, (Part){ __VA_ARGS__ })
  ADD (PART_HEAD);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      guint64 n_rows = (guint64) profile->tracks[track].n_markers + profile->tracks[track].n_spans;

      ADD (PART_THREAD, track, .follows_item = track > 0);
      for (guint64 row = 0; row < n_rows; row += PAYLOADS_PER_PART)
        ADD (PART_PAYLOADS, track, (guint32) row);
    }

  ADD (PART_COUNTERS);
  ADD (PART_SAVED_HEAD);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    ADD (PART_SAVED_THREAD, track, .follows_item = track > 0);

  ADD (PART_TEXT, .text = "],\"series\":[");
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (profile->tracks[track].n_series > 0)
      {
        ADD (PART_SAVED_SERIES, track, .follows_item = has_series);
        has_series = TRUE;
      }

  ADD (PART_TEXT, .text = "],\"counters\":[");
  for (guint32 i = 0; i < profile->n_counters; i++)
    ADD (PART_SAVED_COUNTER, i, .follows_item = i > 0);
  ADD (PART_TEXT, .text = "]}}\n");
#undef ADD
}

static void
write_payloads (const BdFirefoxWriter *writer, BdOutput *output, const Part *part, guint32 n_most)
{
  const BdTrack *track = &writer->profile->tracks[part->index];
  guint32 n_left = track->n_markers + track->n_spans - part->first_row;

  bd_firefox_write_payloads (writer, output, track, part->first_row,
                             part->first_row + MIN (n_left, n_most));
  if (n_left <= n_most)
    bd_output_print (output, "]}}");
}

static GError *
write_part (guint32 number, BdOutput *output, gpointer data)
{
  const Export *self = data;
  const BdFirefoxWriter *writer = &self->writer;
  const Part *part = &self->parts.items[number];
  BdJsonWriter json = bd_json_writer (output);
  BdAllocator allocator = { 0 };

  if (part->follows_item)
    bd_output_put (output, ',');

  switch (part->kind)
    {
    case PART_HEAD:
      bd_json_writer_begin_object (&json, NULL);
      bd_firefox_write_meta (writer, &json);
      bd_firefox_write_tables (writer, &json);
      bd_json_writer_begin_array (&json, "threads");
      break;
    case PART_THREAD:
      bd_json_writer_begin_object (&json, NULL);
      bd_firefox_write_thread (writer, &json, part->index, &allocator);
      bd_json_writer_begin_object (&json, "markers");
      bd_firefox_write_marker_columns (writer, &json, &writer->profile->tracks[part->index]);
      bd_json_writer_begin_array (&json, "data");
      write_payloads (writer, output, part, 0); /* this closes a thread that has none */
      break;
    case PART_PAYLOADS:
      write_payloads (writer, output, part, PAYLOADS_PER_PART);
      break;
    case PART_COUNTERS:
      bd_output_print (output, "],");
      bd_firefox_write_counters (writer, &json);
      bd_output_put (output, ',');
      break;
    case PART_SAVED_HEAD:
      bd_json_writer_begin_object (&json, BD_SAVED_KEY);
      bd_saved_top_write (&self->saved_top, writer, &json);
      bd_json_writer_begin_array (&json, "threads");
      break;
    case PART_SAVED_THREAD:
      bd_saved_write_thread (writer, &json, part->index, &allocator);
      break;
    case PART_SAVED_SERIES:
      bd_saved_write_series (writer, &json, part->index);
      break;
    case PART_SAVED_COUNTER:
      bd_saved_write_counter (writer, &json, &writer->profile->counters[part->index]);
      break;
    case PART_TEXT:
    default:
      bd_output_print (output, part->text);
      break;
    }

  return allocator.error;
}

static gboolean
write_profile (const BdExportJob *job, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (Export) self = { 0 };

  prepare (&self, job, &allocator);
  plan_parts (&self, &allocator);
  if (!bd_allocator_check (&allocator, error))
    return FALSE;

  bd_splicer_add (job->splicer, self.parts.len, job->n_threads, write_part, &self);
  return TRUE;
}

const BdExporter bd_firefox_exporter = {
  "firefox", N_ ("Firefox Profiler"), ".json", BD_COMPRESSION_GZIP, BD_HOLDS_ALL, write_profile,
};
