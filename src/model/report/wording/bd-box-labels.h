#pragma once

#include "profile/bd-profile.h"

/* The text on a function's box in a flame graph or a chart: its name, and then its subject if it
 * has one, as in "Source vector". It lives as long as the profile.
 */
const char *bd_box_labels_get (const BdProfile *profile, BdFunctionIndex function);
