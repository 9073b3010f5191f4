#pragma once

#include "formats/bd-importer.h"

/* pprof's profile.proto, which Go and many continuous profilers write. */
extern const BdImporter bd_pprof_importer;
