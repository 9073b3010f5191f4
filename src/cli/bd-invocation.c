#include "cli/bd-invocation.h"

BdQuery *
bd_invocation_load (const BdInvocation *self, BdProfile **profile, GError **error)
{
  *profile = bd_loading_open (&self->load, self->files[0], error);

  return *profile != NULL ? bd_query_options_resolve (&self->query, *profile, error) : NULL;
}

BdOutputFile *
bd_invocation_create_file (const BdInvocation *self,
                           const char *path,
                           const char *const *inputs,
                           GError **error)
{
  const GStrv lists[] = { bd_unconst (inputs), self->load.joined_files, self->load.label_sources,
                          self->load.symbol_places };
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (lists[i] != NULL)
      g_strv_builder_addv (builder, bd_unconst (lists[i]));

  g_auto (GStrv) all = g_strv_builder_end (builder);

  return bd_output_file_new (path, (const char *const *) all, error);
}

void
bd_invocation_clear (BdInvocation *self)
{
  g_strfreev (self->files);
  bd_loading_clear (&self->load);
  bd_query_options_clear (&self->query);
}
