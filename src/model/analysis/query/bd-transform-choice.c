#include "config.h"

#include "analysis/query/bd-transform-choice.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-call-tree.h"
#include "analysis/query/bd-block-sizes.h"
#include "analysis/query/bd-matcher.h"
#include "base/bd-error.h"
#include "profile/bd-format.h"

#define MAX_LISTED 12

/* The package or the class is the part of a name that is most often remembered wrongly. */
static const char *
get_last_word (const char *name)
{
  for (const char *pos = name; *pos != '\0'; pos++)
    if (strchr (".:/", *pos) != NULL && pos[1] != '\0')
      name = pos + 1;

  return name;
}

/* Takes @message, and lists those of @names that hold @part, or else the first few. */
static void
fail_with_names (const BdProfile *profile,
                 char *message,
                 const GArray *names,
                 const char *part,
                 GError **error)
{
  g_autofree char *first_line = message;
  g_autofree char *printable_line = bd_format_printable (first_line);
  g_autoptr (GString) text = g_string_new (printable_line);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (BdMatcher) matcher = bd_matcher_new (get_last_word (part), NULL);

  for (guint round = 0; round < 2 && g_hash_table_size (seen) == 0; round++)
    for (guint i = 0; i < names->len && g_hash_table_size (seen) < MAX_LISTED; i++)
      {
        BdStringId id = g_array_index (names, BdStringId, i);
        const char *name = bd_profile_get_string (profile, id);
        gboolean fits = round > 0 || (matcher != NULL && bd_matcher_matches (matcher, name));

        if (id == 0 || !fits || !g_hash_table_add (seen, GUINT_TO_POINTER (id)))
          continue;

        g_autofree char *printable = bd_format_printable (name);

        if (g_hash_table_size (seen) == 1)
          g_string_append_printf (text, " %s", _ ("Among the choices are:"));
        g_string_append_printf (text, "\n  %s", printable);
      }

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, text->str);
}

/* The name of each category, or of each function or its home. */
static GArray *
list_names (const BdProfile *profile, BdOperandKind operand)
{
  GArray *names = g_array_new (FALSE, FALSE, sizeof (BdStringId));

  if (operand == BD_OPERAND_CATEGORY)
    {
      for (BdCategoryIndex category = 0; category < profile->n_categories; category++)
        g_array_append_vals (names, &profile->categories[category].name, 1);
      return names;
    }

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    {
      BdStringId name = operand == BD_OPERAND_LIBRARY ? bd_function_get_home (profile, function)
                                                      : profile->functions[function].name;

      g_array_append_val (names, name);
    }

  return names;
}

static char *
describe_absence (BdOperandKind operand, const char *text)
{
  if (operand == BD_OPERAND_CATEGORY)
    return g_strdup_printf (_ ("There is no category “%s”."), text);
  if (operand == BD_OPERAND_LIBRARY)
    return g_strdup_printf (_ ("There is no library or script “%s”."), text);
  return g_strdup_printf (_ ("There is no function “%s”."), text);
}

static BdTransform *
choose_by_name (const BdProfile *profile,
                BdFrameFilter frames,
                BdTransformKind kind,
                const char *text,
                GError **error)
{
  BdOperandKind operand = bd_transform_types[kind].operand;
  g_autoptr (GArray) names = list_names (profile, operand);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (guint32));
  BdStringId wanted = bd_profile_find_string (profile, text);

  for (guint32 i = 0; wanted != 0 && i < names->len; i++)
    if (g_array_index (names, BdStringId, i) == wanted)
      g_array_append_val (found, i);

  if (found->len == 0)
    {
      fail_with_names (profile, describe_absence (operand, text), names, text, error);
      return NULL;
    }

  if (operand != BD_OPERAND_FUNCTIONS)
    return bd_transform_new_for_text (kind, frames, text);
  return bd_transform_new (kind, frames, &g_array_index (found, guint32, 0), found->len);
}

/* Of several children with that name, the heaviest. */
static BdNodeIndex
choose_child (BdCallTree *tree, BdNodeIndex node, const char *name, GError **error)
{
  const BdProfile *profile = bd_call_tree_get_breakdown (tree)->profile;
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (BdStringId));
  BdNodeIndex first;
  guint32 n_children = bd_call_tree_expand (tree, node, &first);

  for (guint32 i = 0; i < n_children; i++)
    {
      BdFunctionIndex function = bd_call_tree_get_node (tree, first + i)->function;

      if (g_str_equal (bd_profile_get_function_name (profile, function), name))
        return first + i;
      g_array_append_vals (names, &profile->functions[function].name, 1);
    }

  fail_with_names (profile, g_strdup_printf (_ ("The path does not go on with “%s”."), name), names,
                   name, error);
  return BD_NONE;
}

static BdTransform *
choose_node (const BdProfile *profile,
             const BdQuery *query,
             BdTransformKind kind,
             const char *text,
             GError **error)
{
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, error);
  if (breakdown == NULL)
    return NULL;

  g_autoptr (BdCallTree) tree =
      bd_call_tree_new (breakdown, NULL, kind == BD_TRANSFORM_FOCUS_CALLERS, error);
  g_auto (GStrv) names = g_strsplit (text, ";", -1);
  BdNodeIndex node = tree != NULL ? BD_NODE_ROOT : BD_NONE;

  for (guint i = 0; node != BD_NONE && names[i] != NULL; i++)
    node = choose_child (tree, node, names[i], error);
  if (node == BD_NONE)
    return NULL;

  g_autoptr (GArray) path = bd_call_tree_dup_functions (tree, node);

  return bd_transform_new (kind, query->frames, &g_array_index (path, BdFunctionIndex, 0),
                           path->len);
}

static BdTransform *
choose_sizes (const BdProfile *profile, const BdQuery *query, const char *text, GError **error)
{
  BdMetricIndex bytes = bd_profile_find_metric (profile, BD_METRIC_ALLOC_BYTES);
  BdSizeRange range;

  if (!bd_size_range_parse (text, &range, error) || !bd_block_sizes_require (profile, bytes, error))
    return NULL;

  return bd_transform_new_for_text (BD_TRANSFORM_BLOCK_SIZE, query->frames, text);
}

BdTransform *
bd_choose_transform (const BdProfile *profile,
                     const BdQuery *query,
                     BdTransformKind kind,
                     const char *text,
                     GError **error)
{
  if (*text == '\0')
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, _ ("The text is empty."));
      return NULL;
    }

  if (bd_transform_types[kind].operand == BD_OPERAND_NODE)
    return choose_node (profile, query, kind, text, error);
  if (bd_transform_types[kind].operand == BD_OPERAND_SIZES)
    return choose_sizes (profile, query, text, error);
  if (bd_transform_types[kind].operand != BD_OPERAND_PATTERN)
    return choose_by_name (profile, query->frames, kind, text, error);

  g_autoptr (BdMatcher) matcher = bd_matcher_new (text, error);

  return matcher != NULL ? bd_transform_new_for_text (kind, query->frames, text) : NULL;
}

char *
bd_transform_describe (const BdTransform *self, const BdProfile *profile)
{
  /* Translators: a transform and what it is about, as in “Focus: parse”. */
  return g_strdup_printf (_ ("%s: %s"), _ (bd_transform_types[self->kind].title),
                          bd_transform_get_subject (self, profile));
}
