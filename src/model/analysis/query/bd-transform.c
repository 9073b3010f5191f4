#include "analysis/query/bd-transform.h"

static const struct
{
  const char *id;
  BdOperandKind operand;
} kinds[BD_N_TRANSFORM_KINDS] = {
  [BD_TRANSFORM_FOCUS_SUBTREE] = { "focus-subtree", BD_OPERAND_NODE },
  [BD_TRANSFORM_FOCUS_CALLERS] = { "focus-callers", BD_OPERAND_NODE },
  [BD_TRANSFORM_MERGE_NODE] = { "merge-node", BD_OPERAND_NODE },
  [BD_TRANSFORM_FOCUS_FUNCTION] = { "focus", BD_OPERAND_FUNCTIONS },
  [BD_TRANSFORM_FOCUS_SELF] = { "focus-self", BD_OPERAND_FUNCTIONS },
  [BD_TRANSFORM_MERGE_FUNCTION] = { "merge", BD_OPERAND_FUNCTIONS },
  [BD_TRANSFORM_DROP_FUNCTION] = { "drop", BD_OPERAND_FUNCTIONS },
  [BD_TRANSFORM_COLLAPSE_SUBTREE] = { "collapse", BD_OPERAND_FUNCTIONS },
  [BD_TRANSFORM_COLLAPSE_DIRECT_RECURSION] = { "collapse-direct-recursion", BD_OPERAND_FUNCTIONS },
  [BD_TRANSFORM_COLLAPSE_RECURSION] = { "collapse-recursion", BD_OPERAND_FUNCTIONS },
  [BD_TRANSFORM_FOCUS_CATEGORY] = { "focus-category", BD_OPERAND_NAME },
  [BD_TRANSFORM_COLLAPSE_LIBRARY] = { "collapse-library", BD_OPERAND_NAME },
  [BD_TRANSFORM_FOLD] = { "fold", BD_OPERAND_PATTERN },
  [BD_TRANSFORM_ONLY] = { "only", BD_OPERAND_PATTERN },
  [BD_TRANSFORM_WITHIN_MARKERS] = { "within-markers", BD_OPERAND_PATTERN },
};

BdTransform *
bd_transform_new (BdTransformKind kind,
                  BdFrameFilter frames,
                  const BdFunctionIndex *functions,
                  guint32 n_functions)
{
  g_return_val_if_fail (n_functions > 0, NULL);

  BdTransform *self = g_atomic_rc_box_new0 (BdTransform);

  *self = (BdTransform){ kind, frames, g_memdup2 (functions, n_functions * sizeof *functions),
                         n_functions };
  return self;
}

BdTransform *
bd_transform_new_for_text (BdTransformKind kind, BdFrameFilter frames, const char *text)
{
  BdTransform *self = g_atomic_rc_box_new0 (BdTransform);

  *self = (BdTransform){ kind, frames, .text = g_utf8_make_valid (text, -1) };
  return self;
}

BdTransform *
bd_transform_remap (const BdTransform *self, const BdFunctionIndex *function_map)
{
  if (self->n_functions == 0)
    return bd_transform_ref (self);

  g_autoptr (BdTransform) copy =
      bd_transform_new (self->kind, self->frames, self->functions, self->n_functions);

  for (guint32 i = 0; i < copy->n_functions; i++)
    {
      copy->functions[i] = function_map[copy->functions[i]];
      if (copy->functions[i] == BD_NONE)
        return NULL;
    }

  return g_steal_pointer (&copy);
}

BdTransform *
bd_transform_ref (const BdTransform *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
transform_clear (gpointer data)
{
  BdTransform *self = data;

  g_free (self->functions);
  g_free (self->text);
}

void
bd_transform_unref (BdTransform *self)
{
  g_atomic_rc_box_release_full (self, transform_clear);
}

gboolean
bd_transform_equal (const BdTransform *self, const BdTransform *other)
{
  return self->kind == other->kind && self->frames == other->frames &&
         g_strcmp0 (self->text, other->text) == 0 && self->n_functions == other->n_functions &&
         (self->n_functions == 0 || memcmp (self->functions, other->functions,
                                            self->n_functions * sizeof *self->functions) == 0);
}

BdOperandKind
bd_transform_kind_get_operand (BdTransformKind kind)
{
  return kinds[kind].operand;
}

gboolean
bd_transform_kind_is_focus (BdTransformKind kind)
{
  return kind == BD_TRANSFORM_FOCUS_SUBTREE || kind == BD_TRANSFORM_FOCUS_CALLERS ||
         kind == BD_TRANSFORM_FOCUS_FUNCTION || kind == BD_TRANSFORM_FOCUS_SELF;
}

const char *
bd_transform_kind_get_id (BdTransformKind kind)
{
  return kinds[kind].id;
}

gboolean
bd_transform_kind_from_id (const char *id, BdTransformKind *kind)
{
  for (*kind = 0; *kind < BD_N_TRANSFORM_KINDS; (*kind)++)
    if (g_str_equal (kinds[*kind].id, id))
      return TRUE;

  return FALSE;
}

gboolean
bd_frame_filter_shows (BdFrameFilter self, const BdFunction *function)
{
  switch (self)
    {
    case BD_FRAMES_JS:
      return (function->flags &
              (BD_FUNCTION_JS | BD_FUNCTION_RELEVANT_FOR_JS | BD_FUNCTION_STAND_IN)) != 0;
    case BD_FRAMES_NATIVE:
      return (function->flags & BD_FUNCTION_JS) == 0;
    default:
      return TRUE;
    }
}

BdStringId
bd_function_get_home (const BdProfile *profile, BdFunctionIndex function)
{
  const BdFunction *row = &profile->functions[function];
  BdStringId library = profile->libraries[row->library].name;

  return library != 0 ? library : row->file;
}
