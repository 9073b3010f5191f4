#include "config.h"

#include "formats/bd-export.h"

#include <glib/gi18n.h>
#include <math.h>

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
