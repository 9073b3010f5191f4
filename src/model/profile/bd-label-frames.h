#pragma once

#include "profile/bd-profile.h"

/* Label frames group the functions below them. They are told by their category, as in the files
 * that profiler-edit writes.
 */
#define BD_LABEL_CATEGORY "Label"

/* The label above each root that no rule matches. */
#define BD_LABEL_CATCH_ALL "Root (unaccounted / catch-all)"

static inline gboolean
bd_frame_is_label (const BdFrame *self, const BdProfile *profile)
{
  return self->category != BD_NONE &&
         bd_slice_is (bd_interner_get (&profile->strings, profile->categories[self->category].name),
                      BD_LABEL_CATEGORY);
}

/* Returns the name of each stack's innermost label, or 0 where it has none; borrowed from
 * @profile. Fails with BD_ERROR_BAD_QUERY if the profile has no labels at all.
 */
const BdStringId *bd_label_frames_get_innermost (const BdProfile *profile, GError **error);
