#include "config.h"

#include "cli/bd-conversion.h"

#include <glib/gi18n.h>

/* Returns the profile to write. */
static BdProfile *
make_profile (const BdConversion *self, const char *const *inputs, GError **error)
{
  g_autoptr (GPtrArray) loaded = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_profile_unref);
  BdProfile *profile = bd_loading_open_joined (&self->invocation->load, inputs, error);

  if (profile == NULL)
    return NULL;

  g_ptr_array_add (loaded, profile);

  g_autoptr (BdQuery) query = bd_query_options_resolve (&self->invocation->query, profile, error);
  BdEdits edits = self->edits;

  edits.query = query;

  BdProfile *edited = query != NULL ? bd_edits_apply (&edits, profile, NULL, error) : NULL;

  if (edited != NULL)
    bd_loading_print_warnings (edited, inputs[0], loaded);

  return edited;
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

  if (!g_str_equal (path, "-") &&
      (file = bd_invocation_create_file (self->invocation, path, inputs, error)) == NULL)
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
