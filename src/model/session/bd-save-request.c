#include "session/bd-save-request.h"

void
bd_save_request_free (BdSaveRequest *self)
{
  g_clear_pointer (&self->shown, bd_job_input_free);
  g_free (self->path);
  g_strfreev (self->inputs);
  g_free (self);
}

static gboolean
write_to_output (const BdProfile *profile,
                 const BdExportOptions *options,
                 BdOutput *output,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (bd_export (profile, options, output, cancellable, &cause) || bd_output_failed (output))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

/* An edit may leave nothing of a metric, and another must not be written under its name. */
static BdMetricIndex
choose_metric (const BdSaveRequest *self, const BdProfile *profile, GError **error)
{
  if (self->open == NULL)
    return self->shown->query->metric;

  const char *id = self->open->choice.metric;

  return id != NULL ? bd_choose_metric (profile, id, error) : profile->default_metric;
}

char *
bd_save_request_run (const BdSaveRequest *self, GCancellable *cancellable, GError **error)
{
  const char *const *inputs = (const char *const *) self->inputs;
  g_autoptr (BdOutputFile) file = NULL;
  g_autoptr (BdJobInput) opened = NULL;

  if (self->output == NULL && (file = bd_output_file_new (self->path, inputs, error)) == NULL)
    return NULL;
  if (self->open != NULL && (opened = bd_open_request_run (self->open, cancellable, error)) == NULL)
    return NULL;

  const BdProfile *profile = (opened != NULL ? opened : self->shown)->profile;
  BdExportOptions options = self->options;

  options.metric = choose_metric (self, profile, error);
  if (options.metric == BD_NONE)
    return NULL;
  if (file != NULL ? !bd_export_to_file (profile, &options, file, self->path, cancellable, error)
                   : !write_to_output (profile, &options, self->output, cancellable, error))
    return NULL;

  char *loss = bd_export_describe_loss (profile, &options);

  return loss != NULL ? loss : g_strdup ("");
}
