#pragma once

/* Adopts the user's locale and language. Call it first in main(), before any thread starts. */
void bd_language_init (void);
