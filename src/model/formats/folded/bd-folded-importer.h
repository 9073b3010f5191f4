#pragma once

#include "formats/bd-importer.h"

/* Lines of `root;caller;leaf weight`, as flame graph scripts and many profilers write them. */
extern const BdImporter bd_folded_importer;
