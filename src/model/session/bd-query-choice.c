#include "session/bd-query-choice.h"

#include "analysis/query/bd-transform-choice.h"
#include "session/bd-first-query.h"

void
bd_query_choice_clear (BdQueryChoice *self)
{
  g_clear_pointer (&self->metric, g_free);
  bd_track_choice_clear (&self->tracks);
  g_clear_pointer (&self->range, g_free);
  g_clear_pointer (&self->transforms, g_array_unref);
}

gboolean
bd_query_choice_prefers_page (const BdQueryChoice *self,
                              const BdProfile *profile,
                              BdMetricIndex metric)
{
  gboolean is_activity = metric == bd_profile_find_metric (profile, BD_METRIC_ACTIVITY);

  return bd_track_choice_is_empty (&self->tracks) && !self->all_processes &&
         self->page_scope >= (is_activity ? BD_PAGE_SCOPE_IN_ACTIVITY : BD_PAGE_SCOPE_ALWAYS);
}

static gboolean
apply_tracks (const BdQueryChoice *self, const BdProfile *profile, BdQuery *query, GError **error)
{
  if (bd_track_choice_is_empty (&self->tracks))
    {
      if (self->all_processes)
        bd_query_set_tracks (query, NULL, 0);
      else if (query->tracks == NULL && bd_query_choice_prefers_page (self, profile, query->metric))
        bd_query_choose_page (query, profile);
      return TRUE;
    }

  g_autoptr (GArray) tracks = bd_choose_tracks (profile, &self->tracks, error);
  if (tracks == NULL)
    return FALSE;

  bd_query_set_tracks (query, &g_array_index (tracks, BdTrackIndex, 0), tracks->len);
  return TRUE;
}

static gboolean
apply_transforms (const BdQueryChoice *self,
                  const BdProfile *profile,
                  BdQuery *query,
                  GError **error)
{
  for (guint i = 0; self->transforms != NULL && i < self->transforms->len; i++)
    {
      const BdTransformChoice *choice = &g_array_index (self->transforms, BdTransformChoice, i);
      g_autoptr (BdTransform) transform =
          bd_choose_transform (profile, query, choice->kind, choice->operand, error);

      if (transform == NULL)
        {
          g_prefix_error (error, "--%s: ", bd_transform_types[choice->kind].id);
          return FALSE;
        }
      bd_query_add_transform (query, transform);
    }

  return TRUE;
}

gboolean
bd_query_choice_apply (const BdQueryChoice *self,
                       const BdProfile *profile,
                       BdQuery *query,
                       GError **error)
{
  if (self->hide_idle || self->keep_idle)
    query->hide_idle = !self->keep_idle;
  if (self->has_frames)
    query->frames = self->frames;
  if (self->metric != NULL)
    query->metric = bd_choose_metric (profile, self->metric, error);

  return query->metric != BD_NONE && apply_tracks (self, profile, query, error) &&
         (self->range == NULL || bd_choose_range (profile, self->range, &query->range, error)) &&
         apply_transforms (self, profile, query, error);
}

BdQuery *
bd_query_choice_resolve (const BdQueryChoice *self, const BdProfile *profile, GError **error)
{
  g_autoptr (BdQuery) query =
      self->starts_from_first ? bd_query_new_first (profile) : bd_query_new (profile);

  return bd_query_choice_apply (self, profile, query, error) ? g_steal_pointer (&query) : NULL;
}
