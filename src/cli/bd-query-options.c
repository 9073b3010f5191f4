#include "cli/bd-query-options.h"

#include "cli/bd-option-values.h"
#include "cli/bd-transform-options.h"

void
bd_query_options_clear (BdQueryOptions *self)
{
  g_clear_pointer (&self->metric, g_free);
  bd_track_choice_clear (&self->tracks);
  g_clear_pointer (&self->range, g_free);
  g_clear_pointer (&self->frames, g_free);
  g_clear_pointer (&self->transforms, g_array_unref);
}

static gboolean
parse_frames (const BdQueryOptions *self, BdFrameFilter *frames, GError **error)
{
  static const BdFrameFilter filters[] = { BD_FRAMES_ALL, BD_FRAMES_JS, BD_FRAMES_NATIVE };
  guint position = 0;

  if (!bd_option_parse_word ("--frames", self->frames, "all|js|native", &position, error))
    return FALSE;

  *frames = filters[position];
  return TRUE;
}

gboolean
bd_query_options_check (const BdQueryOptions *self, GError **error)
{
  BdFrameFilter frames;
  BdRange range;

  return parse_frames (self, &frames, error) &&
         (self->range == NULL || bd_parse_range (self->range, &range, error));
}

static gboolean
resolve_tracks (const BdQueryOptions *self,
                const BdProfile *profile,
                BdQuery *query,
                GError **error)
{
  if (bd_track_choice_is_empty (&self->tracks))
    return TRUE;

  g_autoptr (GArray) tracks = bd_choose_tracks (profile, &self->tracks, error);
  if (tracks == NULL)
    return FALSE;

  bd_query_set_tracks (query, &g_array_index (tracks, BdTrackIndex, 0), tracks->len);
  return TRUE;
}

BdQuery *
bd_query_options_resolve (const BdQueryOptions *self, const BdProfile *profile, GError **error)
{
  g_autoptr (BdQuery) query = bd_query_new (profile);

  query->hide_idle = self->hide_idle;
  if (self->metric != NULL)
    query->metric = bd_choose_metric (profile, self->metric, error);

  if (query->metric == BD_NONE || !resolve_tracks (self, profile, query, error) ||
      (self->range != NULL && !bd_choose_range (profile, self->range, &query->range, error)) ||
      !parse_frames (self, &query->frames, error) ||
      !bd_transform_options_resolve (self->transforms, profile, query, error))
    return NULL;

  return g_steal_pointer (&query);
}
