#pragma once

#include <glib.h>

/* The language and locale in which text and numbers are written. */

/* Adopts the user's locale and language. Call it first in main(), before any thread starts. */
void bd_language_init (void);

/* Goes back to English and to the C locale for the rest of the process, before any thread starts.
 * Files and output for programs need it.
 */
void bd_language_use_neutral (void);

/* The same for the calling thread alone, until it has passed FALSE as often as TRUE. */
void bd_language_set_thread_neutral (gboolean is_neutral);
