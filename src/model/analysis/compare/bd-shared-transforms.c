#include "analysis/compare/bd-shared-transforms.h"

#include "analysis/compare/bd-function-match.h"
#include "analysis/query/bd-transform-choice.h"
#include "base/bd-error.h"

/* Keeps the stacks with some function, and then drops those. */
static void
leave_nothing (const BdRun *run)
{
  static const BdTransformKind steps[] = { BD_TRANSFORM_FOCUS_FUNCTION,
                                           BD_TRANSFORM_DROP_FUNCTION };

  for (gsize i = 0; run->profile->n_stacks > 0 && i < G_N_ELEMENTS (steps); i++)
    {
      BdFunctionIndex any = bd_profile_get_stack_function (run->profile, 0);
      g_autoptr (BdTransform) step = bd_transform_new (steps[i], BD_FRAMES_ALL, &any, 1);

      bd_query_add_transform (run->query, step);
    }
}

/* @transform is NULL if the profile lacks what it would name. */
static void
add_to_runs (BdSide *side, const BdProfile *profile, BdTransformKind kind, BdTransform *transform)
{
  for (guint32 i = 0; i < bd_side_get_n_runs (side); i++)
    {
      const BdRun *run = bd_side_get_run (side, i);

      if (run->profile == profile && transform != NULL)
        bd_query_add_transform (run->query, transform);
      else if (run->profile == profile && bd_transform_types[kind].keeps == BD_KEEPS_OPERAND)
        leave_nothing (run);
    }
}

static BdTransform *
carry_node (const BdTransform *transform, const BdMatchedProfile *from, const BdMatchedProfile *to)
{
  g_autofree BdFunctionIndex *path = g_new0 (BdFunctionIndex, transform->n_functions);

  for (guint32 i = 0; i < transform->n_functions; i++)
    {
      while (path[i] < to->profile->n_functions &&
             to->functions[path[i]] != from->functions[transform->functions[i]])
        path[i]++;
      if (path[i] == to->profile->n_functions)
        return NULL;
    }

  return bd_transform_new (transform->kind, transform->frames, path, transform->n_functions);
}

/* Returns those functions of @to whose function in the catalog is @wanted. */
static GArray *
find_counterparts (GHashTable *wanted, const BdMatchedProfile *to)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (BdFunctionIndex));

  for (BdFunctionIndex function = 0; function < to->profile->n_functions; function++)
    if (g_hash_table_contains (wanted, GUINT_TO_POINTER (to->functions[function])))
      g_array_append_val (found, function);

  return found;
}

static BdTransform *
carry_functions (const BdTransform *transform,
                 const BdMatchedProfile *from,
                 const BdMatchedProfile *to)
{
  g_autoptr (GHashTable) wanted = g_hash_table_new (NULL, NULL);

  for (guint32 i = 0; i < transform->n_functions; i++)
    g_hash_table_add (wanted, GUINT_TO_POINTER (from->functions[transform->functions[i]]));

  g_autoptr (GArray) found = find_counterparts (wanted, to);

  return found->len > 0 ? bd_transform_new (transform->kind, transform->frames,
                                            (gconstpointer) found->data, found->len)
                        : NULL;
}

/* The name of a library or script may hold a version, a host or a hash. */
static BdTransform *
carry_library (const BdTransform *transform,
               const BdMatchedProfile *from,
               const BdMatchedProfile *to)
{
  BdStringId home = bd_profile_find_string (from->profile, transform->text);
  g_autoptr (GHashTable) wanted = g_hash_table_new (NULL, NULL);

  for (BdFunctionIndex function = 0; function < from->profile->n_functions; function++)
    if (bd_function_get_home (from->profile, function) == home)
      g_hash_table_add (wanted, GUINT_TO_POINTER (from->functions[function]));

  g_autoptr (GArray) found = find_counterparts (wanted, to);

  if (found->len == 0 || bd_profile_find_string (to->profile, transform->text) != BD_NONE)
    return bd_transform_ref (transform);

  home = bd_function_get_home (to->profile, g_array_index (found, BdFunctionIndex, 0));
  return bd_transform_new_for_text (transform->kind, transform->frames,
                                    bd_profile_get_string (to->profile, home));
}

