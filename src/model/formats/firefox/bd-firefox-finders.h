#pragma once

#include "profile/bd-causal-builder.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-web-event-log.h"

/* The finders that fill a profile's side tables from Firefox's markers. */

/* Sets those of GCs, requests, jank, web events and causes. */
void bd_firefox_set_finders (BdBuilder *builder);

/* Reads SpiderMonkey's GCMajor, GCSlice and GCMinor markers. */
void bd_firefox_find_gcs (const BdProfile *profile, BdTrackIndex track, BdGcLog *log);

void bd_firefox_find_web_events (const BdProfile *profile, BdWebEventLog *log);
void bd_gecko_find_causes (const BdProfile *profile, BdCausalBuilder *builder);
