#pragma once

#include <glib.h>

/* Ways of typing an option that GLib's parser lacks. These are flags of a GOptionEntry. */

/* `--before a b` means `--before a --before b`, so that a shell's pattern can follow. */
#define BD_OPTION_TAKES_ALL (1 << 16)

/* Its value needs an equals sign, and is empty without one. GLib would take the next word. */
#define BD_OPTION_MAY_BE_BARE (1 << 17)

/* Returns @arguments in the spelling that GLib reads. */
GStrv bd_options_respell (const GOptionEntry *entries, GStrv arguments);
