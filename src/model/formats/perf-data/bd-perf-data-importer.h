#pragma once

#include "formats/bd-importer.h"

/* The files and pipes of `perf record`, and simpleperf's files of the same name. */
extern const BdImporter bd_perf_data_importer;
