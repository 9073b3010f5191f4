#include "config.h"

#include "formats/bd-export.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/bd-error.h"
#include "base/bd-parallel.h"
#include "profile/bd-heap-graph.h"

const BdExporter *const bd_exporters[] = {
  &bd_firefox_exporter, &bd_pprof_exporter, &bd_speedscope_exporter, &bd_folded_exporter, NULL,
};

static const char *const compression_suffixes[] = {
  [BD_COMPRESSION_NONE] = "",
  [BD_COMPRESSION_GZIP] = ".gz",
  [BD_COMPRESSION_ZSTD] = ".zst",
};

/* Removes @suffix, in any case, unless nothing would be left. */
static gboolean
strip_suffix (BdSlice *name, const char *suffix)
{
  gsize len = strlen (suffix);
  gboolean has_it =
      name->len > len && g_ascii_strncasecmp (bd_slice_end (*name) - len, suffix, len) == 0;

  name->len -= has_it ? len : 0;
  return has_it;
}

static BdCompression
strip_compression (BdSlice *name)
{
  if (strip_suffix (name, compression_suffixes[BD_COMPRESSION_GZIP]))
    return BD_COMPRESSION_GZIP;

  return strip_suffix (name, compression_suffixes[BD_COMPRESSION_ZSTD]) ? BD_COMPRESSION_ZSTD
                                                                        : BD_COMPRESSION_NONE;
}

static const BdExporter *
strip_format (BdSlice *name)
{
  static const struct
  {
    const char *suffix;
    const BdExporter *exporter;
  } suffixes[] = {
    { ".speedscope.json", &bd_speedscope_exporter },
    { ".json", &bd_firefox_exporter },
    { ".pb", &bd_pprof_exporter },
    { ".pprof", &bd_pprof_exporter },
    { ".folded", &bd_folded_exporter },
    { ".collapsed", &bd_folded_exporter },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (strip_suffix (name, suffixes[i].suffix))
      return suffixes[i].exporter;

  return NULL;
}

BdCompression
bd_export_guess_compression (const char *path)
{
  BdSlice name = bd_slice_from_string (path);

  return strip_compression (&name);
}

const BdExporter *
bd_export_guess_format (const char *path)
{
  BdSlice name = bd_slice_from_string (path);

  strip_compression (&name);
  return strip_format (&name);
}

char *
bd_export_make_name (const char *name, const BdExporter *exporter, BdCompression compression)
{
  /* Any other suffix may be what tells two files apart, as in "run.1" and "run.2". */
  static const char *const input_suffixes[] = { ".data", ".jslb", ".cpuprofile", ".txt", ".prof" };
  BdSlice stem = bd_slice_from_string (name);

  if (!strip_suffix (&stem, ".xz") && !strip_suffix (&stem, ".bz2"))
    strip_compression (&stem);

  gboolean is_bare = strip_format (&stem) != NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (input_suffixes) && !is_bare; i++)
    is_bare = strip_suffix (&stem, input_suffixes[i]);

  return g_strdup_printf ("%.*s%s%s", (int) stem.len, stem.data, exporter->suffix,
                          compression_suffixes[compression]);
}

gboolean
bd_export (const BdProfile *profile,
           const BdExportOptions *options,
           BdOutput *output,
           GCancellable *cancellable,
           GError **error)
{
  g_autoptr (BdSplicer) splicer = bd_splicer_new (output, options->compression, cancellable);
  BdExportJob job = {
    .profile = profile,
    .metric = options->metric != BD_NONE ? options->metric : profile->default_metric,
    .splicer = splicer,
    .n_threads = options->n_threads > 0 ? options->n_threads : bd_parallel_get_n_threads (),
  };

  /* What is left of a difference without its losses would show growth that never happened. */
  if (!(options->exporter->holds & BD_HOLDS_NEGATIVES) &&
      bd_metric_is_signed (&profile->metrics[job.metric]))
    {
      g_set_error (
          error, BD_ERROR, BD_ERROR_BAD_QUERY,
          /* Translators: %s is the name of a file format. */
          _ ("some weights are negative, which the format “%s” cannot hold. Choose another format"),
          _ (options->exporter->title));
      return FALSE;
    }

  return options->exporter->write (&job, error) && bd_splicer_finish (splicer, error);
}

