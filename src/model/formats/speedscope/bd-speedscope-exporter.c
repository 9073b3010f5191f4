#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-exporter.h"
#include "formats/common/bd-renumbering.h"
#include "io/json/bd-json-writer.h"

typedef struct
{
  const BdProfile *profile;
  BdMetricIndex metric;
  BdReach reach;
  BdIndexColumn tracks; /* those with rows in @metric */
} Export;

/* Goes through a series in runs: neighbours with the same stack look as one sample does. */
typedef struct
{
  const BdSeries *series;
  guint32 next_row;
  BdStackIndex stack;
  double weight;
} Runs;

static gboolean
runs_next (Runs *self)
{
  self->weight = 0;
  for (; self->next_row < self->series->n_rows; self->next_row++)
    {
      BdStackIndex stack = self->series->stacks[self->next_row];
      double weight = bd_series_get_weight (self->series, self->next_row);

      if (stack == BD_NONE || weight <= 0)
        continue;
      if (self->weight > 0 && stack != self->stack)
        break;

      self->stack = stack;
      self->weight += weight;
    }

  return self->weight > 0;
}

static void
write_frame (BdJsonWriter *json, const BdProfile *profile, const BdFunction *function)
{
  BdStringId file =
      function->file != 0 ? function->file : profile->libraries[function->library].name;

  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "name", bd_profile_get_string (profile, function->name));
  if (file != 0)
    bd_json_writer_add_string (json, "file", bd_profile_get_string (profile, file));

  /* A line without a column would be taken for the one being executed. */
  if (function->line != 0)
    {
      bd_json_writer_add_uint (json, "line", function->line);
      bd_json_writer_add_uint (json, "col", function->column);
    }
  bd_json_writer_end_object (json);
}

static void
write_head (const Export *self, BdJsonWriter *json)
{
  const BdIndexColumn *functions = &self->reach.functions.kept;

  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "$schema", "https://www.speedscope.app/file-format-schema.json");
  bd_json_writer_add_string (json, "exporter", "Backdraft");
  bd_json_writer_begin_object (json, "shared");
  bd_json_writer_begin_array (json, "frames");
  for (guint32 i = 0; i < functions->len; i++)
    write_frame (json, self->profile, &self->profile->functions[functions->items[i]]);
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
  bd_json_writer_begin_array (json, "profiles");
}

static void
write_stacks (const Export *self,
              BdJsonWriter *json,
              const BdSeries *series,
              BdAllocator *allocator)
{
  const BdProfile *profile = self->profile;
  g_auto (BdIndexColumn) functions = { 0 };

  bd_json_writer_begin_array (json, "samples");
  for (Runs runs = { series }; runs_next (&runs) && !bd_output_failed (json->output);)
    {
      functions.len = 0;
      for (BdStackIndex stack = runs.stack; stack != BD_NONE; stack = profile->stack_parents[stack])
        bd_column_append (allocator, &functions, bd_profile_get_stack_function (profile, stack));

      bd_json_writer_begin_array (json, NULL);
      for (guint32 i = functions.len; i-- > 0;)
        bd_json_writer_add_uint (json, NULL,
                                 bd_renumbering_get (&self->reach.functions, functions.items[i]));
      bd_json_writer_end_array (json);
    }
  bd_json_writer_end_array (json);
}

static char *
name_thread (const BdProfile *profile, const BdTrack *track)
{
  const char *name = bd_profile_get_string (profile, track->name);
  const char *tid = bd_profile_get_string (profile, track->tid);

  return *name == '\0' || *tid == '\0' ? g_strconcat (name, tid, NULL)
                                       : g_strdup_printf ("%s (%s)", name, tid);
}

static void
write_thread (const Export *self, BdJsonWriter *json, const BdTrack *track, BdAllocator *allocator)
{
  const BdSeries *series = bd_track_get_series (track, self->metric);
  BdUnit unit = self->profile->metrics[self->metric].unit;
  g_autofree char *name = name_thread (self->profile, track);
  double total = 0;

  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "type", "sampled");
  bd_json_writer_add_string (json, "name", name);
  bd_json_writer_add_string (json, "unit",
                             unit == BD_UNIT_NS      ? "nanoseconds"
                             : unit == BD_UNIT_BYTES ? "bytes"
                                                     : "none");
  write_stacks (self, json, series, allocator);

  bd_json_writer_begin_array (json, "weights");
  for (Runs runs = { series }; runs_next (&runs);)
    {
      bd_json_writer_add_double (json, NULL, runs.weight);
      total += runs.weight;
    }
  bd_json_writer_end_array (json);

  bd_json_writer_add_int (json, "startValue", 0);
  bd_json_writer_add_double (json, "endValue", total);
  bd_json_writer_end_object (json);
}

/* The first part is the head, and each of the rest a thread. */
static GError *
write_part (guint32 part, BdOutput *output, gpointer data)
{
  const Export *self = data;
  BdJsonWriter json = bd_json_writer (output);
  BdAllocator allocator = { 0 };

  if (part > 1)
    bd_output_put (output, ',');

  if (part == 0)
    write_head (self, &json);
  else
    write_thread (self, &json, &self->profile->tracks[self->tracks.items[part - 1]], &allocator);

  if (part == self->tracks.len)
    bd_output_print (output, "]}\n");

  return allocator.error;
}

static gboolean
write_profile (const BdExportJob *job, GError **error)
{
  const BdProfile *profile = job->profile;
  g_auto (BdAllocator) allocator = { 0 };
  Export self = { profile, job->metric };

  bd_reach_init (&self.reach, &allocator, profile);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], job->metric);

      if (series != NULL && runs_next (&(Runs){ series }))
        {
          bd_reach_mark_series (&self.reach, series);
          bd_column_append (&allocator, &self.tracks, track);
        }
    }
  bd_reach_seal (&self.reach, &allocator, profile);

  if (!bd_allocator_failed (&allocator))
    bd_splicer_add (job->splicer, self.tracks.len + 1, job->n_threads, write_part, &self);

  bd_reach_clear (&self.reach);
  bd_column_clear (&self.tracks);
  return bd_allocator_check (&allocator, error);
}

const BdExporter bd_speedscope_exporter = {
  "speedscope",
  N_ ("speedscope"),
  ".speedscope.json",
  BD_COMPRESSION_NONE,
  BD_HOLDS_THREADS | BD_HOLDS_FILES | BD_HOLDS_FRACTIONS,
  write_profile,
};
