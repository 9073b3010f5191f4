#pragma once

#include "formats/bd-importer.h"

/* The text of `perf script`, and of simpleperf's `report_sample.py`. */
extern const BdImporter bd_perf_script_importer;