gboolean
bd_export_to_file (const BdProfile *profile,
                   const BdExportOptions *options,
                   BdOutputFile *file,
                   const char *name,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (bd_export (profile, options, bd_output_file_get_output (file), cancellable, &cause))
    return bd_output_file_commit (file, error);

  g_autofree char *shown = g_filename_display_name (name);

  g_set_error (error, cause->domain, cause->code, _ ("Could not write “%s”: %s"), shown,
               cause->message);
  return FALSE;
}

static BdHolds
survey_series (const BdSeries *series)
{
  BdHolds needs = series->classes != NULL ? BD_HOLDS_CLASSES : 0;

  for (guint32 row = 0; row < series->n_rows; row++)
    {
      double weight = bd_series_get_weight (series, row);

      needs |= weight != floor (weight) ? BD_HOLDS_FRACTIONS : 0;
    }

  return needs | (series->idle != NULL ? BD_HOLDS_CATEGORIES : 0);
}

/* @metric is BD_NONE for all. */
static BdHolds
survey (const BdProfile *profile, BdMetricIndex metric)
{
  BdHolds needs = 0;

  needs |= profile->n_metrics > 1 ? BD_HOLDS_METRICS : 0;
  needs |= profile->n_tracks > 1 ? BD_HOLDS_THREADS : 0;
  needs |= profile->has_time ? BD_HOLDS_TIMES : 0;
  needs |= profile->n_counters > 0 ? BD_HOLDS_EVENTS : 0;
  needs |= profile->n_libraries > 1 ? BD_HOLDS_LIBRARIES : 0;
  needs |= profile->n_categories > 1 ? BD_HOLDS_CATEGORIES : 0;
  needs |= bd_profile_has_heap (profile) ? BD_HOLDS_HEAP : 0;

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    needs |= profile->functions[function].file != 0 ? BD_HOLDS_FILES : 0;

  for (const BdTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    {
      needs |= track->n_markers > 0 || track->n_spans > 0 ? BD_HOLDS_EVENTS : 0;
      for (guint32 i = 0; i < track->n_series; i++)
        if (metric == BD_NONE || track->series[i].metric == metric)
          needs |= survey_series (&track->series[i]);
    }

  return needs;
}

char *
bd_export_describe_loss (const BdProfile *profile, const BdExportOptions *options)
{
  static const struct
  {
    BdHolds what;
    const char *words;
  } losses[] = {
    /* Translators: these are items in a list of what a file format loses. */
    { BD_HOLDS_THREADS, N_ ("threads") },
    { BD_HOLDS_TIMES, N_ ("time stamps") },
    { BD_HOLDS_EVENTS, N_ ("events and counters, and with them collections and Backtrack") },
    { BD_HOLDS_CATEGORIES, N_ ("categories, and which samples are idle") },
    { BD_HOLDS_FILES, N_ ("source files") },
    { BD_HOLDS_LIBRARIES, N_ ("libraries") },
    { BD_HOLDS_CLASSES, N_ ("the classes of objects") },
    { BD_HOLDS_HEAP, N_ ("the heap’s objects and references") },
    { BD_HOLDS_FRACTIONS, N_ ("the fractions of weights") },
  };
  const BdExporter *exporter = options->exporter;
  BdMetricIndex metric = options->metric != BD_NONE ? options->metric : profile->default_metric;

  if (exporter->holds == BD_HOLDS_ALL)
    return NULL;

  BdHolds lost =
      survey (profile, exporter->holds & BD_HOLDS_METRICS ? BD_NONE : metric) & ~exporter->holds;
  g_autoptr (GString) list = g_string_new (NULL);

  if (lost & BD_HOLDS_METRICS)
    g_string_printf (list, _ ("every metric but “%s”"),
                     bd_profile_get_string (profile, profile->metrics[metric].id));

  for (gsize i = 0; i < G_N_ELEMENTS (losses); i++)
    if (lost & losses[i].what)
      g_string_append_printf (list, "%s%s", list->len > 0 ? "; " : "", _ (losses[i].words));

  /* Translators: the first %s is the name of a file format, and the second a list. */
  return lost != 0 ? g_strdup_printf (_ ("Not kept in the format “%s”: %s."), _ (exporter->title),
                                      list->str)
                   : NULL;
}
