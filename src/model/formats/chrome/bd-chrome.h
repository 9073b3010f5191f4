#pragma once

#include "formats/bd-importer.h"

/* The Trace Event Format, which Chromium, Node and many other tools write. */
extern const BdImporter bd_chrome_trace_importer;

/* V8's CPU profile. */
extern const BdImporter bd_cpuprofile_importer;
