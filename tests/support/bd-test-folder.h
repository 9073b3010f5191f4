#pragma once

#include <glib.h>

/* A folder for the running test alone, which is removed when the test ends. Unlike with
 * G_TEST_OPTION_ISOLATE_DIRS, nothing is left for a leak checker to find.
 */
const char *bd_test_get_folder (void);
