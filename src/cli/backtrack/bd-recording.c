#include "cli/backtrack/bd-recording.h"

BdRecording *
bd_recording_open (const BdLoadSettings *settings, const char *path, GError **error)
{
  g_autoptr (BdRecording) self = g_new0 (BdRecording, 1);

  self->name = bd_loading_get_name (path);
  if ((self->profile = bd_loading_open (settings, path, error)) == NULL ||
      (self->graph = bd_causal_graph_get (self->profile, error)) == NULL ||
      (self->walker = bd_walker_new (self->graph, error)) == NULL ||
      (self->objectives = bd_objective_list_new (self->graph, self->walker, NULL, error)) == NULL)
    return NULL;

  bd_loading_warn (path, self->graph->warnings);
  return g_steal_pointer (&self);
}

void
bd_recording_free (BdRecording *self)
{
  g_clear_pointer (&self->objectives, bd_objective_list_free);
  g_clear_pointer (&self->walker, bd_walker_free);
  g_clear_pointer (&self->profile, bd_profile_unref);
  g_free (self);
}
