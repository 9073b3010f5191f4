#pragma once

#include "profile/bd-profile.h"

/* The options that say how files become profiles. */
typedef struct
{
  gboolean hide_progress;
} BdLoadSettings;

/* The one way in which commands get a profile. It shows progress on a terminal, and prints the
 * profile's warnings. @path may be "-".
 */
BdProfile *bd_loading_open (const BdLoadSettings *settings, const char *path, GError **error);

/* Returns what messages call the file at @path. */
const char *bd_loading_get_name (const char *path);
