#pragma once

#include "profile/bd-collection-log.h"

/* Reads V8's MinorGC and MajorGC spans, and the incremental marking that leads up to the latter. */
extern const BdCollectionHook bd_v8_collection_hook;
