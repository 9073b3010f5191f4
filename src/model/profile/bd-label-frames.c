#include "config.h"

#include "profile/bd-label-frames.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"

static gpointer
derive (const BdProfile *profile, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree BdStringId *labels = bd_allocator_new0 (&allocator, BdStringId, profile->n_stacks);
  gboolean has_any = FALSE;

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdStackIndex stack = 0; stack < profile->n_stacks; stack++)
    {
      const BdFrame *frame = &profile->frames[profile->stack_frames[stack]];

      if (bd_frame_is_label (frame, profile))
        labels[stack] = profile->functions[frame->function].name;
      else if (profile->stack_parents[stack] != BD_NONE)
        labels[stack] = labels[profile->stack_parents[stack]];
      has_any = has_any || labels[stack] != 0;
    }

  if (has_any)
    return g_steal_pointer (&labels);

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                       _ ("A profile has no labels to group by. Apply labels to it first."));
  return NULL;
}

const BdStringId *
bd_label_frames_get_innermost (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive, g_free };

  return bd_profile_get_derived (profile, &derivation, error);
}
