#pragma once

#include "profile/bd-gc-log.h"

/* Reads V8's MinorGC and MajorGC spans, and the incremental marking that leads up to the latter. */
extern const BdGcHook bd_v8_gc_hook;
