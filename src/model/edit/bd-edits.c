#include "config.h"

#include "edit/bd-edits.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "edit/bd-copier.h"

gboolean
bd_query_hides_anything (const BdQuery *query)
{
  return query->tracks != NULL || bd_query_has_range (query) || query->hide_idle ||
         query->frames != BD_FRAMES_ALL || bd_query_get_n_transforms (query) > 0;
}

static BdProfile *
select_parts (const BdEdits *self, const BdProfile *profile, GError **error)
{
  const BdQuery *query =
      self->query != NULL && bd_query_hides_anything (self->query) ? self->query : NULL;
  g_autofree gboolean *has_markers = NULL;

  if (query == NULL && self->thread_markers == NULL)
    return bd_profile_ref (profile);

  if (self->thread_markers != NULL &&
      (has_markers = bd_marker_terms_find_tracks (profile, self->thread_markers, error)) == NULL)
    return NULL;

  g_autoptr (BdCopier) copier = bd_copier_new (NULL);
  BdCopySource *source = bd_copier_add_source (copier, profile, (BdCopyOptions){ .query = query });
  gboolean keeps_any = FALSE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if ((query == NULL || bd_query_has_track (query, track)) &&
        (has_markers == NULL || has_markers[track]))
      {
        bd_copier_add_track (source, track, NULL, NULL);
        keeps_any = TRUE;
      }

  if (keeps_any)
    return bd_copier_finish (copier, error);

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, _ ("No thread would be left."));
  return NULL;
}

/* A name may outlast the event that has its URL, so the scrubber learns from the @whole profile. */
static BdProfile *
strip (const BdEdits *self, const BdProfile *whole, const BdProfile *profile, GError **error)
{
  if (self->strip == 0)
    return bd_profile_ref (profile);

  BdScrubber *scrubber = bd_scrubber_new (whole, self->strip, error);

  if (scrubber == NULL)
    return NULL;

  g_autoptr (BdCopier) copier = bd_copier_new (scrubber);
  BdCopySource *source = bd_copier_add_source (copier, profile, (BdCopyOptions){ 0 });

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    bd_copier_add_track (source, track, NULL, NULL);

  return bd_copier_finish (copier, error);
}

BdProfile *
bd_edits_apply (const BdEdits *self,
                const BdProfile *profile,
                GCancellable *cancellable,
                GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  g_autoptr (BdProfile) selected = select_parts (self, profile, error);

  if (selected == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  g_autoptr (BdProfile) merged = self->merge_runs
                                     ? bd_run_merging_apply (selected, self->stamps, error)
                                     : bd_profile_ref (selected);

  if (merged == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  return strip (self, profile, merged, error);
}
