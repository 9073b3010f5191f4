#pragma once

#include "analysis/memory/bd-size-histogram.h"
#include "report/table/bd-table-source.h"

/* The description of the table of block sizes. Its data is a BdSizeHistogram, and an item is a bin.
 */
extern const BdTableSource bd_size_source;
