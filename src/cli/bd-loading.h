#pragma once

#include "profile/bd-profile.h"
#include "symbols/bd-symbol-search.h"

/* The options that say how files become profiles. */
typedef struct
{
  gboolean hide_progress;
  GStrv symbol_places;
  gboolean use_debuginfod;
  gboolean skip_symbols;
  GStrv label_sources;
  GStrv members;      /* what to take from archives */
  GStrv joined_files; /* that become a part of each profile */

  BdSymbolSearch *symbols; /* made by bd_loading_prepare(); all files share its cache */
  GPtrArray *labels;       /* of BdLabelRules, read by bd_loading_prepare() */
} BdLoadSettings;

/* Call it once the options are parsed. It fails if a place for symbols does not exist, and
 * for bad label rules. */
gboolean bd_loading_prepare (BdLoadSettings *settings, GError **error);
void bd_loading_clear (BdLoadSettings *settings);

/* The one way in which commands get a profile. It shows progress on a terminal, symbolicates,
 * labels, and prints the profile's warnings. @path may be "-".
 */
BdProfile *bd_loading_open (const BdLoadSettings *settings, const char *path, GError **error);

/* The same for the NULL-terminated @paths, as one profile. See edit/bd-join.h. */
BdProfile *
bd_loading_open_joined (const BdLoadSettings *settings, const char *const *paths, GError **error);

/* Prints those warnings of @profile, made of the file @name, that none of the profiles in @sources
 * has.
 */
void
bd_loading_print_warnings (const BdProfile *profile, const char *name, const GPtrArray *sources);

/* Returns what messages call the file at @path. */
const char *bd_loading_get_name (const char *path);

/* Both put that name in front: of the message, and of each of the NULL-terminated @sentences. */
void bd_loading_prefix_error (GError **error, const char *path);
void bd_loading_warn (const char *path, const char *const *sentences);
