#include "config.h"

#include "bd-conversion.h"

#include <glib/gi18n.h>

/* Returns the profile to write. */
static BdProfile *
make_profile (const BdConversion *self, const char *const *inputs, GError **error)
{
  if (inputs[1] != NULL)
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                           _ ("Several files need --out-dir."));
      return NULL;
    }

  return bd_loading_open (&self->invocation->load, inputs[0], error);
}

gboolean
bd_conversion_run (const BdConversion *self,
                   const char *const *inputs,
                   const char *path,
                   char **loss,
                   GError **error)
{
  const char *metric = self->invocation->query.metric;
  BdExportOptions options = self->options;
  g_autoptr (BdOutputFile) file = NULL;

  if (!g_str_equal (path, "-") && (file = bd_output_file_new (path, inputs, error)) == NULL)
    return FALSE;

  g_autoptr (BdProfile) profile = make_profile (self, inputs, error);
  if (profile == NULL)
    return FALSE;

  options.metric =
      metric != NULL ? bd_choose_metric (profile, metric, error) : profile->default_metric;
  if (options.metric == BD_NONE)
    return FALSE;

  *loss = bd_export_describe_loss (profile, &options);

  /* The caller reports what goes wrong with standard output. */
  if (file == NULL)
    {
      g_autoptr (GError) cause = NULL;
      BdOutput *output = self->invocation->output;

      if (bd_export (profile, &options, output, NULL, &cause) || bd_output_failed (output))
        return TRUE;

      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  return bd_export_to_file (profile, &options, file, path, NULL, error);
}
