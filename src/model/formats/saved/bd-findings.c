#include "formats/saved/bd-saved-writer.h"

#define TEXT_BLOCK_BYTES 4096

static int
compare_janks (gconstpointer a, gconstpointer b)
{
  const BdJank *first = a;
  const BdJank *second = b;

  if (first->track != second->track)
    return first->track < second->track ? -1 : 1;
  if (first->range.start_ns != second->range.start_ns)
    return first->range.start_ns < second->range.start_ns ? -1 : 1;

  return (int) first->kind - (int) second->kind;
}

gboolean
bd_findings_collect (BdFindings *self, const BdProfile *profile, GError **error)
{
  const BdGcHook *collections = bd_profile_get_hook (profile, BD_GC_HOOK);
  const BdJankHook *jank = bd_profile_get_hook (profile, BD_JANK_HOOK);
  const BdRequestHook *requests = bd_profile_get_hook (profile, BD_REQUEST_HOOK);

  self->graph = bd_causal_graph_get (profile, error);
  if (self->graph == NULL)
    return FALSE;

  for (BdTrackIndex track = 0; collections != NULL && track < profile->n_tracks; track++)
    collections->read_track (profile, track, &self->log);
  for (BdTrackIndex track = 0; jank != NULL && track < profile->n_tracks; track++)
    jank->find (profile, track, &self->janks);

  /* A hook may blame another thread than the one that it is asked about. */
  if (self->janks.rows.len > 0)
    qsort (self->janks.rows.items, self->janks.rows.len, sizeof (BdJank), compare_janks);

  self->requests.texts = g_string_chunk_new (TEXT_BLOCK_BYTES);
  if (requests != NULL)
    requests->find (profile, &self->requests);

  return bd_allocator_check (&self->log.allocator, error) &&
         bd_allocator_check (&self->janks.allocator, error) &&
         bd_allocator_check (&self->requests.allocator, error);
}

void
bd_findings_clear (BdFindings *self)
{
  g_free (self->names);
  bd_gc_log_clear (&self->log);
  bd_column_clear (&self->janks.rows);
  bd_allocator_clear (&self->janks.allocator);
  bd_column_clear (&self->requests.rows);
  bd_allocator_clear (&self->requests.allocator);
  g_clear_pointer (&self->requests.texts, g_string_chunk_free);
}
