#pragma once

#include "profile/bd-gc-log.h"

/* Reads SpiderMonkey's GCMajor, GCSlice and GCMinor markers. */
extern const BdGcHook bd_firefox_gc_hook;
