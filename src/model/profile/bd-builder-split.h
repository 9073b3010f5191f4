#pragma once

#include "profile/bd-builder.h"

/* Lets two threads build one profile: one adds functions, frames and stacks to the builder, while
 * the other adds payloads and strings to a side builder. No id depends on which is quicker.
 */

/* Returns a builder that has the payloads of @self, and strings and an allocator of its own. */
BdBuilder *bd_builder_split (BdBuilder *self);

/* Takes the payloads back, with any failure of @side, and frees that. @strings, which is empty,
 * gets the id in @self of each string that @side had.
 */
void bd_builder_rejoin (BdBuilder *self, BdBuilder *side, BdIndexColumn *strings);
