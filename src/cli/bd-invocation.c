#include "config.h"

#include "cli/bd-invocation.h"

#include <glib/gi18n.h>

#include "formats/bd-parts.h"
#include "session/bd-first-query.h"

BdQuery *
bd_invocation_load (BdInvocation *self, GError **error)
{
  self->profile = bd_loading_open (&self->load, self->files[0], error);

  return self->profile != NULL ? bd_query_choice_resolve (&self->query, self->profile, error)
                               : NULL;
}

/* @opened keeps each path's profile, so that a file on both sides is read once. */
static gboolean
add_side (const BdInvocation *self,
          BdCompareRequest *request,
          BdSideIndex side,
          GStrv files,
          GStrv symbol_places,
          GHashTable *opened,
          GError **error)
{
  BdLoadSettings load = self->load;
  g_autoptr (BdSession) own_session = NULL;

  if (symbol_places != NULL && (load.session = own_session = bd_loading_create_session (
                                    &self->load, symbol_places, error)) == NULL)
    return FALSE;

  g_auto (GStrv) paths =
      bd_loading_expand_archives (&load, (const char *const *) files, BD_LOADING_FEW_NAMED, error);

  if (paths == NULL)
    return FALSE;

  g_autoptr (GPtrArray) runs = bd_parts_group ((const char *const *) paths, load.session->archives);

  for (guint i = 0; i < runs->len; i++)
    {
      const char *const *path = runs->pdata[i];
      BdProfile *profile = g_hash_table_lookup (opened, *path);

      if (profile == NULL)
        {
          if ((profile = bd_loading_open_parts (&load, path, error)) == NULL)
            return FALSE;
          g_hash_table_insert (opened, g_strdup (*path), profile);
        }

      g_autoptr (BdQuery) query =
          self->query.starts_from_first ? bd_query_new_first (profile) : bd_query_new (profile);

      bd_compare_request_add_file (request, side, *path, bd_loading_get_name (*path), profile,
                                   query);
    }

  return TRUE;
}

BdCompareResult *
bd_invocation_compare (const BdInvocation *self,
                       const GStrv files[BD_N_SIDES],
                       const GStrv symbol_places[BD_N_SIDES],
                       BdCompareRequest request,
                       GError **error)
{
  g_autoptr (GHashTable) opened =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) bd_profile_unref);
  BdCompareResult *result = NULL;

  gboolean is_loaded = add_side (self, &request, BD_BEFORE, files[BD_BEFORE],
                                 symbol_places[BD_BEFORE], opened, error);

  /* With other symbols, the same file is another profile. */
  if (symbol_places[BD_BEFORE] != NULL || symbol_places[BD_AFTER] != NULL)
    g_hash_table_remove_all (opened);

  request.choice = self->query;
  if (is_loaded &&
      add_side (self, &request, BD_AFTER, files[BD_AFTER], symbol_places[BD_AFTER], opened, error))
    result = bd_compare_request_run (&request, NULL, error);

  g_clear_pointer (&request.files, g_array_unref);
  return result;
}

BdOutputFile *
bd_invocation_create_file (const BdInvocation *self,
                           const char *path,
                           const char *const *inputs,
                           GError **error)
{
  g_auto (GStrv) all = bd_loading_list_inputs (&self->load, inputs);

  return bd_output_file_new (path, (const char *const *) all, error);
}

void
bd_invocation_note_page (const BdInvocation *self, const BdProfile *profile, const BdQuery *query)
{
  if (self->report.format == BD_REPORT_TEXT && query->tracks != NULL &&
      !self->query.starts_from_first &&
      bd_query_choice_prefers_page (&self->query, profile, query->metric))
    bd_output_printf (self->output, "\n%s\n",
                      _ ("The browser’s own processes are left out; --all-processes adds them."));
}

void
bd_invocation_clear (BdInvocation *self)
{
  g_strfreev (self->files);
  g_free (self->table);
  bd_report_clear (&self->report);
  g_clear_pointer (&self->profile, bd_profile_unref);
  bd_loading_clear (&self->load);
  bd_query_choice_clear (&self->query);
}
