#include "analysis/query/bd-transform.h"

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

const char *
bd_transform_get_subject (const BdTransform *self, const BdProfile *profile)
{
  if (self->text != NULL)
    return self->text;

  return bd_profile_get_function_name (profile, self->functions[self->n_functions - 1]);
}

gboolean
bd_transform_kind_from_id (const char *id, BdTransformKind *kind)
{
  for (*kind = 0; *kind < BD_N_TRANSFORM_KINDS; (*kind)++)
    if (g_str_equal (bd_transform_types[*kind].id, id))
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
