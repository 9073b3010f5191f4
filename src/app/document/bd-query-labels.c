#include "config.h"

#include "app/document/bd-query-labels.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-format.h"
#include "profile/bd-wording.h"

gboolean
bd_query_labels_offer_frames (const BdProfile *profile)
{
  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    if ((profile->functions[function].flags & (BD_FUNCTION_JS | BD_FUNCTION_STAND_IN)) ==
        BD_FUNCTION_JS)
      return TRUE;

  return FALSE;
}

const char *
bd_query_labels_get_frames (BdFrameFilter frames)
{
  static const char *const labels[] = {
    [BD_FRAMES_ALL] = N_ ("All Frames"),
    [BD_FRAMES_JS] = N_ ("JavaScript"),
    [BD_FRAMES_NATIVE] = N_ ("Native"),
  };

  return _ (labels[frames]);
}

char *
bd_query_labels_dup_range (const BdProfile *profile, BdRange range)
{
  g_autofree char *start = bd_format_duration ((double) (range.start_ns - profile->range.start_ns));
  g_autofree char *length = bd_format_duration ((double) (range.end_ns - range.start_ns));

  /* Translators: a stretch of time, as in “250 ms from 1.20 s”. */
  return g_strdup_printf (_ ("%s from %s"), length, start);
}

static char *
describe_net (const BdProfile *profile, BdMetricIndex metric, double total)
{
  g_autofree char *amount = bd_wording_amount (profile, metric, total);

  /* Translators: %s is what is left of increases and decreases, such as "-3 MB". */
  return g_strdup_printf (_ ("%s net"), amount);
}

static char *
describe_total (const BdProfile *profile, BdMetricIndex metric)
{
  g_autofree char *amount = bd_wording_amount (profile, metric, profile->metrics[metric].total);

  if (bd_metric_is_signed (&profile->metrics[metric]))
    return describe_net (profile, metric, profile->metrics[metric].total);
  if (profile->metrics[metric].unit != BD_UNIT_NONE)
    return g_steal_pointer (&amount);

  /* Translators: %s is a number that has no unit. */
  return g_strdup_printf (_ ("%s in all"), amount);
}

char *
bd_summarize_profile (const BdProfile *profile)
{
  const BdMetric *metric = &profile->metrics[profile->default_metric];
  GString *text = g_string_new (profile->format_title);

  if (profile->duration_ns > 0)
    {
      g_autofree char *duration = bd_format_duration ((double) profile->duration_ns);

      g_string_append_printf (text, " · %s", duration);
    }

  /* A second duration beside the recording's would only confuse. */
  if (profile->duration_ns == 0 || metric->unit != BD_UNIT_NS)
    {
      g_autofree char *amount = describe_total (profile, profile->default_metric);

      g_string_append_printf (text, " · %s", amount);
    }

  return g_string_free (text, FALSE);
}

char *
bd_summarize_costs (const BdQueryResult *result)
{
  const BdBreakdown *shown = result->breakdown;
  double all = shown->profile->metrics[shown->metric].total;

  if (bd_breakdown_is_signed (shown))
    return describe_net (shown->profile, shown->metric, shown->total);
  if (fabs (all - shown->total) <= 1e-9 * fabs (all))
    return describe_total (shown->profile, shown->metric);

  g_autofree char *amount = bd_wording_amount (shown->profile, shown->metric, shown->total);
  g_autofree char *share = bd_format_share (shown->total, all);

  /* Translators: as in “738 samples shown, 12.0% of all”. */
  return g_strdup_printf (_ ("%s shown, %s of all"), amount, share);
}

char *
bd_summarize_matches (const BdQueryResult *result)
{
  const BdSearch *search = result->search;

  if (result->search_error != NULL)
    return g_strdup (_ ("Bad expression"));
  if (search == NULL)
    return g_strdup ("");
  if (search->n_matches == 0)
    return g_strdup (_ ("No matches"));

  g_autofree char *count = bd_format_value (search->n_matches, BD_UNIT_COUNT);
  g_autofree char *share = bd_format_share (search->weight, result->breakdown->share_base);

  /* Translators: a number of functions, and the share of the cost that passes through them. */
  return g_strdup_printf (ngettext ("%s match, %s", "%s matches, %s", search->n_matches), count,
                          share);
}
