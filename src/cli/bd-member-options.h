#pragma once

#include "cli/bd-loading.h"

/* Enough of the files that are left out to tell what they are. */
#define BD_MEMBER_OPTIONS_FEW_NAMED 3

/* Returns the NULL-terminated @paths with each archive replaced by the paths of its profiles: those
 * that --member chooses, or all. It warns of the files that it leaves out, and names up to
 * @max_named of those in each archive.
 */
GStrv bd_member_options_expand (const BdLoadSettings *settings,
                                const char *const *paths,
                                guint max_named,
                                GError **error);

/* Returns the path of the one profile that --member chooses at @path, or a copy of @path without
 * that option.
 */
char *bd_member_options_choose (const BdLoadSettings *settings, const char *path, GError **error);

/* Tells of --member, if @error is that of loading an archive with several profiles. */
void bd_member_options_add_hint (GError **error);
