#pragma once

#include <gio/gio.h>

/* What is remembered between runs. The keys are in the schema in data/desktop.
 * Borrowed; main thread only.
 */
GSettings *bd_settings_get (void);
