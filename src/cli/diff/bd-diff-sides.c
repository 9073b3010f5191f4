#include "config.h"

#include "cli/diff/bd-diff-sides.h"

#include <glib/gi18n.h>

#include "analysis/compare/bd-common-metric.h"
#include "analysis/compare/bd-shared-transforms.h"
#include "cli/bd-console.h"
#include "cli/bd-member-options.h"
#include "cli/bd-transform-options.h"

static gboolean
load_files (const BdInvocation *invocation,
            GStrv files,
            GHashTable *loaded,
            GPtrArray *profiles,
            GStrvBuilder *warnings,
            GError **error)
{
  for (guint i = 0; files[i] != NULL; i++)
    {
      for (guint j = 0; j < i; j++)
        if (g_str_equal (files[i], files[j]))
          bd_console_warn (_ ("“%s” is on one side twice, which makes the runs look steadier than "
                              "they are."),
                           files[i]);
      if (g_hash_table_contains (loaded, files[i]))
        continue;

      BdProfile *profile = bd_loading_open (&invocation->load, files[i], error);

      if (profile == NULL)
        return FALSE;

      g_ptr_array_add (profiles, profile);
      g_hash_table_insert (loaded, files[i], profile);
      for (const char *const *warning = profile->warnings; *warning != NULL; warning++)
        {
          g_autofree char *line =
              g_strdup_printf ("%s: %s", bd_loading_get_name (files[i]), *warning);

          g_strv_builder_add (warnings, line);
        }
    }

  return TRUE;
}

/* Returns the paths of the side's profiles, which @loaded borrows. An archive gives all of its own.
 */
static GStrv
load_side (const BdInvocation *invocation,
           const BdSideOptions *side,
           GHashTable *loaded,
           GPtrArray *profiles,
           GStrvBuilder *warnings,
           GError **error)
{
  g_auto (GStrv) files = bd_member_options_expand (
      &invocation->load, (const char *const *) side->files, BD_MEMBER_OPTIONS_FEW_NAMED, error);

  if (files == NULL || !load_files (invocation, files, loaded, profiles, warnings, error))
    return NULL;

  return g_steal_pointer (&files);
}

/* @shared is a shallow copy. */
static gboolean
fill_side (BdSide *side,
           const BdSideOptions *own,
           GStrv files,
           BdQueryOptions shared,
           BdSplit split,
           GHashTable *loaded,
           GError **error)
{
  const char *metric = g_steal_pointer (&shared.metric);

  if (!bd_track_choice_is_empty (&own->tracks))
    shared.tracks = own->tracks;
  if (own->range != NULL)
    shared.range = own->range;

  for (GStrv file = files; *file != NULL; file++)
    {
      const BdProfile *profile = g_hash_table_lookup (loaded, *file);
      g_autoptr (BdQuery) query = bd_query_options_resolve (&shared, profile, error);

      if (query != NULL)
        query->metric = bd_common_metric_find (profile, metric);
      if (query == NULL || !bd_side_add (side, profile, query, split, error))
        {
          bd_loading_prefix_error (error, *file);
          return FALSE;
        }
    }

  return TRUE;
}

static gboolean
fill_sides (const BdInvocation *invocation,
            const BdSideOptions options[BD_N_SIDES],
            BdSplit split,
            BdSide *const sides[BD_N_SIDES],
            GStrvBuilder *warnings,
            GError **error)
{
  g_autoptr (GHashTable) loaded = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) profiles =
      g_ptr_array_new_with_free_func ((GDestroyNotify) bd_profile_unref);
  BdQueryOptions shared = invocation->query;

  g_auto (GStrv) before =
      load_side (invocation, &options[BD_BEFORE], loaded, profiles, warnings, error);
  g_auto (GStrv) after =
      before != NULL ? load_side (invocation, &options[BD_AFTER], loaded, profiles, warnings, error)
                     : NULL;

  if (after == NULL)
    return FALSE;

  g_autofree char *metric = g_strdup (bd_common_metric_choose (
      (const BdProfile *const *) profiles->pdata, profiles->len, shared.metric, error));

  shared.metric = metric;
  return metric != NULL &&
         fill_side (sides[BD_BEFORE], &options[BD_BEFORE], before, shared, split, loaded, error) &&
         fill_side (sides[BD_AFTER], &options[BD_AFTER], after, shared, split, loaded, error);
}

static gboolean
add_transforms (const GArray *options, BdSide *const sides[BD_N_SIDES], GError **error)
{
  for (guint i = 0; options != NULL && i < options->len; i++)
    {
      const BdTransformOption *option = &g_array_index (options, BdTransformOption, i);

      if (!bd_sides_choose_transform (sides, option->kind, option->operand, error))
        {
          g_prefix_error (error, "--%s: ", bd_transform_kind_get_id (option->kind));
          return FALSE;
        }
    }

  return TRUE;
}

gboolean
bd_diff_load_sides (const BdInvocation *invocation,
                    const BdSideOptions options[BD_N_SIDES],
                    BdSplit split,
                    BdSide *const sides[BD_N_SIDES],
                    GStrvBuilder *warnings,
                    GError **error)
{
  BdInvocation plain = *invocation;

  plain.query.transforms = NULL;
  return fill_sides (&plain, options, split, sides, warnings, error) &&
         add_transforms (invocation->query.transforms, sides, error);
}
