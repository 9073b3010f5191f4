#pragma once

#include "session/bd-query-choice.h"

/* Appends a GOptionEntry for each kind of transform. They append BdTransformChoices, in the order
 * of the command line, to the array that the user data of their option group points to.
 */
void bd_transform_options_add_entries (GArray *entries);