/* Returns NULL if @to lacks what the transform names. */
static BdTransform *
carry (const BdTransform *transform, const BdMatchedProfile *from, const BdMatchedProfile *to)
{
  switch (bd_transform_types[transform->kind].operand)
    {
    case BD_OPERAND_NODE:
      return from->profile == to->profile ? bd_transform_ref (transform)
                                          : carry_node (transform, from, to);
    case BD_OPERAND_FUNCTIONS:
      return carry_functions (transform, from, to);
    case BD_OPERAND_LIBRARY:
      return carry_library (transform, from, to);
    default:
      return bd_transform_ref (transform);
    }
}

gboolean
bd_sides_share_transforms (BdSide *const sides[BD_N_SIDES],
                           BdSideIndex side,
                           const BdProfile *profile,
                           const BdQuery *query,
                           GError **error)
{
  g_autoptr (BdFunctionMatch) match =
      bd_function_match_new (sides[BD_BEFORE], sides[BD_AFTER], error);

  if (match == NULL)
    return FALSE;

  const BdMatchedProfile *from = bd_function_match_find (match, side, profile);

  for (guint step = 0; step < bd_query_get_n_transforms (query); step++)
    for (guint i = 0; i < match->n_profiles; i++)
      {
        const BdTransform *transform = bd_query_get_transform (query, step);
        const BdMatchedProfile *to = &match->profiles[i];
        g_autoptr (BdTransform) carried = carry (transform, from, to);

        add_to_runs (sides[to->side], to->profile, transform->kind, carried);
      }

  return TRUE;
}

/* A path is looked for in the whole profile, since any one of its runs may lack it. */
static BdTransform *
choose_for (const BdSide *side,
            const BdProfile *profile,
            BdTransformKind kind,
            const char *text,
            GError **error)
{
  guint32 first = 0;

  while (bd_side_get_run (side, first)->profile != profile)
    first++;

  g_autoptr (BdQuery) query = bd_query_copy (bd_side_get_run (side, first)->query);

  if (first + 1 < bd_side_get_n_runs (side) &&
      bd_side_get_run (side, first + 1)->profile == profile)
    {
      query->range = BD_RANGE_ALL;
      bd_query_set_tracks (query, NULL, 0);
    }

  return bd_choose_transform (profile, query, kind, text, error);
}

static void
release_choice (gpointer transform)
{
  if (transform != NULL)
    bd_transform_unref (transform);
}

gboolean
bd_sides_choose_transform (BdSide *const sides[BD_N_SIDES],
                           BdTransformKind kind,
                           const char *text,
                           GError **error)
{
  g_autoptr (BdFunctionMatch) match =
      bd_function_match_new (sides[BD_BEFORE], sides[BD_AFTER], error);
  g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func (release_choice);
  g_autoptr (GError) absence = NULL;
  guint lead = G_MAXUINT;

  if (match == NULL)
    return FALSE;

  for (guint i = 0; i < match->n_profiles; i++)
    {
      const BdMatchedProfile *owner = &match->profiles[i];

      g_clear_error (&absence);
      g_ptr_array_add (choices,
                       choose_for (sides[owner->side], owner->profile, kind, text, &absence));
      if (absence == NULL)
        lead = MIN (lead, i);
      else if (!g_error_matches (absence, BD_ERROR, BD_ERROR_BAD_QUERY) ||
               (lead == G_MAXUINT && i + 1 == match->n_profiles))
        {
          g_propagate_error (error, g_steal_pointer (&absence));
          return FALSE;
        }
    }

  for (guint i = 0; i < match->n_profiles; i++)
    {
      const BdMatchedProfile *owner = &match->profiles[i];

      if (choices->pdata[i] == NULL)
        choices->pdata[i] = carry (choices->pdata[lead], &match->profiles[lead], owner);
      add_to_runs (sides[owner->side], owner->profile, kind, choices->pdata[i]);
    }

  return TRUE;
}
