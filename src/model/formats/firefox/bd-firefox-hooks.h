#pragma once

#include "profile/bd-builder.h"

/* Registers what Firefox's markers mean: requests, long tasks, dropped frames and causes. */
void bd_firefox_set_marker_hooks (BdBuilder *builder);
