#pragma once

#include "import/bd-importer.h"

/* Lines of `root;caller;leaf weight`, as flame graph scripts and many profilers write them. */
extern const BdImporter bd_folded_importer;
