#pragma once

#include "analysis/events/bd-jank.h"
#include "analysis/events/bd-requests.h"

/* What Chromium's events mean. */
extern const BdRequestHook bd_trace_request_hook;
extern const BdJankHook bd_trace_jank_hook;
