#include "config.h"

#include "paint/image/bd-image-captions.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-transform-choice.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"

#define MAX_WARNINGS 2

static char *
describe_amount (const BdBreakdown *breakdown)
{
  const BdProfile *profile = breakdown->profile;
  g_autofree char *metric = bd_wording_metric (profile, breakdown->metric);
  g_autofree char *amount =
      bd_format_value (breakdown->total, profile->metrics[breakdown->metric].unit);

  /* Translators: a metric and its total, as in “CPU time: 738 ms”. */
  return g_strdup_printf (_ ("%s: %s"), metric, amount);
}

static char *
describe_threads (const BdProfile *profile, const BdQuery *query)
{
  guint n_chosen = query->tracks != NULL ? query->tracks->len : profile->n_tracks;

  if (n_chosen == 1)
    return bd_wording_track (
        profile, query->tracks != NULL ? g_array_index (query->tracks, BdTrackIndex, 0) : 0);
  if (n_chosen == profile->n_tracks)
    return g_strdup (_ ("all threads"));

  return g_strdup_printf (ngettext ("%u of %u thread", "%u of %u threads", profile->n_tracks),
                          n_chosen, profile->n_tracks);
}

static char *
describe_range (const BdProfile *profile, BdRange range)
{
  BdRange all = profile->range;
  double from_ns = (double) (MAX (range.start_ns, all.start_ns) - all.start_ns);
  double to_ns = (double) (CLAMP (range.end_ns, all.start_ns, all.end_ns) - all.start_ns);

  return g_strdup_printf (_ ("from %'.10g to %'.10g ms"), from_ns / 1e6, to_ns / 1e6);
}

static void
add_selection (GPtrArray *parts, const BdProfile *profile, const BdQuery *query)
{
  g_ptr_array_add (parts, describe_threads (profile, query));
  if (bd_query_has_range (query))
    g_ptr_array_add (parts, describe_range (profile, query->range));
}

static void
add_filters (GPtrArray *parts, const BdProfile *profile, const BdQuery *query)
{
  if (query->hide_idle)
    g_ptr_array_add (parts, g_strdup (_ ("without idle samples")));
  if (query->frames != BD_FRAMES_ALL)
    g_ptr_array_add (parts, g_strdup (query->frames == BD_FRAMES_JS ? _ ("JavaScript frames only")
                                                                    : _ ("native frames only")));
  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    g_ptr_array_add (parts, bd_transform_describe (bd_query_get_transform (query, i), profile));
  if (query->search != NULL)
    g_ptr_array_add (parts, g_strdup_printf (_ ("dimmed unless it matches “%s”"), query->search));
}

static void
add_line (BdImage *self, const GPtrArray *parts)
{
  g_autofree char *line = g_strjoinv (" · ", (GStrv) parts->pdata);

  bd_image_add_caption (self, line);
}

void
bd_image_describe_query (BdImage *self,
                         const BdProfile *profile,
                         const BdQuery *query,
                         const BdBreakdown *breakdown)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  if (breakdown != NULL)
    g_ptr_array_add (parts, describe_amount (breakdown));
  add_selection (parts, profile, query);
  add_filters (parts, profile, query);
  add_line (self, parts);
}

void
bd_image_describe_side (BdImage *self,
                        const char *side,
                        const BdRun *first_run,
                        guint n_runs,
                        const BdBreakdown *mean)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  g_ptr_array_add (parts, g_strdup (side));
  g_ptr_array_add (parts, describe_amount (mean));

  /* Runs differ in their threads and times. */
  if (n_runs > 1)
    g_ptr_array_add (
        parts,
        g_strdup_printf (ngettext ("the mean of %u run", "the mean of %u runs", n_runs), n_runs));
  else
    add_selection (parts, first_run->profile, first_run->query);

  add_filters (parts, first_run->profile, first_run->query);
  add_line (self, parts);
}

void
bd_image_add_warnings (BdImage *self, const BdDiagnostic *const *warnings)
{
  guint n_warnings = 0;

  for (; warnings[n_warnings] != NULL; n_warnings++)
    if (n_warnings < MAX_WARNINGS)
      {
        g_autofree char *sentence = bd_diagnostic_describe (warnings[n_warnings]);
        g_autofree char *line = g_strdup_printf (_ ("Warning: %s"), sentence);

        bd_image_add_caption (self, line);
      }

  if (n_warnings <= MAX_WARNINGS)
    return;

  guint n_more = n_warnings - MAX_WARNINGS;
  g_autofree char *line = g_strdup_printf (
      ngettext ("There is %u more warning.", "There are %u more warnings.", n_more), n_more);

  bd_image_add_caption (self, line);
}
