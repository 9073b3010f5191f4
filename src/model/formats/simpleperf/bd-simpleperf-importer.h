#pragma once

#include "formats/bd-importer.h"

/* The output of `simpleperf report-sample --protobuf`, which Android Studio saves as `.trace`. */
extern const BdImporter bd_simpleperf_importer;
