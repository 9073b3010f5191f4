#include "config.h"

#include "analysis/compare/bd-common-metric.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-choices.h"
#include "base/bd-error.h"
#include "profile/bd-format.h"
#include "profile/bd-series-lookup.h"

static const char *
get_id (const BdProfile *profile, BdMetricIndex metric)
{
  return bd_profile_get_string (profile, profile->metrics[metric].id);
}

/* Firefox's samples show layout and painting themselves; V8's show only script. */
static gboolean
samples_show_rendering (const BdProfile *profile)
{
  for (guint32 i = 0; i < profile->n_categories; i++)
    if (profile->categories[i].role == BD_ROLE_LAYOUT)
      return TRUE;

  return FALSE;
}

BdMetricIndex
bd_common_metric_find (const BdProfile *profile, const char *id)
{
  BdMetricIndex metric = bd_choose_metric (profile, id, NULL);

  if (metric == BD_NONE &&
      (g_str_equal (id, BD_METRIC_SAMPLE_TIME) ||
       (g_str_equal (id, BD_METRIC_ACTIVITY) && samples_show_rendering (profile))))
    return bd_metric_find_sample_time (profile);

  return metric;
}

/* Of the metric @id, or of the default one for NULL. Returns NULL if there is none such. */
static const char *
find_unit (const BdProfile *profile, const char *id)
{
  BdMetricIndex metric = id != NULL ? bd_common_metric_find (profile, id) : profile->default_metric;

  return metric != BD_NONE ? bd_profile_get_string (profile, profile->metrics[metric].unit_name)
                           : NULL;
}

/* Returns the first profile that lacks @id, or has it in another unit than the first; or NULL. */
static const BdProfile *
find_dissenter (const BdProfile *const *profiles, guint n_profiles, const char *id)
{
  for (guint i = 0; i < n_profiles; i++)
    if (find_unit (profiles[i], id) == NULL ||
        !g_str_equal (find_unit (profiles[i], id), find_unit (profiles[0], id)))
      return profiles[i];

  return NULL;
}

GStrv
bd_common_metric_list (const BdProfile *const *profiles, guint n_profiles)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  for (BdMetricIndex metric = 0; metric < profiles[0]->n_metrics; metric++)
    if (find_dissenter (profiles, n_profiles, get_id (profiles[0], metric)) == NULL)
      g_strv_builder_add (ids, get_id (profiles[0], metric));

  return g_strv_builder_end (ids);
}

static char *
describe_mismatch (const BdProfile *const *profiles, guint n_profiles, const char *wanted)
{
  const BdProfile *first = profiles[0];
  const BdProfile *other = find_dissenter (profiles, n_profiles, wanted);

  if (other == NULL)
    return g_strdup (_ ("The profiles measure different things."));
  if (find_unit (other, wanted) == NULL)
    return g_strdup_printf (_ ("Not every profile has the metric “%s”."), wanted);

  return g_strdup_printf (
      _ ("The units differ: one profile measures “%s” (unit: %s), and another “%s” (unit: %s)."),
      wanted != NULL ? wanted : get_id (first, first->default_metric), find_unit (first, wanted),
      wanted != NULL ? wanted : get_id (other, other->default_metric), find_unit (other, wanted));
}

static const char *
choose_default (const BdProfile *const *profiles, guint n_profiles)
{
  gboolean can_time_samples = find_dissenter (profiles, n_profiles, BD_METRIC_SAMPLE_TIME) == NULL;
  guint n_activities = 0;
  guint n_sample_times = 0;

  for (guint i = 0; i < n_profiles; i++)
    {
      const char *id = get_id (profiles[i], profiles[i]->default_metric);

      n_activities += g_str_equal (id, BD_METRIC_ACTIVITY);
      n_sample_times += g_str_equal (id, BD_METRIC_SAMPLE_TIME);
    }

  /* These come first, because `time` would set one profile's samples against another's spans. */
  if (n_activities > 0 && find_dissenter (profiles, n_profiles, BD_METRIC_ACTIVITY) == NULL)
    return BD_METRIC_ACTIVITY;
  if (can_time_samples && n_activities + n_sample_times > 0)
    return BD_METRIC_SAMPLE_TIME;

  for (guint i = 0; i < n_profiles; i++)
    {
      const char *id = get_id (profiles[i], profiles[i]->default_metric);

      if (find_dissenter (profiles, n_profiles, id) == NULL)
        return id;
    }

  return can_time_samples ? BD_METRIC_SAMPLE_TIME : NULL;
}

const char *
bd_common_metric_choose (const BdProfile *const *profiles,
                         guint n_profiles,
                         const char *wanted,
                         GError **error)
{
  const char *id = wanted != NULL ? wanted : choose_default (profiles, n_profiles);

  if (id != NULL && find_dissenter (profiles, n_profiles, id) == NULL)
    return id;

  g_autofree char *cause = describe_mismatch (profiles, n_profiles, wanted);
  g_auto (GStrv) ids = bd_common_metric_list (profiles, n_profiles);
  g_autofree char *list = g_strjoinv (", ", ids);
  g_autofree char *choices = ids[0] != NULL
                                 ? g_strdup_printf (_ ("Metrics that both sides have: %s"), list)
                                 : g_strdup (_ ("The sides have no metric in common."));
  g_autofree char *both = g_strjoin (" ", cause, choices, NULL);
  g_autofree char *message = bd_format_printable (both);

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, message);
  return NULL;
}
