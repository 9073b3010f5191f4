#pragma once

#include "edit/bd-label-rules.h"
#include "profile/bd-profile.h"

/* Labelling groups functions under frames that the user's rules name. */

/* Returns @profile with a label frame above each frame that @rules match, unless that label is in
 * force there already. No function's costs change, and all indexes but those of stacks stay valid.
 * A rule that matched nothing adds a warning. Fails only when memory ran out.
 */
BdProfile *bd_labelling_apply (const BdProfile *profile, const BdLabelRules *rules, GError **error);
