#pragma once

#include "edit/bd-label-rules.h"
#include "profile/bd-builder.h"

/* Returns the name of each function's label, as a string of @builder, or 0 for none. Warns in
 * @builder of rules that matched nothing. Free the result with g_free(); it is NULL on failure.
 */
BdStringId *
bd_label_match_functions (const BdLabelRules *rules, const BdProfile *profile, BdBuilder *builder);
