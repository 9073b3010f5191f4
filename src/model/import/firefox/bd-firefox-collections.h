#pragma once

#include "profile/bd-collection-log.h"

/* Reads SpiderMonkey's GCMajor, GCSlice and GCMinor markers. */
extern const BdCollectionHook bd_firefox_collection_hook;
