#pragma once

#include <gio/gio.h>

/* What is remembered between runs. The keys are in the schema in data/desktop.
 * Borrowed; main thread only.
 */
GSettings *bd_settings_get (void);

/* Gives a property of @object the value of @key, and from then on saves its changes there. The
 * windows that are open each keep their own value.
 */
void bd_settings_remember (const char *key, gpointer object, const char *property);

/* The folders, archives and files with symbols that the user has added for good. */
GStrv bd_settings_dup_symbol_places (void);
void bd_settings_remember_symbol_place (const char *path, gboolean is_remembered);
