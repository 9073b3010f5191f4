#include "config.h"

#include "cli/bd-transform-options.h"

#include <glib/gi18n.h>

static const char *const descriptions[BD_N_TRANSFORM_KINDS] = {
  [BD_TRANSFORM_FOCUS_SUBTREE] = N_ ("Only this call, as in “main;parse”, and all below it"),
  [BD_TRANSFORM_FOCUS_CALLERS] = N_ ("Only stacks that end so, innermost function first"),
  [BD_TRANSFORM_MERGE_NODE] = N_ ("Give this one call’s cost and callees to its caller"),
  [BD_TRANSFORM_FOCUS_FUNCTION] = N_ ("Only stacks with this function, from it down"),
  [BD_TRANSFORM_FOCUS_SELF] = N_ ("Only this function’s self cost"),
  [BD_TRANSFORM_MERGE_FUNCTION] = N_ ("Give this function’s cost and callees to its callers"),
  [BD_TRANSFORM_DROP_FUNCTION] = N_ ("Leave out stacks with this function"),
  [BD_TRANSFORM_COLLAPSE_SUBTREE] = N_ ("Count all below this function as its self cost"),
  [BD_TRANSFORM_COLLAPSE_DIRECT_RECURSION] = N_ ("Join this function’s direct calls of itself"),
  [BD_TRANSFORM_COLLAPSE_RECURSION] = N_ ("Join all nested calls of this function"),
  [BD_TRANSFORM_FOCUS_CATEGORY] = N_ ("Only the frames of this category"),
  [BD_TRANSFORM_COLLAPSE_LIBRARY] = N_ ("Show only the entries into this library or script"),
  [BD_TRANSFORM_FOLD] = N_ ("Fold frames with this name, file or library into their callers"),
  [BD_TRANSFORM_ONLY] = N_ ("Fold all other frames into their callers"),
  [BD_TRANSFORM_WITHIN_MARKERS] = N_ ("Only samples inside markers or spans that match"),
};

static const char *const operands[] = {
  [BD_OPERAND_NODE] = N_ ("PATH"),
  [BD_OPERAND_FUNCTIONS] = N_ ("FUNCTION"),
  [BD_OPERAND_NAME] = N_ ("NAME"),
  [BD_OPERAND_PATTERN] = N_ ("PATTERN"),
};

static void
option_clear (gpointer option)
{
  g_free (((BdTransformChoice *) option)->operand);
}

static gboolean
option_cb (const char *name, const char *value, gpointer data, GError **error)
{
  GArray **options = data;
  BdTransformChoice option = { .operand = g_utf8_make_valid (value, -1) };

  if (*options == NULL)
    {
      *options = g_array_new (FALSE, FALSE, sizeof option);
      g_array_set_clear_func (*options, option_clear);
    }

  bd_transform_kind_from_id (name + strlen ("--"), &option.kind);
  g_array_append_val (*options, option);
  return TRUE;
}

void
bd_transform_options_add_entries (GArray *entries)
{
  for (BdTransformKind kind = 0; kind < BD_N_TRANSFORM_KINDS; kind++)
    {
      GOptionEntry entry = {
        .long_name = bd_transform_kind_get_id (kind),
        .flags = G_OPTION_FLAG_FILENAME,
        .arg = G_OPTION_ARG_CALLBACK,
        .arg_data = G_GNUC_EXTENSION (gpointer) option_cb,
        .description = descriptions[kind],
        .arg_description = operands[bd_transform_kind_get_operand (kind)],
      };

      g_array_append_val (entries, entry);
    }
}
