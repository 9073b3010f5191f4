#pragma once

#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"

/* What Chromium's events mean. */
extern const BdRequestHook bd_trace_request_hook;
extern const BdJankHook bd_trace_jank_hook;
