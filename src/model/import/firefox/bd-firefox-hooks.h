#pragma once

#include "profile/bd-builder.h"

/* Registers what Firefox's markers mean: requests, long tasks and dropped frames. */
void bd_firefox_set_marker_hooks (BdBuilder *builder);
